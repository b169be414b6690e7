//===- Facts.h - What the analysis knows about a source file ----*- C++ -*-===//
///
/// \file
/// The vocabulary that lowering reduces C++ and CUDA to. Facts depend on their
/// own translation unit alone and hold no pointers, so every later stage works
/// the same on facts from the compiler and on facts from disk.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FACTS_FACTS_H
#define GSOHC_ANALYSIS_FACTS_FACTS_H

#include "analysis/facts/Operation.h"
#include "analysis/facts/Statement.h"
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

/// A name that counts as used only if its address is taken, or if it is a
/// parameter pack, its size.
struct Discard {
  std::string Name;
  bool IsPack = false;
};

/// The host side of a function.
struct Function {
  /// Variable 0 points to the place for the result. The parameters follow it,
  /// in the order of a call's arguments; a record is passed by its address.
  static constexpr VariableId ResultVariable = 0;
  static constexpr VariableId FirstParameter = 1;
  /// The name of a variable that is no temporary, but that text cannot name.
  static constexpr const char *Unspellable = "?";

  Position Where;
  uint32_t NumParameters = 0;
  /// The name of each variable; temporaries have none.
  std::vector<std::string> Variables;
  /// A value refers to other values, but never in a cycle.
  std::vector<Value> Values;
  /// Execution starts at the first and ends at the last, which is a `Return`.
  std::vector<Operation> Operations;

  /// The rest describes the text, and is empty for library code.
  /// The statements in pre-order; the first is the body.
  std::vector<Statement> Statements;
  /// The names of the streams that it gets as parameters, or else as members.
  std::vector<std::string> Streams;
  /// What it uses and does not declare, and a compiler may call unused without
  /// it. A name that other functions can use too has its scope and `::`.
  std::vector<std::string> SoleUses;
  /// The names that are still unused if they are only cast to `void`.
  std::vector<Discard> Discards;
  /// The enclosing namespaces and classes.
  std::string Scope;
  /// The type of `this`, with its qualifiers; empty in a lambda.
  std::string ThisType;
  /// How many of the unit's files were entered before this definition.
  uint32_t FilesSeen = 0;
  bool IsTemplate = false;
  /// Whether other translation units can call this very definition.
  bool IsExported = false;
  /// Whether a CUDA call may be added to it. One that is `constexpr`, runs on
  /// the device too, or promises that its pointers do not alias, refuses.
  bool AcceptsCalls = false;
  /// Where its definition begins, if a compiler warns when nothing calls it.
  std::optional<uint32_t> WarnsIfUnused;
  /// nvcc ignores `[[maybe_unused]]` on a method.
  bool IsMethod = false;

  bool isUserCode() const { return !Statements.empty(); }
};

/// What the device side of a function does besides computing.
enum class DeviceTrait : uint32_t {
  None = 0,
  Prints = 1 << 0,
  /// Fails on purpose, by an assertion or a trap.
  Traps = 1 << 1,
  /// May spin on memory that somebody else sets.
  Polls = 1 << 2,
  UsesGlobals = 1 << 3,
  StoresPointers = 1 << 4,
  /// Reaches memory through integers, such as texture handles.
  ForgesPointers = 1 << 5,
  CastsAwayConst = 1 << 6,
  /// Its failure prints a message, which only a sync is sure to show.
  Asserts = 1 << 7,
  /// Uses a global that is managed, or that holds pointers.
  FollowsGlobals = 1 << 8,
  /// What code that is out of sight is taken to do.
  All = (1 << 9) - 1,
  ReadsClock = 1 << 9,
  LLVM_MARK_AS_BITMASK_ENUM(ReadsClock)
};

/// The device side of a function, with all that it calls in its own unit.
struct DeviceCode {
  DeviceTrait Traits = DeviceTrait::None;
  /// The callees whose definitions are in other units.
  std::vector<SymbolId> ExternalCallees;
  /// For a kernel that other units can launch: what it does with each pointer.
  std::vector<KernelUse> Parameters;
};

/// What a virtual call of Method runs.
struct Override {
  SymbolId Method = NoId;
  SymbolId Target = NoId;
};

