//===- DatabaseTest.cpp - Tests of compilation databases ------------------===//

#include "tools/gsohc/compdb/Database.h"
#include "test/tool/Support.h"
#include "tools/gsohc/compdb/NvccArguments.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {
namespace {

class DatabaseTest : public FileTest {
protected:
  CompileCommand command(StringRef File, StringRef Line) const {
    return {Root.path(), path(File), splitWords(Line), ""};
  }

  static std::string linesOf(ArrayRef<CompileCommand> Commands) {
    std::string Lines;
    for (const CompileCommand &Command :
         cantFail(translateDatabase(Commands, {}, "/headers")).Commands)
      Lines += join(Command.CommandLine, " ") + "\n";
    return Lines;
  }

  Error errorFor(StringRef Text) const {
    write(DatabaseName, Text);
    return readDatabase(Root.path()).takeError();
  }
};

TEST_F(DatabaseTest, KeepsEveryCharacterOfAFlag) {
  const std::vector<CompileCommand> Commands = {
      {"/é d", "/é d/a.cc", {"c++", R"(-DA="$(x) 'y' \z")", "a.cc"}, ""}};
  cantFail(writeDatabase(Root.path(), Commands));
  EXPECT_TRUE(cantFail(readDatabase(Root.path())) == Commands);
}

TEST_F(DatabaseTest, RefusesToWriteWhatIsNotUtf8) {
  EXPECT_TRUE(failsWith(writeDatabase(Root.path(), command("caf\xe9.cc", "cc")),
                        "is not UTF-8"));
}

TEST_F(DatabaseTest, NamesWhatIsMalformed) {
  EXPECT_TRUE(failsWith(errorFor(R"([{"file": "a.cc", )"), "is malformed"));
  EXPECT_TRUE(failsWith(errorFor("{}"), "Expected array"));
  EXPECT_TRUE(failsWith(errorFor(R"([{"file": "a.cc", "command": "cc"}])"),
                        "directory"));
  EXPECT_TRUE(failsWith(
      errorFor(R"([{"directory": "/", "file": "a.cc", "command": ""}])"),
      "is empty"));
}

TEST_F(DatabaseTest, PassesHostCommandsThroughSortedAndOnce) {
  write("flags.rsp", "-DB");
  EXPECT_EQ(linesOf({command("b.cc", "g++ @flags.rsp -c b.cc -o 1.o"),
                     command("a.c", "clang -Wall -c a.c -MD -MF a.d"),
                     command("b.cc", "g++ -DB -c b.cc -o 2.o")}),
            "clang -idirafter /headers -Wall -c a.c\n"
            "g++ -idirafter /headers -DB -c b.cc\n");
}

TEST_F(DatabaseTest, KeepsTwoWaysToCompileOneFile) {
  EXPECT_EQ(linesOf({command("a.cc", "g++ -DA a.cc"),
                     command("a.cc", "g++ -DB a.cc")}),
            "g++ -idirafter /headers -DA a.cc\n"
            "g++ -idirafter /headers -DB a.cc\n");
}

TEST_F(DatabaseTest, SkipsTheCommandsThatNvccRuns) {
  EXPECT_EQ(
      linesOf(command("a.cc", "gcc -D__NVCC_DIAG_PRAGMA_SUPPORT__=1 a.cc")),
      "");
}

TEST_F(DatabaseTest, SetsOtherLanguagesAside) {
  const ClangDatabase Translated =
      cantFail(translateDatabase(command("a.f90", "gfortran a.f90"), {}, ""));
  EXPECT_TRUE(Translated.Commands.empty());
  EXPECT_EQ(Translated.ForeignFiles, std::vector{path("a.f90")});
}

TEST_F(DatabaseTest, NeedsItsResponseFiles) {
  EXPECT_TRUE(failsWith(
      translateDatabase(command("a.cc", "g++ @gone a.cc"), {}, "").takeError(),
      "cannot read response file 'gone'"));
}

} // namespace
} // namespace gsohc
