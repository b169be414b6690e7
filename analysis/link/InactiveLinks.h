//===- InactiveLinks.h - What inactive text does to other units -*- C++ -*-===//
///
/// \file
/// Inactive text has no linker's names, so its uses and definitions are matched
/// with those of other units by their plain names.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_INACTIVELINKS_H
#define GSOHC_ANALYSIS_LINK_INACTIVELINKS_H

#include "analysis/facts/Facts.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace gsohc {

class InactiveLinks {
public:
  explicit InactiveLinks(llvm::ArrayRef<Unit> Units);

  /// The name by which inactive text would use or define a function. For an
  /// operator or a destructor, that is its class.
  static llvm::StringRef keyOf(const Symbol &Named);

  bool isUsed(const Unit &Owner, llvm::StringRef Key) const;
  /// Whether another unit may define the same function.
  bool hasRival(const Unit &Owner, const Symbol &Defined) const;
  /// Whether a class of another unit may override the method.
  bool hasOverrider(const Unit &Owner, const Symbol &Method) const;

private:
  bool
  isDefinedElsewhere(const Unit &Owner, const Symbol &Named,
                     llvm::function_ref<bool(llvm::StringRef)> FitsScope) const;

  llvm::StringMap<llvm::SmallVector<const Unit *, 1>> Users;
  /// The path and the scope of each definition.
  llvm::StringMap<std::set<std::pair<llvm::StringRef, llvm::StringRef>>>
      Definitions;
};

} // namespace gsohc

#endif
