//===- FolderChecksTest.cpp - Tests of the lists in .clang-tidy -----------===//

#include "analysis/index/FolderChecks.h"
#include "test/tool/Support.h"

namespace gsohc {
namespace {

using FolderChecksTest = FileTest;

std::string globsOf(llvm::StringRef List) { return FolderChecks(List).globs(); }

TEST_F(FolderChecksTest, PassesOverListsForOtherModules) {
  for (const char *List : {"", "-*,bugprone-*", "misc-*", "-*,\n  *-use-auto"})
    EXPECT_EQ(globsOf(List), "-*,cuda-*") << List;
}

TEST_F(FolderChecksTest, AppliesGlobsThatNameTheModule) {
  EXPECT_EQ(globsOf("-*, misc-*, -cuda-a"), "-*,cuda-*,-cuda-a");
  EXPECT_EQ(globsOf("-*,misc-*,cuda-a"), "-*,cuda-a");
  EXPECT_EQ(globsOf("-cuda-a,-*,*"), "-*,cuda-*");
}

TEST_F(FolderChecksTest, LeavesAloneAFolderThatEndsWithNothing) {
  for (const char *List : {"-*", " - * ,\n", "cuda-*,-*", "-*,-misc-*"})
    EXPECT_TRUE(FolderChecks(List).isLeftAlone()) << List;
  EXPECT_FALSE(FolderChecks("-cuda-*").isLeftAlone());
}

TEST_F(FolderChecksTest, ReadsParentsAsClangTidyDoes) {
  write(".clang-tidy", "Checks: -cuda-a");
  write("heir/.clang-tidy", "{InheritParentConfig: true, Checks: -cuda-b}");
  write("own/.clang-tidy", "Checks: -cuda-b");
  write("broken/.clang-tidy", "Checks: [");
  EXPECT_FALSE(FolderChecks::of(path("heir/x/a.cu")).enables("cuda-a"));
  EXPECT_TRUE(FolderChecks::of(path("own/a.cu")).enables("cuda-a"));
  EXPECT_TRUE(FolderChecks::of(path("own/../a.cu")).enables("cuda-b"));
  EXPECT_TRUE(FolderChecks::of(path("broken/a.cu")).isLeftAlone());
}

} // namespace
} // namespace gsohc
