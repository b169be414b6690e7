//===- Session.h - One analysis for all checks ------------------*- C++ -*-===//
///
/// \file
/// Two waits can each justify deleting the other, so the fixes of a translation
/// unit are planned once, whichever checks are on.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_SESSION_H
#define GSOHC_CHECKS_SESSION_H

#include "analysis/api/ApiTable.h"
#include "analysis/ast/UserCode.h"
#include "analysis/facts/Facts.h"
#include "analysis/preprocessor/Preprocessing.h"
#include "analysis/report/Report.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace gsohc {

class ErrorFilter;
class Respelling;
struct Vocabulary;

class Session {
public:
  explicit Session(clang::tidy::ClangTidyContext &Context);
  ~Session();

  /// A mistake stops the analysis, since what was meant may be more careful
  /// than the default. \p Known has the checks and their options.
  void verifySpelling(Vocabulary Known);
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) const;
  void observe(clang::Preprocessor &PP);
  /// Must precede the matchers of the checks.
  void registerMatchers(clang::ast_matchers::MatchFinder &Finder);

  /// Null if the unit has errors that stand, or is not parsed for the host.
  const Unit *facts(clang::ASTContext &AST);
  const Report &report(clang::ASTContext &AST);
  /// For the checks that read the syntax tree. Null when facts() is.
  const UserCode *code(clang::ASTContext &AST);
  /// Invalid if the file cannot be read.
  clang::SourceLocation locate(const Location &Where) const;

private:
  clang::tidy::ClangTidyCheck::OptionsView
  optionsOf(llvm::StringRef Check) const;
  bool canAnalyze(const clang::ASTContext &AST) const;
  Report analyzeAlone();

  clang::tidy::ClangTidyContext &Context;
  clang::tidy::ClangTidyCheck::OptionsView Options;
  Settings Chosen;
  std::string ExtraApis;
  std::optional<ApiTable> Apis;
  clang::SourceManager *SM = nullptr;
  std::unique_ptr<Respelling> Respelled;
  std::shared_ptr<ErrorFilter> Errors;
  bool HasMatchers = false;
  std::optional<Preprocessing> Preprocessed;
  std::optional<Unit> Facts;
  std::optional<UserCode> Code;
  std::optional<Report> Concluded;
};

} // namespace gsohc

#endif
