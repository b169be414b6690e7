//===- Home.h - Where a handle is kept between calls ------------*- C++ -*-===//
///
/// \file
/// One function creates a stream or a library's handle, and another root uses
/// it. The member or the global that holds it is what connects the two.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_HOME_H
#define GSOHC_ANALYSIS_FLOW_HOME_H

#include "analysis/facts/Facts.h"
#include "llvm/ADT/StringRef.h"

namespace gsohc {

struct Home {
  /// Stands for the class of an object that is not `this`.
  static constexpr llvm::StringRef AnyClass = "?";

  /// Empty for a global.
  llvm::StringRef Class;
  /// The offset of the member, or the index of the global in its unit.
  int64_t Position = 0;

  bool operator==(const Home &) const = default;
  /// The member or the global that an address is.
  static std::optional<Home> at(const Function &Code, ValueId Address);
};

/// The call by which \p Owner creates a stream in \p Kept, and its function.
/// They are null if there is none, or if another stream may be put there.
std::pair<const Function *, const Operation *>
findStreamCreator(const Unit &Owner, const Home &Kept);

} // namespace gsohc

#endif
