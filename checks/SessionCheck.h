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
    Shared->registerMatchers(*Finder);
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
  const std::string OwnName;

private:
  bool isOffInFolderOf(llvm::StringRef Path) const;
  bool isFilteredOut(llvm::StringRef Path, clang::SourceLocation Loc) const;
  /// Why \p Path, which holds \p Loc, must not be edited; empty if it may be.
  llvm::StringRef findExclusion(llvm::StringRef Path,
                                clang::SourceLocation Loc) const;

  const clang::SourceManager *Sources = nullptr;
};

using CheckFactory = std::unique_ptr<SessionCheck>(
    llvm::StringRef Name, clang::tidy::ClangTidyContext *Context,
    std::shared_ptr<Session> Shared);

template <typename Check>
std::unique_ptr<SessionCheck>
createCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context,
            std::shared_ptr<Session> Shared) {
  return std::make_unique<Check>(Name, Context, std::move(Shared));
}

/// Reports what was planned for the check of its name.
extern CheckFactory *const PlannedCheckFactory;
extern CheckFactory *const IndexFactory;

#define CHECK(Id, Name, Input, Subject) FACTORY_OF_##Input(Id)
#define FACTORY_OF_AST(Id) extern CheckFactory *const Id##Factory;
#define FACTORY_OF_FACTS(Id)
#include "checks/Checks.def"
#undef FACTORY_OF_AST
#undef FACTORY_OF_FACTS

} // namespace gsohc

#endif
