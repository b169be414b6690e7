//===- Types.h - Questions about types and declarations ---------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_AST_TYPES_H
#define GSOHC_ANALYSIS_AST_TYPES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gsohc {

/// In bytes; that of a pointer for a reference, and zero if it is not known.
int64_t sizeOf(const clang::ASTContext &AST, clang::QualType T);
int64_t offsetOf(const clang::FieldDecl &Field);
/// Of a direct, non-virtual base.
int64_t offsetOf(const clang::CXXRecordDecl &Derived,
                 const clang::CXXRecordDecl &Base);

/// Whether values of the type are handled by their address.
inline bool isAggregate(clang::QualType T) {
  return T->isRecordType() || T->isArrayType();
}
inline bool isAddress(clang::QualType T) {
  return T->isPointerType() || T->isReferenceType();
}
/// Whether an object of the type may have a pointer in it.
bool holdsPointers(clang::QualType T);
/// Whether \p Test holds for the type, or for a base, field or element of it.
bool anyPart(clang::QualType T, llvm::function_ref<bool(clang::QualType)> Test);
/// The class that the type has for a template argument and that derives from
/// it, or else the type itself.
clang::QualType mostDerived(clang::QualType T);
/// Whether it is a class that can be called.
bool isFunctor(clang::QualType T);
/// The record with this plain name that the type is, or derives from, if any.
const clang::CXXRecordDecl *findRecord(clang::QualType T, llvm::StringRef Name);
inline bool isRecordNamed(clang::QualType T, llvm::StringRef Name) {
  return findRecord(T, Name);
}

inline bool pointsTo(clang::QualType T, llvm::StringRef Record) {
  return isAddress(T) && isRecordNamed(T->getPointeeType(), Record);
}

inline bool isStream(clang::QualType T) { return pointsTo(T, "CUstream_st"); }

/// Whether it points to a `FILE` or to a C++ stream.
inline bool isFile(clang::QualType T) {
  return pointsTo(T, "ios_base") || pointsTo(T, "_IO_FILE");
}

/// Whether the expression is arithmetic on variables, fields and elements, and
/// so can be evaluated once more.
bool isPlainExpression(const clang::Stmt *S);

/// The name by which the API table knows a function.
std::string apiName(const clang::FunctionDecl &Callee);
/// The identifier that text uses to call it: its own, or else its class's.
llvm::StringRef plainName(const clang::FunctionDecl &Callee);
bool runsOnHost(const clang::FunctionDecl &Callee);
bool runsOnDevice(const clang::FunctionDecl &Callee);

} // namespace gsohc

#endif
