//===- PlanTest.cpp - Tests of planning and of edits ----------------------===//

#include "analysis/report/SourceText.h"
#include "checks/Planning.h"
#include "test/unit/Snippets.h"

using namespace gsohc;
using namespace llvm;

static Report planFor(StringRef Body) {
  const std::string Code =
      ("int main() { int *d, h; cudaMalloc(&d, 4); kernel<<<1, 1>>>(d);\n" +
       Body + "\n}")
          .str();
  const std::string Text = withPrelude(Code);
  Unit Facts = lowerSnippet(Code);
  return analyze(Facts, Extent::Partial,
                 [&](const SourceFile &) { return StringRef(Text); })
      .front();
}

static TextRange rangeOf(StringRef Text, StringRef Part) {
  const uint32_t Begin = Text.find(Part);
  return {Begin, static_cast<uint32_t>(Begin + Part.size())};
}

static std::string applied(StringRef Text, const Edit &Change) {
  return Text.str().replace(Change.Where.Offset, Change.Length, Change.Text);
}

TEST(Planner, KeepsOneOfTwoWaitsThatCoverEachOther) {
  const Report Planned = planFor(
      "cudaDeviceSynchronize(); cudaDeviceSynchronize(); return clock();");
  ASSERT_EQ(Planned.Findings.size(), 1U);
  EXPECT_EQ(Planned.Findings[0].Check, "cuda-redundant-sync");
  EXPECT_EQ(count_if(Planned.Refusals, std::mem_fn(&Refusal::Blocks)), 1);
}

TEST(Planner, SaysWhatHoldsAWait) {
  const Report Planned = planFor("cudaDeviceSynchronize(); return clock();");
  ASSERT_EQ(Planned.Refusals.size(), 2U);
  EXPECT_EQ(Planned.Refusals[1].Reasons.at(0).Message,
            "cannot be deleted: a clock is read here");
  EXPECT_EQ(Planned.Refusals[1].Reasons.at(0).Code, "clock-read");
}

TEST(Planner, MovesOnlyPastEnoughWork) {
  auto Past = [](StringRef Trips) {
    return planFor(("cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost); int s = 0;"
                    "for (int i = 0; i < " +
                    Trips + "; i++) s += i; return h + s;")
                       .str())
        .Findings.size();
  };
  EXPECT_EQ(Past("4"), 0U);
  EXPECT_EQ(Past("40000"), 1U);
}

TEST(SourceText, CutsALineWithItsComments) {
  const StringRef Text = "{\r\n\t// Why.\r\n\tb(); // Note.\r\n\tc();\r\n}";
  const SourceText Source("", Text);
  EXPECT_EQ(
      applied(Text, Source.cut(Source.withComments(rangeOf(Text, "b();")))),
      "{\r\n\tc();\r\n}");
}

TEST(SourceText, KeepsTheCommentsOfWhatItErases) {
  const StringRef Text = "{\n  a(/* why */);\n  b();\n}";
  EXPECT_EQ(
      applied(Text, SourceText("", Text).erase(rangeOf(Text, "a(/* why */);"))),
      "{\n  /* why */\n  b();\n}");
}

TEST(SourceText, IndentsWhatItInserts) {
  const StringRef Text = "{\r\n\ta(); // Note.\r\n}";
  EXPECT_EQ(applied(Text, SourceText("", Text).insertAfter(
                              rangeOf(Text, "a();"), {"b(1,\n  2);"})),
            "{\r\n\ta(); // Note.\r\n\tb(1,\r\n\t  2);\r\n}");
}

TEST(SourceText, FindsNamesOutsideCommentsAndStrings) {
  const StringRef Text = "f(\"a\", bb /* c */);";
  const SourceText Source("", Text);
  for (const StringRef Name : {"a", "b", "c", "bb"})
    EXPECT_EQ(Source.mentions(rangeOf(Text, Text), Name), Name == "bb");
}
