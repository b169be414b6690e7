//===- ClassHierarchy.h - What virtual calls run ----------------*- C++ -*-===//
///
/// \file
/// Links the units' tables of overrides. A call on an object that is in sight
/// runs the entry of that object's table. On any other object it runs the entry
/// of some table, provided that no unseen code can derive a class of its own.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_CLASSHIERARCHY_H
#define GSOHC_ANALYSIS_LINK_CLASSHIERARCHY_H

#include "analysis/link/Definition.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace gsohc {

class Program;

class ClassHierarchy {
public:
  using MethodId = uint32_t;
  /// An overrider's definitions; none if it is out of sight.
  using Overrider = llvm::ArrayRef<Definition *>;

  void link(const Program &Linked, llvm::ArrayRef<Unit> Units);

  /// The method that \p Call dispatches, or NoId.
  MethodId methodOf(const Definition &Caller, const Operation &Call) const {
    return lookupId(MethodIds, {Caller.UnitIndex, virtualMethodOf(Call)});
  }
  /// Empty unless the symbol is a table.
  llvm::ArrayRef<std::pair<MethodId, Overrider>> entries(SymbolRef Table) const;
  /// Fails if there may be an overrider that is out of sight.
  std::optional<llvm::ArrayRef<Definition *>> allOverriders(MethodId Id) const;

private:
  struct Method {
    llvm::SmallVector<Definition *, 2> Overriders;
    bool IsOpen = false;
  };

  std::vector<Method> Methods;
  llvm::DenseMap<SymbolRef, MethodId> MethodIds;
  llvm::DenseMap<SymbolRef, std::vector<std::pair<MethodId, Overrider>>> Tables;
};

} // namespace gsohc

#endif
