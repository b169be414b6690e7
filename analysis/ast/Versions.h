//===- Versions.h - What differs between LLVM 19 and 22 ---------*- C++ -*-===//
///
/// \file
/// The only file that asks for LLVM's version. Where both versions have a way
/// to say something, the code uses that, and needs nothing from here.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_AST_VERSIONS_H
#define GSOHC_ANALYSIS_AST_VERSIONS_H

#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Options/Options.h"

namespace gsohc {

namespace options = clang::options;
using clang::getDriverOptTable;

using AstVisitor = clang::ConstDynamicRecursiveASTVisitor;

inline std::string assemblyOf(const clang::GCCAsmStmt &S) {
  return S.getAsmString();
}

/// Those of the allocation function, ahead of the placement arguments.
inline unsigned countImplicitArguments(const clang::CXXNewExpr &E) {
  return E.getNumImplicitArgs();
}

/// The node of \p T that refers to its declaration, if it has one.
inline const clang::Type *namedType(clang::QualType T) {
  return T.getTypePtr();
}

/// Whether the type is known to be written with a qualifier.
inline bool hasQualifier(clang::TypeLoc Written) {
  return static_cast<bool>(Written.getPrefix());
}

/// As DiagnosticsEngine and TextDiagnostic take them.
inline clang::DiagnosticOptions &asArgument(clang::DiagnosticOptions &Options) {
  return Options;
}

} // namespace gsohc

#else

#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Driver/Options.h"

namespace gsohc {

namespace options = clang::driver::options;
using clang::driver::getDriverOptTable;

/// The part of ConstDynamicRecursiveASTVisitor that is in use here. It is a
/// template so that only the files with a visitor pay for compiling it.
template <typename Unused = void>
class DynamicVisitor
    : public clang::RecursiveASTVisitor<DynamicVisitor<Unused>> {
  using Base = clang::RecursiveASTVisitor<DynamicVisitor>;

public:
  virtual ~DynamicVisitor() = default;

  bool ShouldVisitTemplateInstantiations = false;
  bool ShouldVisitImplicitCode = false;
  bool shouldVisitTemplateInstantiations() const {
    return ShouldVisitTemplateInstantiations;
  }
  bool shouldVisitImplicitCode() const { return ShouldVisitImplicitCode; }

  virtual bool TraverseDecl(const clang::Decl *D) {
    return Base::TraverseDecl(const_cast<clang::Decl *>(D));
  }
  virtual bool TraverseStmt(const clang::Stmt *S) {
    return Base::TraverseStmt(const_cast<clang::Stmt *>(S));
  }
  virtual bool TraverseTypeLoc(clang::TypeLoc Written, bool = true) {
    return Base::TraverseTypeLoc(Written);
  }
  virtual bool
  TraverseTemplateArgumentLoc(const clang::TemplateArgumentLoc &Argument) {
    return Base::TraverseTemplateArgumentLoc(Argument);
  }

  virtual bool VisitStmt(const clang::Stmt *) { return true; }
  virtual bool VisitTypeLoc(clang::TypeLoc) { return true; }
#define STMT(Class, Parent)                                                    \
  virtual bool Visit##Class(const clang::Class *) { return true; }
#include "clang/AST/StmtNodes.inc"
#define DECL(Class, Parent)                                                    \
  virtual bool Visit##Class##Decl(const clang::Class##Decl *) { return true; }
#include "clang/AST/DeclNodes.inc"
};

using AstVisitor = DynamicVisitor<>;

inline std::string assemblyOf(const clang::GCCAsmStmt &S) {
  return S.getAsmString()->getString().str();
}

inline unsigned countImplicitArguments(const clang::CXXNewExpr &E) {
  return 1 + E.passAlignment();
}

inline const clang::Type *namedType(clang::QualType T) {
  const auto *Outer = llvm::dyn_cast<clang::ElaboratedType>(T.getTypePtr());
  return (Outer ? Outer->getNamedType() : T).getTypePtr();
}

/// The qualifier belongs to a node further out, which is not known here.
inline bool hasQualifier(clang::TypeLoc) { return false; }

/// A copy, which the receiver frees.
inline clang::DiagnosticOptions *asArgument(clang::DiagnosticOptions &Options) {
  return new clang::DiagnosticOptions(Options);
}

} // namespace gsohc

#endif

#endif
