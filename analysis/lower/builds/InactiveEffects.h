//===- InactiveEffects.h - What a list of words may do ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_BUILDS_INACTIVEEFFECTS_H
#define GSOHC_ANALYSIS_LOWER_BUILDS_INACTIVEEFFECTS_H

#include "analysis/lower/UnitLowering.h"
#include "llvm/ADT/MapVector.h"

namespace gsohc {

/// What may happen to a variable and to all that it leads to. Each level
/// includes the ones before it.
enum class Exposure {
  Read,
  Written,
  /// The pointers in it may be kept.
  Leaked,
  /// Its own address may be kept, or it may get any pointer.
  Aliased
};

struct InactiveEffects {
  llvm::SmallMapVector<const clang::VarDecl *, Exposure, 4> Variables;
  /// For the names that could be members or captures, if there are any.
  std::optional<Exposure> Others;
  /// What it does apart from touching them.
  llvm::SmallSetVector<OperationKind, 2> Kinds;
  /// Whether it uses one of those names as a pointer, which other inactive text
  /// may have set.
  bool FollowsOthers = false;
  /// Whether it copies or fills what it names.
  bool UsesDefaultStream = false;
  bool MayAbort = false;
  /// How control may leave it: `return`, `break`, `continue`, or a label.
  llvm::SmallSetVector<llvm::StringRef, 2> Jumps;
  /// Whether the `switch` around it may jump into it.
  bool HasCase = false;
  /// The braces that it closes first, and those that it leaves open.
  unsigned Closes = 0, Opens = 0;

  /// Whether all that it does is to read numbers.
  bool isValue() const;
};

using VariableLookup =
    llvm::function_ref<llvm::SmallVector<const clang::VarDecl *, 1>(
        llvm::StringRef)>;

/// With \p IsMacroUse, the text is a macro's definitions and its arguments, so
/// that any statement of it may act on any variable.
InactiveEffects findInactiveEffects(const UnitLowering &Owner,
                                    llvm::ArrayRef<llvm::StringRef> Text,
                                    VariableLookup Lookup,
                                    bool IsMacroUse = false);

/// Whether a library gives its status as this type.
bool isStatus(const UnitLowering &Owner, clang::QualType T);

} // namespace gsohc

#endif
