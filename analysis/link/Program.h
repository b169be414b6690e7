//===- Program.h - The units, linked ----------------------------*- C++ -*-===//
///
/// \file
/// Resolves the names that units use for each other's functions and globals,
/// and finds the roots: the functions that run without a caller in sight.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_PROGRAM_H
#define GSOHC_ANALYSIS_LINK_PROGRAM_H

#include "analysis/facts/Facts.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace gsohc {

using UnitId = uint32_t;

/// The text that one run of the analysis fixes.
enum class View {
  WholeProgram,
  /// The main files, of which unseen code may call whatever is exported.
  MainFiles,
  /// The headers, judged so that every includer comes to the same result.
  Headers
};

/// What to make of the things that only a fix has to allow for: where a fault
/// is reported, and what unseen callers do around a function.
enum class Doubts { Refuse, Ignore };

struct Definition {
  UnitId UnitIndex;
  const Unit &Owner;
  const Symbol &Name;
  const Function &Code;
  bool IsRoot = false;
  /// Whether it, or something that it calls, gives the device work or waits.
  bool UsesDevice = false;
  /// The call graph: an entry for each direct call, in the order of the code.
  llvm::SmallVector<Definition *, 0> Callees, Callers;

  bool isMain() const { return Name.LinkName == "main"; }
  bool isDestructor() const { return Name.Name.starts_with('~'); }
  bool isInHeader() const {
    return Code.Where.File != Unit::MainFile || Owner.IsHeader;
  }
  const SourceFile &file() const { return Owner.Files[Code.Where.File]; }
};

struct LinkedGlobal {
  MemoryKind Memory = MemoryKind::Pageable;
  bool IsDefined = false;
  bool IsPlainConstant = false;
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
  const Settings &options() const { return Options; }
  /// Whether an exit handler may read a clock or run unseen code.
  bool isExitObserved() const { return IsExitObserved; }
  const std::deque<Definition> &definitions() const { return Definitions; }

  /// The definitions of which \p Call runs one; none if they are out of sight.
  llvm::ArrayRef<Definition *> callees(const Definition &Caller,
                                       const Operation &Call) const;
  /// The same for a function that a unit names.
  llvm::ArrayRef<Definition *> definitionsOf(UnitId Owner, SymbolId Id) const;
  /// The initializers that run before \p Main.
  std::vector<const Definition *> initializers(const Definition &Main) const;
  /// Every unit's symbol for the function with these definitions.
  std::vector<std::pair<const Unit *, const Symbol *>>
  declarations(llvm::ArrayRef<const Definition *> Defined) const;
  /// What the kernel and everything that it calls may do.
  DeviceTrait traits(UnitId Owner, SymbolId Kernel) const;

  uint32_t globalIndex(UnitId Owner, GlobalId Id) const {
    return GlobalIndices[Owner][Id];
  }
  const LinkedGlobal &global(uint32_t Index) const { return Globals[Index]; }

private:
  void addUnit(UnitId Id);
  void addCalls();
  void findDeviceUsers();
  void findRoots();
  void findSharedGlobals();
  bool addExitHandler(UnitId Owner, SymbolId Handler);

  llvm::ArrayRef<Unit> Units;
  View Seen;
  Doubts Policy;
  Settings Options;
  bool IsExitObserved = false;
  unsigned NumMains = 0;
  std::deque<Definition> Definitions;
  /// For each unit and symbol, the unit's own definition.
  std::vector<std::vector<Definition *>> OwnDefinitions;
  /// Two targets of one project may each define a name.
  llvm::StringMap<llvm::SmallVector<Definition *, 1>> Exports;
  llvm::StringMap<llvm::SmallVector<std::pair<UnitId, SymbolId>, 1>>
      DeviceExports;
  std::vector<LinkedGlobal> Globals;
  std::vector<llvm::SmallVector<UnitId, 1>> GlobalDefiners;
  llvm::StringMap<uint32_t> GlobalsByName;
  std::vector<std::vector<uint32_t>> GlobalIndices;
};

} // namespace gsohc

#endif
