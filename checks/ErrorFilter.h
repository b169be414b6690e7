//===- ErrorFilter.h - Errors that do not stop the checks -------*- C++ -*-===//
///
/// \file
/// clang-tidy fails, and applies no fix, once it has seen an error. So errors
/// are held back until the unit is parsed, and it gets those that stand.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_ERRORFILTER_H
#define GSOHC_CHECKS_ERRORFILTER_H

#include "analysis/ast/Recovery.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

namespace gsohc {

class ErrorFilter : public clang::ast_matchers::MatchFinder::MatchCallback,
                    public std::enable_shared_from_this<ErrorFilter> {
public:
  void intercept(clang::DiagnosticsEngine &Diagnostics, Preprocessing &PP);
  /// Takes the match of the translation unit.
  void run(const clang::ast_matchers::MatchFinder::MatchResult &Unit) override;
  /// Whether there were errors, and none of them stands.
  bool hasRecovered() const { return HasRecovered; }

private:
  class Interceptor;

  bool hold(clang::DiagnosticsEngine::Level Level,
            const clang::Diagnostic &Info);
  /// Passes on the errors that stand. Without \p AST, all do.
  void release(clang::ASTContext *AST);

  clang::DiagnosticsEngine *Engine = nullptr;
  Preprocessing *Preprocessed = nullptr;
  std::vector<ParseError> Held;
  bool IsHolding = false, HoldsNotes = false, HasRecovered = false;
};

} // namespace gsohc

#endif
