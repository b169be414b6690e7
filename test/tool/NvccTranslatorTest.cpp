//===- NvccTranslatorTest.cpp - Tests of the nvcc translator --------------===//

#include "tools/gsohc/compdb/NvccTranslator.h"
#include "test/tool/Support.h"
#include "tools/gsohc/compdb/NvccArguments.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {
namespace {

class NvccTranslatorTest : public testing::Test {
protected:
  NvccTranslatorTest() { std::ignore = Files.setCurrentWorkingDirectory("/"); }

  void addFile(StringRef Path, StringRef Text) {
    Files.addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text));
  }

  Expected<std::vector<std::string>> translate(StringRef Flags,
                                               StringRef File = "a.cu") {
    return translateNvcc(
        {"/build", File, splitWords("/cuda/bin/nvcc " + Flags.str()), ""},
        {"/cuda", {"/cuda/include", "/cuda/include/cccl"}}, Context);
  }

  /// The words that \p Flags add to the translation, separated by bars.
  std::string added(StringRef Flags, StringRef File = "a.cu") {
    const std::vector<std::string> Base = cantFail(translate("", File));
    std::vector<std::string> Words = cantFail(translate(Flags, File));
    for (const std::string &Word : Base)
      if (const auto Found = find(Words, Word); Found != Words.end())
        Words.erase(Found);
    return join(Words, "|");
  }

  vfs::InMemoryFileSystem Files;
  TranslationContext Context{Files, "/headers"};
};

TEST_F(NvccTranslatorTest, TranslatesWhatCMakeWrites) {
  addFile("/build/includes.rsp", "-I\"/my project/include\" -isystem=/opt\n");
  EXPECT_EQ(
      join(cantFail(translate(
               "-forward-unknown-to-host-compiler -DN=1 --options-file "
               "includes.rsp -O3 -std=c++17 "
               "--generate-code=arch=compute_80,code=[compute_80,sm_80] "
               "-Xcompiler=-fPIC -MD -MT a.o -MF a.d -x cu -c /src/a.cc -o a.o",
               "/src/a.cc")),
           "|"),
      "clang++|-x|cuda|-std=c++17|--cuda-host-only|--no-cuda-version-check|"
      "--cuda-path=/cuda|--cuda-gpu-arch=sm_80|--cuda-include-ptx=sm_80|"
      "-DGSOHC_GPU_CODE=compute_80,sm_80|"
      "-include|nvcc_prelude.h|-fPIC|-DN=1|-I/my project/include|"
      "-isystem|/opt|-O3|-isystem|/cuda/include|"
      "-isystem|/cuda/include/cccl|-idirafter|/headers|-Wno-everything|"
      "-c|/src/a.cc");
  EXPECT_TRUE(Context.UnknownFlags.empty());
}

TEST_F(NvccTranslatorTest, KeepsThePerThreadStreamInEverySpelling) {
  const std::string Macro = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";
  EXPECT_EQ(added("--default-stream per-thread"), Macro);
  EXPECT_EQ(added("--default-stream=per-thread"), Macro);
  EXPECT_EQ(added("-default-stream per-thread", "a.cpp"), Macro);
  EXPECT_EQ(added("--default-stream legacy"), "");
  EXPECT_TRUE(failsWith(translate("--default-stream perthread").takeError(),
                        "'perthread' is not a default stream"));
}

TEST_F(NvccTranslatorTest, SplitsListsAsNvccDoes) {
  EXPECT_EQ(added("-DA=1,B=2 -I x,y -U=C"), "-DA=1|-DB=2|-Ix|-Iy|-UC");
  EXPECT_EQ(added(R"(-DA=\"1,2\" -DB=1\\,2)"), R"(-DA="1,2"|-DB=1,2)");
  EXPECT_EQ(added("-Xcompiler '-fopenmp,-DA -DB'"), "-fopenmp|-DA|-DB");
}

TEST_F(NvccTranslatorTest, SplitsVariablesAsNvccDoes) {
  EXPECT_EQ(join(splitFlagsVariable(R"( -I"a b"  -DS="c d" -DC='e' )"), "|"),
            R"(-Ia b|-DS="c d"|-DC='e')");
}

TEST_F(NvccTranslatorTest, TellsMachineCodeFromPtx) {
  EXPECT_EQ(added("-arch=sm_80"),
            "--cuda-gpu-arch=sm_80|--cuda-include-ptx=sm_80|"
            "-DGSOHC_GPU_CODE=sm_80,compute_80");
  EXPECT_EQ(added("-arch compute_80"),
            "--cuda-include-ptx=sm_80|-DGSOHC_GPU_CODE=compute_80");
  EXPECT_EQ(added("-arch=compute_80 -code=sm_80,sm_86"),
            "--cuda-gpu-arch=sm_80|--cuda-gpu-arch=sm_86|"
            "-DGSOHC_GPU_CODE=sm_80,sm_86");
  // To Clang, a family is its first GPU.
  EXPECT_EQ(added("-gencode code=sm_100f,arch=compute_100f"),
            added("-code=sm_100") + "f");
  EXPECT_EQ(added("-arch=native"), "-DGSOHC_GPU_CODE=native");
}

TEST_F(NvccTranslatorTest, AllowsLaunchesFromTheDevice) {
  EXPECT_EQ(added("-rdc=true"), "-fgpu-rdc|-D__CUDACC_RDC__");
  EXPECT_EQ(added("-dc"), "-fgpu-rdc|-D__CUDACC_RDC__");
  EXPECT_EQ(added("-rdc false"), "");
}

TEST_F(NvccTranslatorTest, GivesHostFilesNoCudaFlags) {
  EXPECT_EQ(added("-arch=sm_80 -dc -std=c++17", "a.cpp"), "-std=c++17");
  EXPECT_EQ(added("-std=c++17", "a.c"), "");
}

TEST_F(NvccTranslatorTest, NamesTheCommandAfterTheHostCompiler) {
  EXPECT_EQ(cantFail(translate("-ccbin /usr/bin/g++-12")).front(),
            "/usr/bin/g++-12");
}

TEST_F(NvccTranslatorTest, SkipsTheValuesOfOptionsThatDoNotMatter) {
  EXPECT_EQ(added("-Xptxas -v -Xlinker -DNO -t4 -Werror all-warnings -lm"), "");
  EXPECT_EQ(added("-Werror -DA"), "-DA");
  EXPECT_TRUE(Context.UnknownFlags.empty());
}

TEST_F(NvccTranslatorTest, PassesClangsOwnFlags) {
  EXPECT_EQ(added("-nocudainc -march=native -Xclang -fno-rtti"),
            "-nocudainc|-march=native|-Xclang|-fno-rtti");
}

TEST_F(NvccTranslatorTest, CollectsUnknownFlags) {
  EXPECT_EQ(added("--new-flag -Xcompiler -fgcc-only -code=sm_999 --new-flag"),
            "-DGSOHC_GPU_CODE=sm_999");
  EXPECT_EQ(join(Context.UnknownFlags, "|"), "--new-flag|-fgcc-only|sm_999");
}

TEST_F(NvccTranslatorTest, RejectsBrokenCommands) {
  addFile("/build/loop", "-optf loop");
  EXPECT_TRUE(failsWith(translate("-I").takeError(), "'-I' lacks its value"));
  EXPECT_TRUE(failsWith(translate("-optf gone").takeError(),
                        "cannot read options file '/build/gone'"));
  EXPECT_TRUE(
      failsWith(translate("-optf loop").takeError(), "includes itself"));
}

} // namespace
} // namespace gsohc
