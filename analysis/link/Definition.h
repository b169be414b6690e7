//===- Definition.h - A function of the linked program ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LINK_DEFINITION_H
#define GSOHC_ANALYSIS_LINK_DEFINITION_H

#include "analysis/facts/Facts.h"

namespace gsohc {

using UnitId = uint32_t;
using SymbolRef = std::pair<UnitId, SymbolId>;

struct Definition {
  UnitId UnitIndex;
  const Unit &Owner;
  const Symbol &Name;
  const Function &Code;
  /// Whether it runs without a caller in sight.
  bool IsRoot = false;
  /// Whether a pointer, an object's class or unwinding may lead to it. It is a
  /// root if that happens out of sight.
  bool IsCalledIndirectly = false;
  /// Whether other builds may link another unit's function in its place.
  bool HasRival = false;
  /// Whether the whole program is known, and never runs it.
  bool IsDead = false;
  /// Whether it, or something that it leads to, gives the device work or waits.
  bool UsesDevice = false;
  /// The same for any call of the runtime.
  bool UsesRuntime = false;
  /// Whether Code only sums up what the function does to its callers.
  bool IsSummary = false;
  /// An entry for each direct call, in the order of the code.
  llvm::SmallVector<Definition *, 0> Callees;
  /// What it makes reachable indirectly: the functions and overrides whose
  /// addresses it takes, and the destructors of its objects.
  llvm::SmallVector<Definition *, 0> Referenced;
  /// The call graph: both of those, and the overrides that it may call.
  llvm::SmallVector<Definition *, 0> Uses, Users;

  bool isMain() const { return Name.LinkName == "main"; }
  bool isDestructor() const { return Name.Name.starts_with('~'); }
  bool hasOnlyDirectCallers() const { return !IsRoot && !IsCalledIndirectly; }
  bool isInHeader() const {
    return Code.Where.File != Unit::MainFile || Owner.IsHeader;
  }
  const SourceFile &file() const { return Owner.Files[Code.Where.File]; }
};

} // namespace gsohc

#endif
