//===- CheckReader.h - Whether a list of words is a check -------*- C++ -*-===//
///
/// \file
/// An error check tests a status, and does nothing more unless that shows a
/// failure. Then it prints a report, and may exit, throw or jump.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_BUILDS_CHECKREADER_H
#define GSOHC_ANALYSIS_LOWER_BUILDS_CHECKREADER_H

#include "analysis/lower/builds/InactiveEffects.h"

namespace gsohc {

struct CheckText {
  using Variables = llvm::SmallSetVector<const clang::VarDecl *, 2>;

  bool Waits = false;
  bool ReadsLastError = false;
  /// How the program may live on after a failure, other than in place.
  bool Throws = false, Returns = false, GoesToLabel = false;
  /// Whether it leaves its function if there is no failure.
  bool ReturnsOnSuccess = false;
  /// The variables that hold the status.
  Variables Statuses;
  /// Those that it reads on failure, and those among them that are more than a
  /// part of the report, such as an exit status.
  Variables Read, Deciding;
  /// Its words, less what it prints. Two checks that agree in these and in the
  /// deciding variables end alike.
  Words Identity;
};

/// Fails if the text does more than a check does, or if its outcome rests on
/// something that is neither written there nor a variable.
std::optional<CheckText> readCheck(const UnitLowering &Owner,
                                   llvm::ArrayRef<llvm::StringRef> Text,
                                   VariableLookup Lookup);

} // namespace gsohc

#endif
