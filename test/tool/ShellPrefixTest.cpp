//===- ShellPrefixTest.cpp - Tests of what precedes a compiler ------------===//

#include "tools/gsohc/compdb/ShellPrefix.h"
#include "tools/gsohc/compdb/NvccArguments.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace llvm;

namespace gsohc {
namespace {

/// The directory, the two variables and the command, separated by bars.
std::string consume(StringRef Line) {
  clang::tooling::CompileCommand Command("/build", "a.cu", splitWords(Line),
                                         "");
  NvccEnvironment Variables{"first", "last"};
  consumeShellPrefix(Command, Variables);
  return join_items('|', Command.Directory, Variables.PrependFlags,
                    Variables.AppendFlags, join(Command.CommandLine, " "));
}

TEST(ShellPrefixTest, LeavesAPlainCommandAlone) {
  EXPECT_EQ(consume("nvcc -DA=1 -u x"), "/build|first|last|nvcc -DA=1 -u x");
  EXPECT_EQ(consume("/opt/a=b/cc a.c"), "/build|first|last|/opt/a=b/cc a.c");
}

TEST(ShellPrefixTest, FollowsChangesOfDirectory) {
  EXPECT_EQ(consume("cd sub && cc a.c"), "/build/sub|first|last|cc a.c");
  EXPECT_EQ(consume("cd /x; env -C y cc a.c"), "/x/y|first|last|cc a.c");
}

TEST(ShellPrefixTest, SetsAndClearsVariables) {
  EXPECT_EQ(consume("A=1 NVCC_APPEND_FLAGS='-g -G' ccache nvcc a.cu"),
            "/build|first|-g -G|nvcc a.cu");
  EXPECT_EQ(consume("/usr/bin/env -i NVCC_PREPEND_FLAGS=-g nvcc a.cu"),
            "/build|-g||nvcc a.cu");
  EXPECT_EQ(consume("env --unset=NVCC_APPEND_FLAGS nvcc a.cu"),
            "/build|first||nvcc a.cu");
  EXPECT_EQ(
      consume("export NVCC_APPEND_FLAGS=\"$NVCC_APPEND_FLAGS -g\" && nvcc"),
      "/build|first|last -g|nvcc");
}

} // namespace
} // namespace gsohc
