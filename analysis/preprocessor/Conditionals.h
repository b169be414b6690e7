//===- Conditionals.h - The `#if` groups of a file --------------*- C++ -*-===//
///
/// \file
/// Tells the groups that a build chooses from those that no flag can change,
/// such as `#if 0`, or `#ifdef __CUDA_ARCH__` on the host.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_PREPROCESSOR_CONDITIONALS_H
#define GSOHC_ANALYSIS_PREPROCESSOR_CONDITIONALS_H

#include "analysis/preprocessor/Words.h"

namespace gsohc {

/// Which builds compile a group, given that they get to its `#if`.
enum class Presence {
  Always,
  Never,
  /// Only the device side.
  OnDevice,
  /// It depends on the build's flags.
  Sometimes
};

/// The text from one directive of an `#if` to the next.
struct Group {
  /// The offsets of the two directives.
  uint32_t Begin = 0, End = 0;
  /// That of the `#if`, which all its groups share.
  uint32_t Chain = 0;
  Words Condition;
  Presence Present = Presence::Sometimes;
  /// Equal for two `#if`s of which every build takes the same way as this one,
  /// or neither. It is never zero.
  int64_t Setting = 0;
  /// Whether the other groups of the `#if` say the same for another vendor.
  bool IsMirrored = false;

  bool contains(uint32_t Offset) const {
    return Offset > Begin && Offset < End;
  }
};

/// The groups among \p Tokens, which are those of the file \p Name, in the
/// order in which they begin.
std::vector<Group> findGroups(llvm::StringRef Name,
                              llvm::ArrayRef<RawToken> Tokens);

} // namespace gsohc

#endif
