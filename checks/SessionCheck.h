//===- SessionCheck.h - What all checks have in common ----------*- C++ -*-===//

#ifndef GSOHC_CHECKS_SESSIONCHECK_H
#define GSOHC_CHECKS_SESSIONCHECK_H

#include "checks/Session.h"

namespace gsohc {

/// A check that runs once, when the translation unit is parsed.
class SessionCheck : public clang::tidy::ClangTidyCheck {
public:
  SessionCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context,
               std::shared_ptr<Session> Shared)
      : ClangTidyCheck(Name, Context), Context(*Context),
        Shared(std::move(Shared)), OwnName(Name) {}

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override {
    Shared->storeOptions(Stored);
  }
  void registerPPCallbacks(const clang::SourceManager &SM,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *) override {
    Sources = &SM;
    Shared->observe(*PP);
  }
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

protected:
  using MatchResult = clang::ast_matchers::MatchFinder::MatchResult;

  /// Reports a finding with all of its fix and \p MoreEdits, or with none.
  /// clang-tidy filters a diagnostic by where it and its notes are, and then
  /// edits any file, so the user's exclusions are applied to the edits here.
  void emit(const Finding &Found, llvm::ArrayRef<Edit> MoreEdits = {});

  clang::tidy::ClangTidyContext &Context;
  std::shared_ptr<Session> Shared;

private:
  bool isOffInFolderOf(llvm::StringRef Path) const;
  bool isFilteredOut(llvm::StringRef Path, clang::SourceLocation Loc) const;
  /// Why \p Path, which holds \p Loc, must not be edited; empty if it may be.
  llvm::StringRef findExclusion(llvm::StringRef Path,
                                clang::SourceLocation Loc) const;

  std::string OwnName;
  const clang::SourceManager *Sources = nullptr;
};

} // namespace gsohc

#endif
