//===- SelectionTest.cpp - Tests of what is reported ----------------------===//

#include "tools/gsohc/output/Selection.h"
#include "analysis/index/Paths.h"
#include "test/tool/Support.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

namespace {

using SelectionTest = FileTest;

// Reaching a limit takes a minute; test/module has the analysis that does.
TEST_F(SelectionTest, NamesAFunctionPastALimitAndMakesNoFindingOfIt) {
  const std::string File = write("main.cu", "\n\nint main() {}\n");
  const Request Asked{.Files = {File}, .HasFlags = true};
  IndexedProject Work = cantFail(
      IndexedProject::open(Asked, IndexedProject::Fallback::Temporary));
  Work.Latest.Reports = {{.Limits = {{{File, 6}, "'main' is too large"}}}};
  IndexEntry Entry;

  testing::internal::CaptureStderr();
  const CheckResults All = cantFail(Selection().select({&Entry}, Work));
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "gsohc: warning: " + File + ":3:5: 'main' is too large\n");
  EXPECT_TRUE(All.Findings.empty());
}

TEST_F(SelectionTest, ExcludesByGlob) {
  auto Excludes = [](StringRef Glob, StringRef Path) {
    return cantFail(Scope::create({.Exclusions = {Glob.str()}}))
        .excludes(realPath(Path));
  };
  for (const char *Glob :
       {"vendor", "vendor/", "./vendor", "vendor/*", "vendor/**", "*/vendor/*",
        "**/vendor/**", "ven*", "lib", "*.cu", "a.c?", "vendor/*/a.cu",
        "vendor/lib/**/a.cu", "{x,vendor}", "x,vendor", "x/../vendor/*", "."})
    EXPECT_TRUE(Excludes(Glob, "vendor/lib/a.cu")) << Glob;
  for (const char *Glob : {"vend", "vendors", "./lib", "lib/*", "*.c", "b*",
                           "/vendor", "vendor/a.cu", ".*"})
    EXPECT_FALSE(Excludes(Glob, "vendor/lib/a.cu")) << Glob;
  EXPECT_TRUE(Excludes(realPath("vendor") + "/*.cu", "vendor/a.cu"));
  // The folders above the current one are not the project's.
  EXPECT_FALSE(Excludes(sys::path::filename(realPath(".")), "a.cu"));
  EXPECT_TRUE(failsWith(Scope::create({.Exclusions = {"a["}}).takeError(),
                        "--exclude: 'a['"));
}

} // namespace

} // namespace gsohc
