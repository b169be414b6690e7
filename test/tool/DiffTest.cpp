//===- DiffTest.cpp - Tests of unified diffs ------------------------------===//

#include "tools/gsohc/output/Diff.h"
#include "gtest/gtest.h"

using namespace llvm;

namespace gsohc {
namespace {

/// Each edit replaces the first occurrence of a text.
std::string diff(StringRef Text,
                 ArrayRef<std::pair<StringRef, StringRef>> Edits,
                 StringRef Name = "f") {
  std::vector<Edit> All;
  for (const auto &[Old, New] : Edits)
    All.push_back({{Name.str(), static_cast<uint32_t>(Text.find(Old))},
                   static_cast<uint32_t>(Old.size()),
                   New.str()});
  std::string Patch;
  raw_string_ostream Out(Patch);
  printDiff(Name, Text, All, Out);
  return Patch;
}

const std::string Header = "--- a/f\n+++ b/f\n";

TEST(DiffTest, ShowsThreeLinesOfContext) {
  EXPECT_EQ(diff("a\nb\nc\nd\ne\nf\ng\nh\ni\n", {{"e\n", ""}}),
            Header + "@@ -2,7 +2,6 @@\n b\n c\n d\n-e\n f\n g\n h\n");
}

TEST(DiffTest, ShowsAReplacedTokenThatStaysAsAnInsertion) {
  EXPECT_EQ(diff("a\nb\n", {{"b", "new\nb"}}),
            Header + "@@ -1,2 +1,3 @@\n a\n+new\n b\n");
}

TEST(DiffTest, NumbersALaterHunkAfterTheEarlierOnes) {
  EXPECT_EQ(diff("a\nb\nc\nd\ne\nf\ng\nh\ni\n", {{"a\n", ""}, {"i", "I"}}),
            Header + "@@ -1,4 +1,3 @@\n-a\n b\n c\n d\n" +
                "@@ -6,4 +5,4 @@\n f\n g\n h\n-i\n+I\n");
}

TEST(DiffTest, JoinsEditsThatShareALine) {
  EXPECT_EQ(diff("a b\nc\nd\n", {{"a", "A"}, {"b\n", "B "}, {"c", "C"}}),
            Header + "@@ -1,3 +1,2 @@\n-a b\n-c\n+A B C\n d\n");
}

TEST(DiffTest, KeepsCarriageReturns) {
  EXPECT_EQ(diff("a\r\nb\r\n", {{"a", "A"}}),
            Header + "@@ -1,2 +1,2 @@\n-a\r\n+A\r\n b\r\n");
}

TEST(DiffTest, MarksAMissingFinalNewline) {
  const std::string Mark = "\n\\ No newline at end of file\n";
  EXPECT_EQ(diff("a\nb", {{"b", "B"}}),
            Header + "@@ -1,2 +1,2 @@\n a\n-b" + Mark + "+B" + Mark);
}

TEST(DiffTest, EmptiesAFile) {
  EXPECT_EQ(diff("a\n", {{"a\n", ""}}), Header + "@@ -1,1 +0,0 @@\n-a\n");
}

TEST(DiffTest, PrintsNothingForNoChange) {
  EXPECT_EQ(diff("a\n", {{"a", "a"}}), "");
}

TEST(DiffTest, QuotesNamesAsGitDoes) {
  auto FirstLine = [](StringRef Name) {
    return StringRef(diff("a\n", {{"a", "b"}}, Name)).split('\n').first.str();
  };
  EXPECT_EQ(FirstLine("x y"), "--- a/x y\t");
  EXPECT_EQ(FirstLine("é\"\n"), R"(--- "a/\303\251\"\n")");
}

} // namespace
} // namespace gsohc
