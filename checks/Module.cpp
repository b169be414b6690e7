//===- Module.cpp - The clang-tidy module ---------------------------------===//

#include "analysis/index/Spelling.h"
#include "checks/SessionCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/Registry.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

using NamedFactory = std::pair<StringRef, CheckFactory *>;

std::vector<NamedFactory> listChecks() {
  return {
#define CHECK(Id, Name, Input, Subject) {"cuda-" Name, Input##_FACTORY(Id)},
#define FACTS_FACTORY(Id) PlannedCheckFactory
#define AST_FACTORY(Id) Id##Factory
#include "checks/Checks.def"
  };
}

std::shared_ptr<Session> startSession(tidy::ClangTidyContext *Context) {
  auto Shared = std::make_shared<Session>(*Context);
  Vocabulary Known;
  tidy::ClangTidyOptions::OptionMap Stored;
  for (const auto &[Name, Create] : listChecks()) {
    Known.Checks.push_back(Name.str());
    Create(Name, Context, Shared)->storeOptions(Stored);
  }
  for (const auto &[Name, Setting] : Stored)
    Known.Options[Name.str()] = Setting.Value;
  Shared->verifySpelling(std::move(Known));
  return Shared;
}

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
              *Current = Shared = startSession(Context);
            return Create(Name, Context, std::move(Shared));
          });
    };
    for (const auto &[Name, Create] : listChecks())
      Add(Name, Create);
    Add("gsohc-index", IndexFactory);
  }

  tidy::ClangTidyOptions getModuleOptions() override {
    // clang-tidy parses the device side by default. The toolkit's directories
    // come last, for the files that nvcc finds without being told.
    const std::string Toolkit = GSOHC_CUDA_INCLUDE;
    tidy::ClangTidyOptions Options;
    Options.ExtraArgs = {
        "--start-no-unused-arguments", "--cuda-host-only",
        "-Wno-unknown-cuda-version",   "-Wno-error=c++11-narrowing",
        "-idirafter" + Toolkit,        "-idirafter" + Toolkit + "/cccl",
        "--end-no-unused-arguments"};
#ifdef GSOHC_MULTIARCH
    // conda's Clang has its own C library, and would miss the user's others.
    Options.ExtraArgs->insert(Options.ExtraArgs->end() - 1,
                              {"-idirafter/usr/local/include",
                               "-idirafter/usr/include/" GSOHC_MULTIARCH,
                               "-idirafter/usr/include"});
#endif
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
