//===- LoweringTest.cpp - Tests of lowering -------------------------------===//

#include "analysis/facts/Verify.h"
#include "analysis/index/Serialization.h"
#include "test/unit/Snippets.h"

using namespace gsohc;
using namespace llvm;

static std::vector<std::string> statementsOf(StringRef Code) {
  const Unit Facts = lowerSnippet(Code);
  const std::string Text = withPrelude(Code);
  std::vector<std::string> Found;
  for (const Statement &S :
       drop_begin(symbolNamed(Facts, "f").Host->Statements))
    Found.push_back(StringRef(Text).slice(S.Begin, S.End).str());
  return Found;
}

static size_t countOf(StringRef Code, OperationKind Kind,
                      OperationFlag Flags = OperationFlag::None) {
  const Unit Facts = lowerSnippet(Code);
  return count_if(symbolNamed(Facts, "f").Host->Operations,
                  [&](const Operation &Op) {
                    return Op.Kind == Kind && (Op.Flags & Flags) == Flags;
                  });
}

static DeviceTrait traitsOf(StringRef Code) {
  return symbolNamed(lowerSnippet(Code), "k").Device->Traits;
}

TEST(StatementTree, TakesAMacroAsOneStatement) {
  EXPECT_EQ(statementsOf("#define TWO(x) x; x\n#define BRACED(x) { x; }\n"
                         "void f() { TWO(puts(\"\")); BRACED(1) BRACED(2); if "
                         "(1) CHECK(cudaFree(0)); }"),
            (std::vector<std::string>{
                "TWO(puts(\"\"));", "BRACED(1)", "BRACED(2);",
                "if (1) CHECK(cudaFree(0));", "CHECK(cudaFree(0));"}));
}

TEST(StatementTree, SeparatesLabels) {
  EXPECT_EQ(
      statementsOf("void f(int n) { switch (n) { case 1: n++; } end: ; }"),
      (std::vector<std::string>{"switch (n) { case 1: n++; }",
                                "{ case 1: n++; }", "case 1:", "n++;",
                                "end:", ";"}));
}

TEST(Marks, EndOnlyTheStatementsThatComplete) {
  const Unit Facts = lowerSnippet(
      "int f(int n) { int m; for (;;) { if (n) break; } return m; }");
  std::vector<bool> Completes;
  for (const Statement &S : symbolNamed(Facts, "f").Host->Statements)
    Completes.push_back(S.EndMark != NoId);
  // The body, `int m`, the loop, its block, `if`, `break` and `return`.
  EXPECT_EQ(Completes,
            (std::vector{false, true, true, true, true, false, false}));
}

TEST(Lowering, CallsDestructorsOnEveryWayOut) {
  EXPECT_EQ(
      countOf("struct G { ~G(); }; void f(int n) { G g; if (n) return; n++; }",
              OperationKind::Call),
      2U);
}

TEST(Lowering, SkipsUnevaluatedOperands) {
  EXPECT_EQ(countOf("int g(); int f() { return sizeof(g()) + noexcept(g()); }",
                    OperationKind::Call),
            0U);
}

TEST(Lowering, TakesVolatileMemoryAsASignal) {
  EXPECT_EQ(
      countOf("void f(volatile int *p) { *p = 1; }", OperationKind::Signal),
      1U);
  EXPECT_EQ(countOf("void f(int *p) { *p = 1; }", OperationKind::Signal), 0U);
}

TEST(OtherBuilds, BranchAroundWhatAFlagCanLeaveOut) {
  auto BranchesUnder = [](StringRef Directive) {
    return countOf(
        ("void f() {\n" + Directive + "\ncudaDeviceSynchronize();\n#endif\n}")
            .str(),
        OperationKind::Branch, OperationFlag::Configured);
  };
  EXPECT_EQ(BranchesUnder("#ifndef X"), 1U);
  EXPECT_EQ(BranchesUnder("#if !X || defined(Y)"), 1U);
  EXPECT_EQ(BranchesUnder("#if 1"), 0U);
  EXPECT_EQ(BranchesUnder("#if X || 1"), 0U);
  EXPECT_EQ(
      BranchesUnder("#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600"), 0U);
}

TEST(OtherBuilds, TellOutputFromUnknownCalls) {
  const StringRef Printing = "void f(int *p) {\n#ifdef X\nfor (int i = 0; i < "
                             "4; i++) printf(\"%d\", p[i]);\n#endif\n}";
  EXPECT_EQ(countOf(Printing, OperationKind::Output), 1U);
  EXPECT_EQ(countOf(Printing, OperationKind::Unknown), 0U);
  EXPECT_EQ(countOf("#define LOG(x)\nvoid f(int *p) { LOG(dump(p)); }",
                    OperationKind::Unknown),
            1U);
}

TEST(References, FindCallersOutOfSight) {
  const Unit Facts = lowerSnippet(
      "static void a() {} static void b() {} static void c() {}\n"
      "void (*p)() = b; void f() { a(); b();\n#ifdef X\nc();\n#endif\n}");
  EXPECT_FALSE(symbolNamed(Facts, "a").HasUnseenCallers);
  // The facts show where its address goes.
  EXPECT_FALSE(symbolNamed(Facts, "b").HasUnseenCallers);
  EXPECT_FALSE(symbolNamed(Facts, "b").IsExtensible);
  EXPECT_TRUE(symbolNamed(Facts, "c").HasInactiveCallers);
}

TEST(DeviceScan, FindsWhatAKernelDoesBesidesComputing) {
  using enum DeviceTrait;
  EXPECT_EQ(traitsOf("__global__ void k(int *p) { *p = 1; }"), None);
  EXPECT_EQ(traitsOf("__global__ void k(volatile int *p) { while (!*p) {} }"),
            Polls);
  EXPECT_EQ(traitsOf("__global__ void k(const int *p) { *(int *)p = 1; }"),
            CastsAwayConst);
  EXPECT_EQ(traitsOf("__device__ int g; __device__ void set() { g = 1; } "
                     "__global__ void k() { set(); }"),
            UsesGlobals);
}

TEST(Serialization, KeepsFactsAndRejectsBadIndices) {
  Unit Facts = lowerSnippet("int main(int n, char **) { for (int i = 0; i < n; "
                            "i++) CHECK(cudaDeviceSynchronize()); }");
  const std::string Text = serialize(Facts);
  EXPECT_EQ(serialize(cantFail(parseUnit(Text))), Text);

  Facts.Initializer = Facts.Symbols.size();
  EXPECT_FALSE(isWellFormed(Facts));
  EXPECT_TRUE(errorToBool(parseUnit(serialize(Facts)).takeError()));
}
