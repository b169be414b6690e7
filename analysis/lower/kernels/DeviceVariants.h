//===- DeviceVariants.h - The device code of other builds -------*- C++ -*-===//
///
/// \file
/// Without changing a kernel's text, a build may choose the branch of an
/// `if constexpr` in it, an overload, a specialization or a class. The code
/// that it chooses is in the unit, only not where this build's AST leads.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_DEVICEVARIANTS_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_DEVICEVARIANTS_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

class DeviceVariants {
public:
  using Functions = llvm::SmallVector<const clang::FunctionDecl *, 2>;

  explicit DeviceVariants(const UnitLowering &Owner);

  /// The user's device functions and function templates of this name.
  Functions named(llvm::StringRef Name) const { return ByName.lookup(Name); }
  /// The constructors and destructors of all the user's classes.
  Functions lifetimeMembers() const { return named(""); }
  /// What other builds may run in place of a function, whoever calls it.
  Functions rivalsOf(const clang::FunctionDecl &Callee) const;
  /// The same for one call, whose arguments may select another overload.
  Functions rivalsOf(const clang::CallExpr &Call) const;
  /// The branches of `if constexpr` that an instantiation lacks, and that it
  /// may have in another build. Their macros are expanded.
  std::vector<Words> discardedIn(const clang::FunctionDecl &Defined) const;

private:
  void index(const clang::DeclContext &Scope);
  Functions namesakesOf(const clang::FunctionDecl &Callee) const;
  bool varies(clang::QualType T) const;
  bool hasVaryingTypeArguments(const clang::FunctionDecl &Defined) const;

  const UnitLowering &Owner;
  llvm::StringMap<Functions> ByName;
  /// What the aliases and macros that a build chooses stand for in this one. A
  /// deduced type shows no more than that.
  llvm::SmallPtrSet<const clang::Type *, 2> ChosenTypes;
};

/// Whether a macro or a constant that the build sets names the callee.
bool isCalleeChosen(const UnitLowering &Owner, const clang::CallExpr &Call);
/// Whether a parameter may point to what is not `const` in another build.
bool mayLoseConst(const UnitLowering &Owner,
                  const clang::DeclaratorDecl &Pointer);

} // namespace gsohc

#endif
