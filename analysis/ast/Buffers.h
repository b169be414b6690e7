//===- Buffers.h - The arrays that host code names --------------*- C++ -*-===//
///
/// \file
/// A buffer is known by the variable and the fields that lead to it. All rows
/// of a pointer-to-pointer array are one buffer. Two that are named apart are
/// taken to be apart, which is good enough for advice, but not for a fix.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_AST_BUFFERS_H
#define GSOHC_ANALYSIS_AST_BUFFERS_H

#include "analysis/ast/UserCode.h"

namespace gsohc {

struct Buffer {
  /// Empty for `this`, and for what has no name.
  llvm::SmallVector<const clang::ValueDecl *, 2> Path;

  explicit operator bool() const { return !Path.empty(); }
  bool operator==(const Buffer &) const = default;
  std::string name() const;
};

/// An expression that points into a buffer, or is a part of one.
struct BufferUse {
  Buffer Whole;
  /// One list for each dimension, of the terms that make up the subscript.
  /// A null term is one that is not understood.
  llvm::SmallVector<llvm::SmallVector<const clang::Expr *, 1>, 2> Subscripts;
  /// Whether the last subscript is an offset, to which more may be added.
  bool IsOpen = false;
};

/// Names buffers in terms of the outermost function, while calls are followed.
class BufferNames {
public:
  explicit BufferNames(const UserCode &Code) : Code(Code) {}

  BufferUse resolve(const clang::Expr *E) const;
  /// Runs \p Visit with the parameters of \p Callee bound to the operands of
  /// \p Call. Returns false instead if the calls are nested too deeply.
  bool follow(const clang::Expr &Call, const clang::FunctionDecl &Callee,
              llvm::function_ref<void()> Visit);

private:
  BufferUse resolveVariable(const clang::VarDecl &Variable) const;
  BufferUse resolveCall(const clang::CallExpr &Call) const;

  const UserCode &Code;
  llvm::DenseMap<const clang::VarDecl *, BufferUse> Parameters;
  mutable llvm::DenseMap<const clang::VarDecl *, bool> IsAlias;
  BufferUse This;
  llvm::SmallVector<const clang::FunctionDecl *> Stack;
};

/// Whether the call only gives access to an object: `size`, `data`, `[]`.
bool isAccessor(const UserCode &Code, const clang::Expr &Call);
/// Whether the call is to a library's function of numbers alone.
bool isArithmetic(const UserCode &Code, const clang::Expr &Call);

} // namespace gsohc

#endif
