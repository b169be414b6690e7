//===- PointsTo.h - What pointers point to ----------------------*- C++ -*-===//
///
/// \file
/// A points-to analysis of one graph: field- and context-sensitive, but
/// flow-insensitive. One object, Unknown, stands for all that unseen code can
/// reach, and so overlaps every object that has escaped.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_POINTSTO_H
#define GSOHC_ANALYSIS_LINK_POINTSTO_H

#include "analysis/link/InlinedCFG.h"
#include "analysis/link/Place.h"
#include "llvm/ADT/DenseMap.h"

namespace gsohc {

struct Object {
  MemoryKind Kind = MemoryKind::Pageable;
  bool IsEscaped = false;
  bool IsPerThread = false;
  /// For a variable: where it belongs.
  InstanceId In = NoId;
  VariableId Variable = NoId;
  /// For an allocation or a handle: the node that creates it.
  NodeId Creator = NoId;
  /// For a function: its definitions, and what it does when it is launched.
  llvm::ArrayRef<Definition *> Definitions;
  std::optional<DeviceTrait> Traits;
  /// Everything that is ever stored in it.
  llvm::SmallVector<std::pair<Range, Contents>, 0> Cells;
};

class PointsTo {
public:
  static constexpr ObjectId Unknown = 0;
  /// Literals, the program's arguments, and storage of the C library.
  static constexpr ObjectId Static = 1;
  /// All variables in device memory, which kernels reach without an argument.
  static constexpr ObjectId DeviceGlobals = 2;

  /// The number of cells from which an object's fields are not told apart.
  static constexpr size_t CellLimit = 256;

  PointsTo(const Program &Linked, const InlinedCFG &Graph);

  const Object &operator[](ObjectId Id) const { return Objects[Id]; }
  size_t size() const { return Objects.size(); }
  ObjectId variable(InstanceId In, VariableId Id) const {
    return FirstVariables[In] + Id;
  }

  ObjectId created(NodeId At) const { return Allocations.at(At); }

  Contents evaluate(InstanceId In, ValueId Id) const;
  /// The value of the node's operand with that role; empty if it has none.
  Contents evaluate(NodeId At, Role Use) const;
  /// The bytes that an operand affects.
  llvm::SmallVector<Range, 2> ranges(NodeId At, const Operand &O) const;
  /// The bytes that the work queued at a node affects through an operand.
  llvm::SmallVector<Range, 2> deviceRanges(NodeId At, const Operand &O) const;
  /// The same for what a kernel reaches without an argument.
  llvm::SmallVector<Range, 2> implicitRanges(NodeId At) const;
  /// Adds the objects that the pointers in \p Ranges lead to.
  void addReachable(llvm::SmallVectorImpl<Range> &Ranges) const;
  /// What the program's exit handlers may use.
  llvm::ArrayRef<Range> usedAtExit() const { return UsedAtExit; }
  /// What the device code that a node queues may do.
  DeviceTrait traits(NodeId At) const;

private:
  void addObjects();
  void addGlobal(uint32_t Index);
  void bindRoot();
  void apply(NodeId At);
  void applyCall(NodeId At);
  void applyDeviceWrites(NodeId At);

  Contents load(const Contents &Address, int64_t Size, bool AsPointer) const;
  void store(const Range &To, const Contents &Stored);
  void copy(const Range &To, const Range &From);
  void escape(const Contents &Pointers);

  const Program &Linked;
  const InlinedCFG &Graph;
  std::vector<Object> Objects;
  std::vector<ObjectId> FirstVariables;
  llvm::DenseMap<NodeId, ObjectId> Allocations;
  llvm::DenseMap<uint32_t, ObjectId> Globals;
  llvm::DenseMap<std::pair<UnitId, SymbolId>, ObjectId> Functions;
  llvm::SmallVector<Range, 0> UsedAtExit;
  bool Changed = false;
};

/// The kinds of memory that \p Ranges may lie in.
MemoryKind kindOf(const PointsTo &Memory, llvm::ArrayRef<Range> Ranges);

} // namespace gsohc

#endif
