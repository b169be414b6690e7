//===- JitArchCheck.cpp - cuda-jit-arch -----------------------------------===//

#include "checks/SessionCheck.h"
#include "checks/jit-arch/Architectures.h"
#include "checks/jit-arch/BuildFlags.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// Finds builds that have no machine code for a GPU that they are meant for.
/// See docs/checks/jit-arch.md.
class JitArchCheck : public SessionCheck {
public:
  JitArchCheck(StringRef Name, tidy::ClangTidyContext *Context,
               std::shared_ptr<Session> Shared)
      : SessionCheck(Name, Context, std::move(Shared)) {
    if (Error Failure = parseTargets(List).moveInto(Targets))
      configurationDiag("invalid option '%0.Targets': %1", DiagnosticIDs::Error)
          << Name << toString(std::move(Failure));
  }

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) override {
    SessionCheck::storeOptions(Stored);
    Options.store(Stored, "Targets", List);
  }
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    Macros = PP;
  }
  void check(const MatchResult &Result) override {
    const SourceManager &SM = *Result.SourceManager;
    if (const std::optional<std::string> Message =
            describeMissingCode(readGpuCode(*Macros), Targets))
      diag(SM.getLocForStartOfFile(SM.getMainFileID()), "%0") << *Message;
  }

private:
  const StringRef List = Options.get("Targets", "");
  std::vector<Capability> Targets;
  const Preprocessor *Macros = nullptr;
};

} // namespace

CheckFactory *const JitArchFactory = createCheck<JitArchCheck>;

} // namespace gsohc
