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

namespace gsohc {

class InactiveLinks {
public:
  explicit InactiveLinks(llvm::ArrayRef<Unit> Units);

  /// The name by which inactive text would use a function or a variable.
  static llvm::StringRef keyOf(llvm::StringRef Name) { return Name.ltrim('~'); }

  bool isUsed(const Unit &Owner, llvm::StringRef Name) const;
  /// Whether another unit may define the same function.
  bool hasRival(const Unit &Owner, const Symbol &Defined) const;
  /// Whether a class of another unit may override the method.
  bool hasOverrider(const Unit &Owner, const Symbol &Method) const;

private:
  struct Mention {
    const Unit *In;
    llvm::StringRef Scope;
  };
  using Mentions = llvm::StringMap<llvm::SmallVector<Mention, 1>>;

  static bool anyElsewhere(const Mentions &All, const Unit &Owner,
                           llvm::StringRef Name,
                           llvm::function_ref<bool(llvm::StringRef)> Fits);

  Mentions Uses, Definitions;
};

} // namespace gsohc

#endif
