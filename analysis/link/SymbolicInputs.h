//===- SymbolicInputs.h - What a callee is given ----------------*- C++ -*-===//
///
/// \file
/// To sum a function up for all its callers, each value that it loads from
/// their memory is a symbol: an object that stands for whatever was there. So
/// is a value from its own memory, once callers can reach that: two of their
/// pointers may be equal, which lets the function store there unawares.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_SYMBOLICINPUTS_H
#define GSOHC_ANALYSIS_LINK_SYMBOLICINPUTS_H

#include "analysis/link/Place.h"
#include <map>
#include <vector>

namespace gsohc {

class SymbolicInputs {
public:
  /// The objects that are set aside for them.
  static constexpr ObjectId First = 3, Limit = 512;

  struct Input {
    /// The cells that it is loaded from. The first is of an earlier object.
    llvm::SmallVector<Range, 1> Origins;
    /// The node that loaded it first.
    uint32_t Site = NoId;
    /// Whether it is ever taken as a pointer, and not as an integer.
    bool IsPointer = false;
  };

  ObjectId loadedFrom(const Range &Cell, uint32_t Site, bool AsPointer);
  bool isFull() const { return All.size() == Limit; }
  /// Null if the object is no input.
  const Input *find(ObjectId Id) const {
    return Id - First < All.size() ? &All[Id - First] : nullptr;
  }

private:
  ObjectId choose(const Range &Cell, uint32_t Site) const;

  std::vector<Input> All;
  std::map<std::tuple<ObjectId, int64_t, int64_t, int64_t, int64_t, int64_t>,
           ObjectId>
      ByCell;
};

} // namespace gsohc

#endif
