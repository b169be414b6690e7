//===- KernelEvents.h - A kernel as a list of events ------------*- C++ -*-===//
///
/// \file
/// Flattens device code, through its helpers, into the accesses to global
/// memory, fences and barriers that one thread may perform, in program order.
/// A loop that holds a barrier appears twice, so that reuse shows.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_DEVICE_KERNELEVENTS_H
#define GSOHC_ANALYSIS_DEVICE_KERNELEVENTS_H

#include "analysis/ast/UserCode.h"
#include <memory>

namespace gsohc {

/// What a value may depend on. One without any is the same in all threads.
enum class Origin : uint8_t {
  None = 0,
  Thread = 1 << 0,
  Block = 1 << 1,
  GridSize = 1 << 2,
  Memory = 1 << 3,
  /// The result of an atomic update.
  Ticket = 1 << 4,
  /// It counts up or down.
  Counter = 1 << 5,
  /// It is set under a condition that may differ between threads.
  Divergence = 1 << 6,
  /// All that may differ within a block.
  Varying = Thread | Memory | Ticket | Divergence,
  LLVM_MARK_AS_BITMASK_ENUM(Divergence)
};

/// A number, or an address.
struct DeviceValue {
  Origin From = Origin::None;
  /// The variables that it is computed from.
  llvm::SmallVector<const clang::VarDecl *, 2> Sources;
  /// An address starts at this variable, and follows a path of fields,
  /// constant subscripts and `*`.
  const clang::VarDecl *Root = nullptr;
  std::string Path;
  /// Whether it has a subscript that is not constant.
  bool IsIndexed = false;
  bool IsGlobal = false;
  /// A hash of the text that gave an index its value, or of all the subscripts
  /// of an address; zero if there is none.
  size_t Spelling = 0;

  void dependOn(const DeviceValue &Other);
  bool isSameArray(const DeviceValue &Other) const {
    return Root && Root == Other.Root && Path == Other.Path;
  }
};

/// A statement, or a part of one that not every thread need run.
struct Region {
  enum Form : uint8_t { Function, Statement, Branch, Loop };

  Form Shape = Statement;
  const Region *Parent = nullptr;
  /// A Statement is one that stands directly in a block.
  const clang::Stmt *Code = nullptr;
  const clang::FunctionDecl *Owner = nullptr;
  const clang::Expr *Condition = nullptr;
  bool IsElse = false;
  /// What decides whether a thread runs it, or when a thread leaves it.
  Origin Control = Origin::None;
  /// Its events.
  size_t Begin = 0, End = 0;
  /// Where the body of a loop starts, if its test comes first.
  size_t Skipped = SIZE_MAX;

  bool isGuard() const { return Shape == Branch || Shape == Loop; }
  bool mayDiverge() const { return any(Control, Origin::Varying); }
};

/// \p Innermost and all regions around it.
llvm::SmallVector<const Region *> regionsAround(const Region *Innermost);

struct Event {
  enum Form : uint8_t {
    Read,
    Write,
    Add,
    Subtract,
    /// Any other atomic update.
    Modify,
    Fence,
    BlockBarrier,
    GridBarrier,
    /// Code that is not seen, and so may hold any fence or barrier.
    Opaque
  };

  Form Kind = Read;
  const Region *Within = nullptr;
  clang::SourceLocation Where;
  DeviceValue Address;
  /// What an update adds, or a write stores.
  Origin Operand = Origin::None;
  /// Whether it is atomic or volatile.
  bool IsStrong = false;
  /// The loop that does nothing but repeat this read until its value changes.
  const Region *Spin = nullptr;

  bool isAccess() const { return Kind <= Modify; }
  bool writes() const { return isAccess() && Kind != Read; }
};

struct KernelEvents {
  const clang::FunctionDecl *Root = nullptr;
  std::vector<Event> Events;
  std::vector<std::unique_ptr<Region>> Regions;
  std::vector<const clang::VarDecl *> SharedVariables;
  /// False if the code is too large or too deep to be followed to its end.
  bool IsComplete = true;
  /// Whether it has assembly, text for other builds, or calls of unseen code.
  bool HasUnseenCode = false;
  /// Whether it may read through a cache that misses the kernel's own stores.
  /// The root's own parameters do not count.
  bool MayReadStaleData = false;
};

KernelEvents traceDeviceCode(const UserCode &Code,
                             const clang::FunctionDecl &Root);

} // namespace gsohc

#endif
