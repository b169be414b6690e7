//===- RewriteTest.cpp - Tests of applying fixes --------------------------===//

#include "tools/gsohc/output/Rewrite.h"
#include "analysis/index/Hashing.h"
#include "test/tool/Support.h"

using namespace llvm;

namespace gsohc {
namespace {

class RewriteTest : public FileTest {
protected:
  Rewrite planBothFiles() const {
    return cantFail(Rewrite::plan(
        warningWithFix({{A, 0, 1, "A"}, {B, 0, 1, "X"}}), Hashes));
  }

  std::string A = write("a", "abc");
  std::string B = write("b", "xyz");
  FileHashes Hashes = {{A, hashFile(A)}, {B, hashFile(B)}};
};

TEST_F(RewriteTest, TakesNothingOfAFixThatOverlaps) {
  const Rewrite Fixes =
      cantFail(Rewrite::plan({warningWithFix({{A, 0, 2, ""}}),
                              warningWithFix({{B, 0, 1, "X"}, {A, 1, 1, "B"}}),
                              warningWithFix({{A, 2, 1, "C"}})},
                             Hashes));
  cantFail(Fixes.commit());
  EXPECT_EQ(Fixes.numFixes(), 2U);
  EXPECT_EQ(Fixes.numOverlapping(), 1U);
  EXPECT_EQ(read("a") + read("b"), "Cxyz");
}

TEST_F(RewriteTest, KeepsTheMode) {
  ASSERT_FALSE(sys::fs::setPermissions(A, sys::fs::owner_all));
  cantFail(planBothFiles().commit());
  EXPECT_EQ(read("a"), "Abc");
  EXPECT_EQ(*sys::fs::getPermissions(A), sys::fs::owner_all);
}

TEST_F(RewriteTest, LosesNoEditMadeMeanwhile) {
  const Rewrite Fixes = planBothFiles();
  write("b", "edited");
  EXPECT_TRUE(failsWith(Fixes.commit(), "has changed since it was parsed"));
  EXPECT_EQ(read("a") + read("b"), "abcedited");
  EXPECT_TRUE(failsWith(
      Rewrite::plan(warningWithFix({{B, 0, 1, "X"}}), Hashes).takeError(),
      "has changed since it was parsed"));
}

TEST_F(RewriteTest, WritesNoFileIfAnotherInputHasChanged) {
  const Rewrite Fixes =
      cantFail(Rewrite::plan(warningWithFix({{A, 0, 1, "A"}}), Hashes));
  write("b", "edited");
  EXPECT_TRUE(failsWith(Fixes.commit(), "b' has changed since it was parsed"));
  EXPECT_EQ(read("a"), "abc");
}

TEST_F(RewriteTest, WritesNoFileIfOneIsReadOnly) {
  ASSERT_FALSE(sys::fs::setPermissions(B, sys::fs::all_read));
  EXPECT_TRUE(failsWith(planBothFiles().commit(), "is read-only"));
  EXPECT_EQ(read("a") + read("b"), "abcxyz");
}

} // namespace
} // namespace gsohc
