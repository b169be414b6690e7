//===- Syntax.h - Questions about statements --------------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_AST_SYNTAX_H
#define GSOHC_ANALYSIS_AST_SYNTAX_H

#include "analysis/ast/Walk.h"
#include "clang/AST/ExprCXX.h"

namespace gsohc {

/// Null if \p T is no enumeration.
inline const clang::EnumDecl *enumOf(clang::QualType T) {
  return llvm::dyn_cast_if_present<clang::EnumDecl>(T->getAsTagDecl());
}

/// The function or constructor that \p S calls directly, if it is a call.
const clang::FunctionDecl *calleeOf(const clang::Stmt &S);

struct CallOperands {
  /// What a method is called on.
  const clang::Expr *Object = nullptr;
  /// One for each parameter.
  llvm::ArrayRef<const clang::Expr *> Arguments;
};
CallOperands operandsOf(const clang::Expr &Call);

bool isEnumNamed(clang::QualType T, llvm::StringRef Name);

/// \p E without parentheses, casts, temporaries and trivial copies.
const clang::Expr *bare(const clang::Expr *E);
/// The variable or field that \p E is the name of.
const clang::ValueDecl *namedBy(const clang::Expr *E);
bool mentions(const clang::Stmt *S, const clang::ValueDecl *Name);
/// What \p S assigns to, increments or decrements.
const clang::Expr *targetOf(const clang::Stmt &S);
/// The macro whose own text has the token, or nothing.
llvm::StringRef macroOf(clang::SourceLocation Token,
                        const clang::ASTContext &AST);
/// Whether the two are written alike.
bool isSame(const clang::Stmt *A, const clang::Stmt *B,
            const clang::ASTContext &AST);
std::optional<int64_t> constantOf(const clang::Expr *E,
                                  const clang::ASTContext &AST);
/// Also sees through the variables that are set once, and the fields of a
/// `dim3`.
std::optional<int64_t> knownValueOf(const clang::Expr *E,
                                    const clang::ASTContext &AST);
/// The product of the sizes of a `dim3`.
std::optional<int64_t> knownVolumeOf(const clang::Expr &Shape,
                                     const clang::ASTContext &AST);
/// Whether it is a local variable that keeps the value it starts with.
bool isSetOnce(const clang::VarDecl &Variable);
/// Whether the statement assigns to the variable before each use of it.
bool isSetBeforeUse(const clang::Stmt &Within, const clang::ValueDecl &Name);

/// The parts of any kind of loop. Body is null for another statement.
struct LoopParts {
  const clang::Stmt *Init = nullptr;
  const clang::Expr *Condition = nullptr;
  const clang::Expr *Step = nullptr;
  const clang::Stmt *Body = nullptr;
};
LoopParts partsOf(const clang::Stmt &S);

/// A loop that compares a variable with a bound, and steps that variable.
struct CountedLoop {
  const clang::ValueDecl *Counter = nullptr;
  const clang::Expr *Start = nullptr;
  const clang::Expr *Bound = nullptr;
  /// Whether each step multiplies or divides the counter.
  bool IsGeometric = false;
  /// What each step adds, if that is a constant.
  std::optional<int64_t> Stride;
  std::optional<int64_t> Trips;
};
std::optional<CountedLoop> countedLoop(const clang::Stmt &S,
                                       const clang::ASTContext &AST);

} // namespace gsohc

#endif
