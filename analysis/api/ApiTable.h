//===- ApiTable.h - What library functions do -------------------*- C++ -*-===//
///
/// \file
/// Library calls are described by rows of text, so that users can add their
/// own. docs/options.md gives the format.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_API_APITABLE_H
#define GSOHC_ANALYSIS_API_APITABLE_H

#include "analysis/facts/Operation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

/// One thing that a call does with an argument.
struct ArgumentUse {
  enum Form : uint8_t {
    Plain,
    /// Whatever the argument's type allows.
    ByType,
    Ignored,
    /// A library's context, which holds a stream and a workspace.
    Context,
    /// Receives a new context, which starts out on the default stream.
    NewContext,
    /// An object of a library's that holds on to the call's Kept arguments.
    Descriptor,
    /// Receives a new one.
    NewDescriptor,
    Kept,
    /// Points to the stream and the attributes of a launch.
    LaunchConfiguration,
    /// This and the following are the arguments of the kernel ahead of them.
    KernelArgument,
    /// An array of pointers to the arguments of a kernel.
    KernelArguments,
    /// A function that is called with pointers into the other arguments.
    Callback,
    /// A node that gets linked to the call's other nodes.
    Node
  };

  Form Shape = Plain;
  Role Use = Role::Reads;
  /// The argument that gives the number of bytes.
  std::optional<unsigned> Size;
  /// The argument that gives the distance of the first byte.
  std::optional<unsigned> Offset;
  /// Whether just one element is affected.
  bool IsSingle = false;
  bool IsDeep = false;
  /// Whether the access may start anywhere in the object.
  bool IsAnywhere = false;
  /// Whether it applies to the pointers that are held where the argument
  /// points.
  bool IsHeld = false;
};

using ArgumentUses = llvm::SmallVector<ArgumentUse, 1>;

struct ApiResult {
  enum Origin : uint8_t {
    ByType,
    Created,
    /// Created, and written.
    Filled,
    /// Points into the object that Argument points to.
    Into,

    /// Is one of the pointers that Argument's object holds.
    Held,
    /// Points into what Argument's object points to.
    IntoHeld,
    /// Points to the library's own storage.
    Static,
    /// Is a number near Argument, and zero if that is.
    Rounded
  };

  Origin From = ByType;
  unsigned Argument = 0;
};

/// What a call means to the threads of a grid.
enum class GridRole : uint8_t {
  None,
  CooperativeLaunch,
  Fence,
  BlockBarrier,
  /// A barrier for the group that is its first argument.
  GroupBarrier,
  /// Atomic accesses to what the first argument points to.
  Load,
  Store,
  Add,
  Subtract,
  Modify,
  CompareExchange,
  /// Reads through a cache that does not see the running kernel's stores.
  CachedLoad
};

/// What a call does with `errno`.
enum class ErrnoUse : uint8_t {
  None,
  /// Sets it on failure, and else leaves it alone.
  Sets,
  /// Leaves it unspecified even on success.
  Clobbers,
  Reads
};

struct Api {
  OperationKind Kind = OperationKind::Compute;
  OperationFlag Flags = OperationFlag::None;
  MemoryKind Memory = MemoryKind::None;
  GridRole InGrid = GridRole::None;
  bool HasUnknownStream = false;
  /// Whether the host may do the work of a `library` call itself.
  bool MayRunOnHost = false;
  /// Whether its default stream is the legacy one, however the caller is built.
  bool IsPrebuilt = false;
  /// Whether it takes a format as `printf` or `vprintf` does.
  bool HasFormat = false;
  /// Whether it moves bytes, which may be pointers, to or from a file or text.
  bool Serializes = false;
  /// Whether it changes library storage that other code uses without a call.
  bool Configures = false;
  /// Whether it only tells how much memory another call needs.
  bool OnlySizes = false;
  ErrnoUse Errno = ErrnoUse::None;

  /// Names hidden state that it shares with other calls.
  std::string State;
  /// A call that lends gives memory of the program's to a part of a library.
  /// One that borrows from the same part may touch that memory.
  std::string Lends, Borrows;
  std::vector<ArgumentUses> Positional;
  llvm::StringMap<ArgumentUses> Named;
  /// For the pointers among the remaining arguments.
  ArgumentUses Remaining;
  ApiResult Result;
  bool IsFromUser = false;
};

class ApiTable {
public:
  /// The built-in rows, overridden by \p UserRows.
  static llvm::Expected<ApiTable> create(llvm::StringRef UserRows = "");

  /// Looks up a qualified name that has no template arguments. Built-in
  /// patterns apply only to what a library declares.
  const Api *find(llvm::StringRef Name, bool IsLibrary) const;
  /// The functions that lend memory to \p Part.
  llvm::ArrayRef<llvm::StringRef> lenders(llvm::StringRef Part) const;

private:
  struct Pattern {
    llvm::GlobPattern Glob;
    const Api *Row;
  };

  llvm::Error addRows(llvm::StringRef Text, bool IsFromUser);

  /// The patterns point into this text.
  std::deque<std::string> Texts;
  std::deque<Api> Rows;
  llvm::StringMap<const Api *> Exact;
  /// The first match counts.
  std::vector<Pattern> Patterns;
  llvm::StringMap<std::vector<llvm::StringRef>> Lenders;
};

extern const llvm::StringRef CudaApis, GpuLibraryApis, LibraryApis;

} // namespace gsohc

#endif
