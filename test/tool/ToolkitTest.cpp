//===- ToolkitTest.cpp - Tests of finding the CUDA Toolkit ----------------===//

#include "tools/gsohc/compdb/Toolkit.h"
#include "analysis/index/Paths.h"
#include "test/tool/Support.h"

using namespace llvm;

namespace gsohc {
namespace {

using ToolkitTest = FileTest;
using Paths = std::vector<std::string>;

TEST_F(ToolkitTest, ReadsNvidiasLayout) {
  write("my cuda/nvvm/cicc", "");
  const std::string Top = realPath(path("my cuda"));
  const Toolkit Found =
      parseDryRun("#$ TOP=" + Top + "/nvvm/..\n#$ INCLUDES=\"-I" + Top +
                  "/include\"  \n" + "#$ SYSTEM_INCLUDES=\"-isystem\" \"" +
                  Top + "/include/cccl\"\n" + "#$ gcc -DA=1 -I/other\n");
  EXPECT_EQ(Found.Root, Top);
  EXPECT_EQ(Found.Includes, (Paths{Top + "/include", Top + "/include/cccl"}));
}

TEST_F(ToolkitTest, LeavesOneThatIsSpreadOverTheSystemToClang) {
  const Toolkit Found =
      parseDryRun("#$ TOP=" + Root.path() + "\n#$ INCLUDES=-I/usr/include\n");
  EXPECT_EQ(Found.Root, "");
  EXPECT_EQ(Found.Includes, Paths());
}

TEST_F(ToolkitTest, IsEmptyWithoutAProgram) {
  EXPECT_EQ(findToolkit(path("gone/nvcc")).Root, "");
  EXPECT_EQ(findToolkit("nvcc-of-no-version").Root, "");
}

} // namespace
} // namespace gsohc
