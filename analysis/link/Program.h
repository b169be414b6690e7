//===- Program.h - The units, linked ----------------------------*- C++ -*-===//
///
/// \file
/// Resolves the names that units use for each other's functions and globals,
/// and finds the roots: the functions that run without a caller in sight.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_PROGRAM_H
#define GSOHC_ANALYSIS_LINK_PROGRAM_H

#include "analysis/link/ClassHierarchy.h"
#include "analysis/link/InactiveLinks.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace gsohc {

/// The text that one run of the analysis fixes.
enum class View {
  WholeProgram,
  /// All includers and instantiations, but unseen code calls what is exported.
  Library,
  /// All the text, as if whatever has a caller in sight had no other.
  InSight,
  /// The main files, of which unseen code may call whatever is exported.
  MainFiles,
  /// The headers, judged so that every includer comes to the same result.
  Headers
};

/// What to make of the things that only a fix has to allow for: where a fault
/// is reported, and what unseen callers do around a function.
enum class Doubts { Refuse, Ignore };

struct LinkedGlobal {
  MemoryKind Memory = MemoryKind::Pageable;
  bool IsDefined = false;
  bool IsPlainConstant = false;
  bool IsDeviceConstant = false;
  bool IsPerThread = false;
  /// Whether code other than `main` and what it calls may use it.
  bool IsShared = false;
  /// Whether a destructor or another exit handler may use it.
  bool IsUsedAtExit = false;
};

class Program {
public:
  Program(llvm::ArrayRef<Unit> Units, View Seen,
          Doubts Policy = Doubts::Refuse);

  View view() const { return Seen; }
  bool ignoresDoubts() const { return Policy == Doubts::Ignore; }
  /// Whether unseen callers are taken to keep their objects in ordinary host
  /// memory, and not to count on a wait in the middle of a function.
  bool trustsCallers() const {
    return Seen == View::Library || ignoresDoubts();
  }
  const Settings &options() const { return Options; }
  /// Whether an exit handler may read a clock or run unseen code.
  bool isExitObserved() const { return IsExitObserved; }
  /// Whether an exception may be caught, which runs destructors on the way.
  bool mayUnwind() const { return MayUnwind; }
  /// Whether it makes managed memory, or gives host memory a second address.
  bool sharesMemory() const { return SharesMemory; }
  /// Whether its own `operator new` may hand out memory of the runtime's.
  bool hasCudaHeap() const { return HasCudaHeap; }
  /// Whether it may use more than the legacy default stream.
  bool mixesStreams() const { return MixesStreams; }
  /// Whether it may have a stream that the default one does not order.
  bool hasFreeStreams() const { return HasFreeStreams; }
  /// Whether it gives any library's handle a stream.
  bool bindsStreams() const { return BindsStreams; }
  /// The same for the handles that are numbers, as cuFFT's plans are.
  bool bindsPlans() const { return BindsPlans; }
  const std::deque<Definition> &definitions() const { return Definitions; }

  /// The definitions of which \p Call runs one; none if they are out of sight.
  llvm::ArrayRef<Definition *> callees(const Definition &Caller,
                                       const Operation &Call) const;
  /// The same for a function that a unit names.
  llvm::ArrayRef<Definition *> definitionsOf(UnitId Owner, SymbolId Id) const;
  /// The same for a function, or for all the entries of a table.
  llvm::SmallVector<Definition *> referencedBy(SymbolRef Address) const;
  const ClassHierarchy &hierarchy() const { return Hierarchy; }
  const InactiveLinks &inactiveLinks() const { return Inactive; }
  /// The initializers that run before \p Main.
  std::vector<Definition *> initializers(const Definition &Main) const;
  /// Every unit's symbol for the function with these definitions.
  std::vector<std::pair<const Unit *, const Symbol *>>
  declarations(llvm::ArrayRef<const Definition *> Defined) const;
  /// What the kernel and everything that it calls may do.
  DeviceTrait traits(UnitId Owner, SymbolId Kernel) const;
  /// Whether the kernel's definition has another default stream than the unit
  /// that names it. The code that launches it is compiled with the definition.
  bool hasOtherStreamMode(SymbolRef Kernel) const;
  /// What another unit's definition of the kernel does with a parameter.
  KernelUse useOf(SymbolRef Kernel, uint32_t Parameter) const;

  uint32_t globalIndex(UnitId Owner, GlobalId Id) const {
    return GlobalIndices[Owner][Id];
  }
  /// What a value of kind Global or Function names.
  uint32_t globalOf(const Definition &User, const Value &V) const {
    return User.IsSummary ? V.Immediate
                          : globalIndex(User.UnitIndex, V.Immediate);
  }
  static SymbolRef symbolOf(const Definition &User, const Value &V) {
    return User.IsSummary ? SymbolRef(V.Immediate >> 32, V.Immediate)
                          : SymbolRef(User.UnitIndex, V.Immediate);
  }
  /// The Immediate by which a summary names the symbol.
  static int64_t encode(SymbolRef Named) {
    return int64_t(Named.first) << 32 | Named.second;
  }
  const LinkedGlobal &global(uint32_t Index) const { return Globals[Index]; }

private:
  void addUnit(UnitId Id);
  void addCalls();
  void markUsers(bool Definition::*Mark,
                 llvm::function_ref<bool(const Definition &)> Does);
  // Roots.cpp
  void findRoots();
  void findDeadCode();
  void findRegistrars();
  void findSharedGlobals();
  bool addExitHandler(UnitId Owner, SymbolId Handler);

  llvm::ArrayRef<Unit> Units;
  View Seen;
  Doubts Policy;
  InactiveLinks Inactive;
  Settings Options;
  bool IsExitObserved = false;
  bool MayUnwind = true;
  bool SharesMemory = false;
  bool HasCudaHeap = false;
  bool MixesStreams = false;
  bool HasFreeStreams = false;
  bool BindsStreams = false;
  bool BindsPlans = false;
  unsigned NumMains = 0;
  std::deque<Definition> Definitions;
  /// For each unit and symbol, the unit's own definition.
  std::vector<std::vector<Definition *>> OwnDefinitions;
  /// Two targets of one project may each define a name.
  llvm::StringMap<llvm::SmallVector<Definition *, 1>> Exports;
  llvm::StringMap<llvm::SmallVector<std::pair<UnitId, SymbolId>, 1>>
      DeviceExports;
  ClassHierarchy Hierarchy;
  std::vector<LinkedGlobal> Globals;
  std::vector<llvm::SmallVector<UnitId, 1>> GlobalDefiners;
  llvm::StringMap<uint32_t> GlobalsByName;
  /// For each global, the units without a `main` whose initializers use it.
  llvm::DenseMap<uint32_t, llvm::SmallVector<UnitId, 1>> Registrars;
  std::vector<std::vector<uint32_t>> GlobalIndices;
};

} // namespace gsohc

#endif
