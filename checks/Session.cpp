//===- Session.cpp - One analysis for all checks --------------------------===//

#include "checks/Session.h"
#include "analysis/Analysis.h"
#include "analysis/cache/Index.h"
#include "analysis/lower/Lowering.h"
#include "checks/EarlySyncCheck.h"
#include "checks/PlannedChecks.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr StringRef SharedOptions[] = {
    "KeepCheckedSyncs", "ConcurrentManagedAccess",
    "ExtraApis",        "IndexDirectory",
    "IndexStamp",       "IndexFingerprint"};

/// The options of single checks that change the plan, which all checks share.
static constexpr std::tuple<StringRef, StringRef, bool Settings::*> Switches[] =
    {{EarlySyncCheck::Name, "OverlapTimers", &Settings::OverlapsTimers},
     {DefaultStreamCheck::Name, "Fix", &Settings::AddsStreams},
     {PageableAsyncCopyCheck::Name, "Fix", &Settings::PinsMemory},
     {MissingSyncCheck::Name, "Fix", &Settings::AddsWaits},
     {MissingSyncCheck::Name, "StrictMode", &Settings::IsStrict}};

tidy::ClangTidyCheck::OptionsView Session::optionsOf(StringRef Check) const {
  return {Check, Context.getOptions().CheckOptions, &Context};
}

Session::Session(tidy::ClangTidyContext &Context)
    : Context(Context), Options(optionsOf("gsohc")),
      Chosen{Options.getLocalOrGlobal("KeepCheckedSyncs", false),
             Options.getLocalOrGlobal("ConcurrentManagedAccess", false)},
      ExtraApis(Options.getLocalOrGlobal("ExtraApis", "")) {
  for (const auto &[Check, Name, IsOn] : Switches)
    Chosen.*IsOn = optionsOf(Check).get(Name, false);
  // These belong to no check, so --verify-config does not know them.
  for (StringRef Name : Context.getOptions().CheckOptions.keys())
    if (Name.consume_front("gsohc.") && !is_contained(SharedOptions, Name)) {
      Context.configurationDiag("unknown option 'gsohc.%0'",
                                DiagnosticIDs::Error)
          << Name;
      return;
    }
  if (Error Failure = ApiTable::create(ExtraApis).moveInto(Apis))
    Context.configurationDiag("invalid option 'gsohc.ExtraApis': %0",
                              DiagnosticIDs::Error)
        << toString(std::move(Failure));
}

void Session::storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) const {
  Options.store(Stored, "KeepCheckedSyncs", Chosen.KeepCheckedSyncs);
  Options.store(Stored, "ConcurrentManagedAccess",
                Chosen.ConcurrentManagedAccess);
  Options.store(Stored, "ExtraApis", ExtraApis);
  for (const auto &[Check, Name, IsOn] : Switches)
    optionsOf(Check).store(Stored, Name, Chosen.*IsOn);
}

void Session::observe(Preprocessor &PP) {
  SM = &PP.getSourceManager();
  if (!Preprocessed)
    Preprocessed.emplace(PP);
}

bool Session::canAnalyze(const ASTContext &AST) const {
  return Apis && !AST.getDiagnostics().hasUncompilableErrorOccurred() &&
         !AST.getLangOpts().CUDAIsDevice;
}

const Unit *Session::facts(ASTContext &AST) {
  if (!Facts && canAnalyze(AST)) {
    Facts = lowerUnit(AST, *Preprocessed, *Apis);
    Facts->Options = Chosen;
  }
  return Facts ? &*Facts : nullptr;
}

const UserCode *Session::code(ASTContext &AST) {
  if (!Code && canAnalyze(AST))
    Code.emplace(AST, *Preprocessed, *Apis);
  return Code ? &*Code : nullptr;
}

SourceLocation Session::locate(const Location &Where) const {
  const OptionalFileEntryRef File =
      SM->getFileManager().getOptionalFileRef(Where.Path);
  if (!File || Where.Offset > File->getSize())
    return {};
  return SM->getComposedLoc(SM->getOrCreateFileID(*File, SrcMgr::C_User),
                            Where.Offset);
}

Report Session::analyzeAlone() {
  auto Read = [&](const SourceFile &File) {
    return SM->getBufferData(SM->getFileID(locate({File.Path})));
  };
  return std::move(analyze(*Facts, Extent::Partial, Read).front());
}

const Report &Session::report(ASTContext &AST) {
  if (Concluded)
    return *Concluded;
  // The link plans for a unit that is being indexed.
  if (!facts(AST) || optionsOf("gsohc-index").get("Output"))
    return Concluded.emplace();

  const IndexQuery Query{Context.getCurrentBuildDirectory(),
                         Options.get("IndexDirectory", "").str(),
                         Options.get("IndexStamp", "").str(),
                         Options.get("IndexFingerprint", "").str()};
  if (Error Failure = loadLinkedReport(*Facts, Query).moveInto(Concluded))
    Context.configurationDiag("%0") << toString(std::move(Failure));
  if (!Concluded)
    Concluded = analyzeAlone();
  for (const Note &Limit : Concluded->Limits)
    Context.configurationDiag("%0: %1")
        << locate(Limit.Where).printToString(*SM) << Limit.Message;
  return *Concluded;
}

} // namespace gsohc
