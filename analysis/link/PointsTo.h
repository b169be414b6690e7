//===- PointsTo.h - What pointers point to ----------------------*- C++ -*-===//
///
/// \file
/// A points-to analysis of one graph: field- and context-sensitive, but
/// flow-insensitive. One object, Unknown, stands for all that unseen code can
/// reach, and so overlaps every object that has escaped. In library code, a
/// branch on a constant goes one way only.
///
/// For a warning, that one object is split by access paths: each pointer of
/// unknown origin leads to an object of its own.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_POINTSTO_H
#define GSOHC_ANALYSIS_LINK_POINTSTO_H

#include "analysis/link/InlinedCFG.h"
#include "analysis/link/SymbolicInputs.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"

namespace gsohc {

struct Object {
  MemoryKind Kind = MemoryKind::Pageable;
  bool IsEscaped = false;
  bool IsPerThread = false;
  /// Whether it holds values of unknown origin, although it has not escaped.
  bool HoldsForeign = false;
  /// While a callee is summed up: whether its callers can reach the object.
  bool IsVisible = false;
  /// For a warning: whether it is the host's end of some copy.
  bool IsStaging = false;
  /// For a global: its index in the program.
  uint32_t Global = NoId;
  /// For a variable: where it belongs.
  InstanceId In = NoId;
  VariableId Variable = NoId;
  /// For an allocation or a handle: the node that creates it.
  NodeId Creator = NoId;
  /// For a function or a table of overrides: which it is, and what it does when
  /// it is launched.
  SymbolRef Symbol;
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
  /// Each has a window of offsets to itself, and the constants come last.
  static constexpr ObjectId DeviceGlobals = 2;

  /// The number of cells from which an object's fields are not told apart.
  static constexpr size_t CellLimit = 256;
  /// A pointer that may lead to more objects than this is as good as unknown,
  /// and they escape. So do the objects that one operand reaches.
  static constexpr size_t TargetLimit = 32, ReachLimit = 512;

  /// With \p Symbolic, the root's callers are not unknown but left to fill in:
  /// what it loads from their memory becomes one of those inputs.
  PointsTo(const Program &Linked, const InlinedCFG &Graph,
           SymbolicInputs *Symbolic = nullptr);

  /// Takes in the nodes that the graph has gained, and the \p Calls whose
  /// callees have changed.
  void update(llvm::ArrayRef<NodeId> Calls);

  /// Gives each object of an access path the kind that its uses suggest.
  void inferKinds();
  /// The kinds that Unknown may have where the device uses it.
  MemoryKind kindsOnDevice() const;
  /// The kinds that one end of a copy may have. Only a warning goes by the
  /// direction that the program states.
  MemoryKind kindsAtEnd(NodeId Copy, Role End) const;

  /// The nodes that may run.
  const llvm::BitVector &executable() const { return Executable; }
  const Object &operator[](ObjectId Id) const { return Objects[Id]; }
  size_t size() const { return Objects.size(); }
  ObjectId variable(InstanceId In, VariableId Id) const {
    return FirstVariables[In] + Id;
  }

  /// The index in the program of the global that \p V names.
  uint32_t globalOf(InstanceId In, const Value &V) const {
    return Linked.globalOf(*Graph.instance(In).Def, V);
  }
  ObjectId created(NodeId At) const { return Allocations.at(At); }

