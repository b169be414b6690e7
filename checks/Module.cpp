//===- Module.cpp - The clang-tidy module ---------------------------------===//

#include "checks/SessionCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/Registry.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

class Module : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    // The checks of a translation unit keep their session alive.
    const auto Current = std::make_shared<std::weak_ptr<Session>>();
    auto Add = [&](StringRef Check, CheckFactory *Create) {
      Factories.registerCheckFactory(
          Check, [=](StringRef Name, tidy::ClangTidyContext *Context) {
            std::shared_ptr<Session> Shared = Current->lock();
            if (!Shared)
              *Current = Shared = std::make_shared<Session>(*Context);
            return Create(Name, Context, std::move(Shared));
          });
    };
#define CHECK(Id, Name, Input, Subject) Add("cuda-" Name, Input##_FACTORY(Id));
#define FACTS_FACTORY(Id) PlannedCheckFactory
#define AST_FACTORY(Id) Id##Factory
#include "checks/Checks.def"
    Add("gsohc-index", IndexFactory);
  }

  tidy::ClangTidyOptions getModuleOptions() override {
    // clang-tidy parses the device side by default. The toolkit's directories
    // come last, for the files that nvcc finds without being told.
    const std::string Toolkit = GSOHC_CUDA_INCLUDE;
    tidy::ClangTidyOptions Options;
    Options.ExtraArgs = {
        "--start-no-unused-arguments",    "--cuda-host-only",
        "-Wno-unknown-cuda-version",      "-idirafter" + Toolkit,
        "-idirafter" + Toolkit + "/cccl", "--end-no-unused-arguments"};
    return Options;
  }
};

/// Another version loads the module without complaint, and then crashes.
struct VersionGuard {
  VersionGuard() {
    const std::string Running = getClangFullVersion();
    if (Running.find("version " CLANG_VERSION_MAJOR_STRING ".") !=
        std::string::npos)
      return;
    std::fprintf(
        stderr,
        "error: libGSOHCTidy.so was built for clang-tidy %s, but this is %s\n",
        CLANG_VERSION_STRING, Running.c_str());
    std::exit(2);
  }
};

} // namespace

static const VersionGuard Guard;
static const Registry<tidy::ClangTidyModule>::Add<Module>
    Registered("gsohc-module",
               "Finds needless waits for the GPU in CUDA programs.");

} // namespace gsohc