/// A function that the unit defines or refers to, or a table of overrides. An
/// object of a polymorphic class begins with the address of its table.
struct Symbol {
  std::string Name;
  /// The linker's name for it; empty if it is private to the unit.
  std::string LinkName;
  std::optional<Function> Host;
  std::optional<DeviceCode> Device;
  /// Whether this unit may reach it from code that is not among the facts, such
  /// as a library's.
  bool HasUnseenCallers = false;
  /// Whether text that only other builds compile may call it.
  bool HasInactiveCallers = false;
  /// The parameter list of each declaration; empty if one cannot be extended.
  std::vector<ListEnd> Declarations;
  bool IsExtensible = false;
  /// Whether an added argument of a class type may lead to another function.
  bool HasDistantNamesake = false;
  bool IsLibrary = false;
  /// Whether no other unit can name it, or the class that it is a member of.
  bool IsConfined = false;
  /// Whether a definition that is out of sight may hand out objects of classes
  /// that derive from the program's.
  bool MayMakeObjects = false;
  std::vector<Override> Table;

  /// Whether it is the program's own definition of the global `operator new`.
  bool replacesNew() const {
    const char *const Names[] = {"_Znwm", "_Znam", "_ZnwmSt11align_val_t",
                                 "_ZnamSt11align_val_t"};
    return Host && !IsLibrary && llvm::is_contained(Names, LinkName);
  }
};

/// The method that \p Call dispatches by its first argument, or NoId.
inline SymbolId virtualMethodOf(const Operation &Call) {
  return Call.Kind == OperationKind::Call ? Call.Immediate - 1 : NoId;
}

/// A variable of static storage duration.
struct Global {
  std::string Name;
  std::string LinkName;
  MemoryKind Memory = MemoryKind::Pageable;
  bool IsDefined = false;
  /// Constant, and free of pointers.
  bool IsPlainConstant = false;
  /// Whether each thread may have its own.
  bool IsPerThread = false;
  /// The function that destroys it at exit, if that may run the user's code.
  SymbolId Destructor = NoId;
  /// Whether it is in constant memory, which no kernel writes.
  bool IsDeviceConstant = false;
  /// Whether another unit's definition is another variable, as it is on the
  /// device unless the code is relocatable.
  bool IsPerUnit = false;
};

struct SourceFile {
  /// Absolute, with symbolic links resolved.
  std::string Path;
  /// xxh3 of the contents.
  uint64_t Hash = 0;
  bool IsLibrary = false;
  /// Whether another build may not include it.
  bool IsConditional = false;
};

/// A function that inactive text defines.
struct InactiveDefinition {
  /// For an operator or a special member, that of its class.
  std::string Name;
  /// Its class or namespace, if the text shows one.
  std::string Scope;
  FileId File = 0;
};

/// What the inactive text of a unit means for linking and for new text. All
/// names are unqualified.
struct InactiveSymbols {
  /// The functions, classes and variables of other units that it may use.
  std::vector<std::string> Used;
  std::vector<InactiveDefinition> Defined;
  /// The runtime's names that it turns into macros, as a port to HIP does.
  std::vector<std::string> Renamed;
};

/// A name that may mean something else in another unit.
struct GlobalName {
  std::string Name;
  /// A hash of the user's directives for it, and of the functions so named.
  uint64_t Meaning = 0;
  /// Whether a header of the user's expands it.
  bool ShapesHeader = false;
};

/// The options that change what is planned.
struct Settings {
  bool KeepCheckedSyncs = false;
  bool ConcurrentManagedAccess = false;
  bool AssumesNoOtherBuilds = false;
  /// The Boolean options of single checks that are on, as CHECK.OPTION.
  std::vector<std::string> Switches;
};

/// The facts of one translation unit.
struct Unit {
  static constexpr FileId MainFile = 0;

  /// Every file that was read, in the order in which they were entered.
  std::vector<SourceFile> Files;
  std::vector<Symbol> Symbols;
  std::vector<Global> Globals;
  /// The function that initializes the globals.
  SymbolId Initializer = NoId;
  /// The functions that it has the program run at exit; NoId for one that is
  /// not known.
  std::vector<SymbolId> ExitHandlers;
  /// Whether the main file is one that others include.
  bool IsHeader = false;
  /// Whether stream 0 is the per-thread default stream.
  bool HasPerThreadStream = false;
  Settings Options;
  bool IsC = false;
  InactiveSymbols Inactive;
  /// The host functions that seem to use the device, and that Clang rejects.
  std::vector<Position> Unparsed;
  /// Sorted by name.
  std::vector<GlobalName> Names;

  const GlobalName *findName(const std::string &Name) const {
    const auto It = llvm::partition_point(
        Names, [&](const GlobalName &Other) { return Other.Name < Name; });
    return It != Names.end() && It->Name == Name ? &*It : nullptr;
  }
};

} // namespace gsohc

#endif