  Contents evaluate(InstanceId In, ValueId Id) const;
  /// The value of the node's operand with that role; empty if it has none.
  Contents evaluate(NodeId At, Role Use) const;
  Contents load(const Contents &Address, int64_t Size, bool AsPointer) const;
  /// The bytes that an operand affects.
  llvm::SmallVector<Range, 2> ranges(NodeId At, const Operand &O) const;
  /// The bytes that the work queued at a node affects through an operand.
  llvm::SmallVector<Range, 2> deviceRanges(NodeId At, const Operand &O) const;
  /// The same for what a kernel reaches without an argument.
  llvm::SmallVector<Range, 2> implicitRanges(NodeId At) const;
  /// The constant memory that it reads.
  llvm::SmallVector<Range, 1> constantRanges(NodeId At) const;
  /// Adds the objects that the pointers in \p Ranges lead to.
  void addReachable(llvm::SmallVectorImpl<Range> &Ranges) const;
  /// What the program's exit handlers may use.
  llvm::ArrayRef<Range> usedAtExit() const { return UsedAtExit; }
  /// What the device code that a node queues may do.
  DeviceTrait traits(NodeId At) const;
  /// What it does with an operand, wherever it is defined.
  KernelUse kernelUse(NodeId At, const Operand &O) const;
  /// The functions that unseen code, or unwinding, has been given a way to run.
  llvm::ArrayRef<const Definition *> exposed() const {
    return Exposed.getArrayRef();
  }

private:
  void addObjects();
  void addGlobal(uint32_t Index);
  void bindRoot();
  void solve();
  void propagate();
  /// Returns whether that lets functions escape, which the handlers may call.
  bool findUsedAtExit();
  void enter(InstanceId In);
  void execute(NodeId Id);
  void executeSuccessors(NodeId At);
  void apply(NodeId At);
  void applyCall(NodeId At);
  void applyDeviceWrites(NodeId At);

  void store(const Range &To, const Contents &Stored);
  void copy(const Range &To, const Range &From);
  void escape(const Contents &Pointers);
  void expose(const Definition &Callee);
  void storeForeign(const Range &To);
  void giveUpOnInputs();
  void makeVisible(const Contents &Pointers);
  /// Has the node that is being applied run again when the object changes.
  void dependOn(ObjectId Id) const;
  void notifyReaders(ObjectId Id);
  Place addressOfGlobal(uint32_t Index) const;

  // AccessPaths.cpp
  /// Whether a load from the object may begin or extend an access path.
  bool isSplit(ObjectId Id) const {
    return SplitsUnknown && Id != Unknown && !Objects[Id].Traits &&
           (Objects[Id].IsEscaped || Objects[Id].HoldsForeign);
  }
  /// Drops what a kernel can reach, and is not taken to use. The ranges from
  /// \p FirstIndirect on are reached through pointers in memory.
  void dropHostSide(llvm::SmallVectorImpl<Range> &Ranges,
                    size_t FirstIndirect) const;
  void findStagingBuffers();
  bool holdsAddress(const Range &Cell) const;
  /// Gives a cell of unknown contents something to point to.
  void extendPath(const Range &Cell, unsigned Copies = 0);
  ObjectId objectBehind(const Range &Cell);

  const Program &Linked;
  const InlinedCFG &Graph;
  std::vector<Object> Objects;
  std::vector<ObjectId> FirstVariables;
  llvm::DenseMap<NodeId, ObjectId> Allocations;
  llvm::DenseMap<uint32_t, ObjectId> Globals;
  llvm::DenseMap<SymbolRef, ObjectId> Functions;
  llvm::DenseSet<const Definition *> Entered;
  llvm::SmallVector<Range, 0> UsedAtExit;
  llvm::SetVector<const Definition *> Exposed;
  llvm::df_iterator_default_set<const Definition *> RunUnseen;
  llvm::DenseSet<uint32_t> ExposedGlobals;
  SymbolicInputs *const Symbolic;

  const bool SplitsUnknown;
  /// The last step of an access path: a node loads a pointer from a cell.
  struct PathStep {
    Place Cell;
    NodeId Load;
  };
  llvm::DenseMap<ObjectId, PathStep> Paths;
  /// For each object, the copies of unknown contents into it: to, and from.
  llvm::DenseMap<ObjectId, llvm::SmallVector<std::pair<Range, Place>, 1>>
      ForeignCopies;
  /// The cells that the current node has found no address in.
  mutable llvm::SmallVector<Range, 2> OpenEnds;

  bool HasGivenUp = false;
  NodeId Current = NoId;
  llvm::BitVector Executable, Stale;
  mutable std::vector<llvm::SmallDenseSet<NodeId, 2>> Readers;
  /// The cells that have been looked at.
  mutable uint64_t Effort = 0;
};

/// The kinds of memory that \p Ranges may lie in.
MemoryKind kindOf(const PointsTo &Memory, llvm::ArrayRef<Range> Ranges);

} // namespace gsohc

#endif
