//===- Session.cpp - One analysis for all checks --------------------------===//

#include "checks/Session.h"
#include "analysis/facts/ThisBuild.h"
#include "analysis/index/Index.h"
#include "analysis/index/Spelling.h"
#include "analysis/lower/Lowering.h"
#include "analysis/preprocessor/Respelling.h"
#include "checks/ErrorFilter.h"
#include "checks/Planning.h"
#include "checks/SessionOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

tidy::ClangTidyCheck::OptionsView Session::optionsOf(StringRef Check) const {
  return {Check, Context.getOptions().CheckOptions, &Context};
}

Session::Session(tidy::ClangTidyContext &Context)
    : Context(Context), Options(optionsOf("gsohc")),
      Chosen{Options.getLocalOrGlobal("KeepCheckedSyncs", false),
             Options.getLocalOrGlobal("ConcurrentManagedAccess", false),
             Options.get("AssumeNoOtherBuilds", false)},
      ExtraApis(Options.getLocalOrGlobal("ExtraApis", "")),
      Errors(std::make_shared<ErrorFilter>()) {
  for (const std::string &Switch : listSwitches())
    if (const auto [Check, Name] = StringRef(Switch).split('.');
        optionsOf(Check).get(Name, false))
      Chosen.Switches.push_back(Switch);
  for (const StringRef Place : split(Options.get("RepeatedUploads", ""), ';'))
    if (!Place.trim().empty())
      Chosen.Switches.push_back((RepeatedUploads + "=" + Place.trim()).str());
  if (Error Failure = ApiTable::create(ExtraApis).moveInto(Apis))
    Context.configurationDiag("invalid option 'gsohc.ExtraApis': %0",
                              DiagnosticIDs::Error)
        << toString(std::move(Failure));
}

Session::~Session() = default;

static Error findMistake(const Vocabulary &Known,
                         const tidy::ClangTidyOptions &Given) {
  for (const auto &List : {Given.Checks, Given.WarningsAsErrors})
    if (Error Failure = Known.verifyGlobs(List.value_or("")))
      return Failure;
  for (const auto &[Name, Setting] : Given.CheckOptions)
    if (Error Failure = Known.verifyOption(Name, Setting.Value))
      return Failure;
  return Error::success();
}

void Session::verifySpelling(Vocabulary Known) {
  for (const auto &[Name, Default] : SessionOptions)
    Known.Options[Name.str()] = Default;
  if (Error Failure = findMistake(Known, Context.getOptions())) {
    Context.configurationDiag("%0", DiagnosticIDs::Error)
        << toString(std::move(Failure));
    Apis.reset();
  }
}

void Session::storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) const {
  Options.store(Stored, "KeepCheckedSyncs", Chosen.KeepCheckedSyncs);
  Options.store(Stored, "ConcurrentManagedAccess",
                Chosen.ConcurrentManagedAccess);
  Options.store(Stored, "AssumeNoOtherBuilds", Chosen.AssumesNoOtherBuilds);
  Options.store(Stored, "ExtraApis", ExtraApis);
  for (const std::string &Switch : listSwitches()) {
    const auto [Check, Name] = StringRef(Switch).split('.');
    optionsOf(Check).store(Stored, Name, is_contained(Chosen.Switches, Switch));
  }
}

void Session::observe(Preprocessor &PP) {
  SM = &PP.getSourceManager();
  if (Preprocessed)
    return;
  Respelled = std::make_unique<Respelling>(PP);
  Preprocessed.emplace(PP);
  if (!PP.getLangOpts().CUDAIsDevice)
    Errors->intercept(PP.getDiagnostics(), *Preprocessed);
}

void Session::registerMatchers(ast_matchers::MatchFinder &Finder) {
  if (!std::exchange(HasMatchers, true))
    Finder.addMatcher(ast_matchers::translationUnitDecl(), Errors.get());
}

bool Session::canAnalyze(const ASTContext &AST) const {
  return Apis && !AST.getLangOpts().CUDAIsDevice &&
         (!AST.getDiagnostics().hasUncompilableErrorOccurred() ||
          Errors->hasRecovered());
}

const Unit *Session::facts(ASTContext &AST) {
  if (!Facts && canAnalyze(AST)) {
    Facts = lowerUnit(AST, *Preprocessed, *Apis);
    Facts->Options = Chosen;
    for (SourceFile &File : Facts->Files)
      if (const auto Text = Respelled->original(File.Path))
        File.Hash = xxh3_64bits(*Text);
    if (Chosen.AssumesNoOtherBuilds)
      dropOtherBuilds(*Facts);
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
    return Respelled->original(File.Path).value_or(
        SM->getBufferData(SM->getFileID(locate({File.Path}))));
  };
  Unit Alone = *std::exchange(Facts, std::nullopt);
  return std::move(analyze(Alone, Extent::Partial, Read).front());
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
  // Only gsohc gives a stamp, and it prints the limits itself.
  if (Query.Stamp.empty())
    for (const Note &Limit : Concluded->Limits)
      Context.configurationDiag("%0: %1")
          << locate(Limit.Where).printToString(*SM) << Limit.Message;
  return *Concluded;
}

} // namespace gsohc
