//===- Operation.h - Values and the operations on them ----------*- C++ -*-===//
///
/// \file
/// What a function does. A Value is an expression without effects. An
/// Operation is a kind and a list of operands, and each operand's role says
/// what happens to it, so that a library call is described by data alone.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FACTS_OPERATION_H
#define GSOHC_ANALYSIS_FACTS_OPERATION_H

#include "analysis/facts/Operator.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>

namespace gsohc {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

using FileId = uint32_t;
using GlobalId = uint32_t;
using OperationId = uint32_t;
using StatementId = uint32_t;
using SymbolId = uint32_t;
using ValueId = uint32_t;
using VariableId = uint32_t;
constexpr uint32_t NoId = ~0U;

/// The ID that \p Ids has for \p Key, or else NoId.
template <typename Map>
uint32_t lookupId(const Map &Ids, const typename Map::key_type &Key) {
  const auto Found = Ids.find(Key);
  return Found == Ids.end() ? NoId : Found->second;
}
constexpr int64_t PointerSize = 8;

/// Whether two sets of flags have a member in common.
template <typename Flags> constexpr bool any(Flags Set, Flags Wanted) {
  return (Set & Wanted) != Flags();
}

/// The kinds that a piece of memory may have.
enum class MemoryKind : uint32_t {
  None = 0,
  Pageable = 1 << 0,
  Pinned = 1 << 1,
  Managed = 1 << 2,
  Device = 1 << 3,
  /// Device memory from a stream-ordered pool.
  Pool = 1 << 4,
  Any = (1 << 5) - 1,
  LLVM_MARK_AS_BITMASK_ENUM(Pool)
};

enum class ValueKind : uint32_t {
  Number,     ///< Data that is not known.
  Constant,   ///< Immediate.
  Foreign,    ///< A pointer to anything that unseen code can reach.
  Literal,    ///< The address of text or another constant.
  Variable,   ///< The address of local variable Immediate.
  Global,     ///< The address of global Immediate.
  Function,   ///< The address of symbol Immediate.
  Load,       ///< The pointer in the Immediate bytes at Left.
  LoadNumber, ///< The same for a type that is not a pointer.
  Offset,     ///< Left plus Immediate bytes.
  Index,      ///< Left plus Right times Immediate bytes.
  Array,      ///< Left, as the start of an array of Immediate bytes.
  Either,     ///< Left or Right.
  IsZero,     ///< Whether Left is zero.
  Sum,        ///< Left plus Right.
  Product,    ///< Left times Right.
  Distance,   ///< From address Right to Left, in units of Immediate bytes.
  Computed,   ///< The Operator Immediate, applied to Left and Right.
  /// Left in this build. In others it is Right, or if that is a constant, any
  /// number from there up. Equal Immediates other than zero are one setting.
  /// With zero and equal parts, it is one number, but counts other things.
  Configured,
  Last = Configured
};

struct Value {
  ValueKind Kind = ValueKind::Number;
  ValueId Left = NoId;
  ValueId Right = NoId;
  int64_t Immediate = 0;

  bool isBlurredCount() const {
    return Kind == ValueKind::Configured && Left == Right && Immediate == 0;
  }
};

enum class Role : uint32_t {
  Reads,        ///< The host reads what it points to.
  Writes,       ///< The host overwrites it with data.
  Updates,      ///< Both.
  DeviceReads,  ///< Queued work reads it.
  DeviceWrites, ///< Queued work reads and writes it.
  DeviceBits,   ///< An integer that queued work may use as an address.
  Scalar,       ///< Read at the call if pageable, else by queued work.
  Target,       ///< Receives the Source bytes, or the Stored value.
  Source,
  Stored,
  Created,  ///< Receives the address of a new object.
  Released, ///< Its lifetime ends.
  Captured, ///< Unseen code may keep it.
  Result,   ///< The place for the call's result.
  Argument,
  Callee,
  Stream,
  Event,
  Context, ///< A library's handle or plan. With Stored, it gets that stream.
  Extent,  ///< Points to the dimensions of a launch's grid, or of its blocks.
  Tested,  ///< The condition, exit status, flags or direction.
  Last = Tested
};

/// An operand's role says what a kernel may do. This says what its text shows,
/// which is what a warning needs.
enum class KernelUse : uint8_t {
  /// Nothing is known to set it apart from its role.
  Plain,
  /// Every write is atomic.
  Atomic,
  /// It reads pointers there, and may write through them.
  Table,
  /// It writes neither there nor through pointers there.
  ReadOnly,
  /// It is the library's own, and the program cannot race on it.
  Internal,
  Last = Internal
};

struct Operand {
  Role Use = Role::Reads;
  ValueId Value = NoId;
  /// The number of bytes affected; if absent, the rest of the object.
  ValueId Size = NoId;
  /// Whether the role extends to all memory that is reachable from there.
  bool IsDeep = false;
  KernelUse InKernel = KernelUse::Plain;
  /// For a kernel that another unit defines: which parameter this is, or NoId.
  uint32_t Parameter = NoId;
};

enum class OperationKind : uint32_t {
  // The host.
  Compute,  ///< Nothing but what the operands say.
  Allocate, ///< Immediate is the MemoryKind.
  Call,
  Branch, ///< Goes to one of Targets; to the first if Tested is not zero.
  Jump, ///< Marks a jump: to the end of statement Immediate, or if NoId, afar.
  Return,
  Throw,   ///< Immediate tells the types of exceptions apart.
  Exit,    ///< Immediate tells apart the hooks that run first.
  Output,  ///< Console and file traffic.
  Clock,   ///< Reads a clock, or is the edge of a profiler range.
  Signal,  ///< Other threads may notice it. Immediate tells the kinds apart.
  Unknown, ///< May do anything.
  // The CUDA runtime and its libraries.
  Runtime,      ///< Neither queues work nor waits.
  Launch,       ///< A block of up to Immediate threads is accepted.
  Library,      ///< Queues work that shares hidden state.
  HostFunction, ///< Queues host code.
  Copy,
  Fill,
  Free,
  Register,
  CreateStream,
  CreateEvent,
  RecordEvent,
  WaitEvent,
  ElapsedTime,
  DeviceSync,
  StreamSync,
  EventSync,
  SetDevice,
  ResetDevice,
  LastError,
  Last = LastError
};

/// Whether it is a call of the CUDA runtime or of one of its libraries.
constexpr bool isCudaCall(OperationKind Kind) {
  return Kind >= OperationKind::Runtime;
}

/// Whether it only computes, allocates or passes control on within its thread.
constexpr bool isPlainCode(OperationKind Kind) {
  return Kind <= OperationKind::Return;
}

/// Whether it is host code whose operands tell all the memory that it uses.
constexpr bool isKnownHostCode(OperationKind Kind) {
  return !isCudaCall(Kind) && Kind != OperationKind::Signal &&
         Kind != OperationKind::Unknown;
}

/// Whether waiting for the device is all that it does.
constexpr bool isSync(OperationKind Kind) {
  return Kind == OperationKind::DeviceSync ||
         Kind == OperationKind::StreamSync || Kind == OperationKind::EventSync;
}

enum class OperationFlag : uint32_t {
  None = 0,
  /// Returns without waiting for the work that it queues.
  Async = 1 << 0,
  /// Stream 0 means the per-thread default stream.
  PerThread = 1 << 1,
  /// It may be left out, so nothing may rely on it.
  Conditional = 1 << 2,
  /// The result is a status, which is zero on success.
  ReturnsStatus = 1 << 3,
  MayThrow = 1 << 4,
  /// It throws only when memory runs out.
  OnExhaustion = 1 << 5,
  ClearsLastError = 1 << 6,
  /// It runs on several host threads at once.
  Parallel = 1 << 7,
  /// It may block, although nothing may rely on that.
  MayBlock = 1 << 8,
  /// It uses the default stream because the text gives no other. For a Call,
  /// the callee or an overload of it could have been given one.
  OmitsStream = 1 << 9,
  /// The clock is one that a program times its work with.
  ReadsTime = 1 << 10,
  /// From here on, its stream records a graph instead of running.
  BeginsCapture = 1 << 11,
  /// It changes how the device's caches are set up.
  Reconfigures = 1 << 12,
  /// It stands for text that this build leaves out.
  Inactive = 1 << 13,
  /// The clock is the same for all threads. If the call has a Tested operand,
  /// that is a POSIX clock's number, and decides.
  ReadsWallTime = 1 << 14,
  /// It is a move assignment, or destroys what was moved from. It seems to free
  /// the memory that changes owners, since a pointer keeps all its targets.
  MovesOwnership = 1 << 15,
  /// Other builds may leave it out, so nothing may rely on it either.
  Configured = 1 << 16,
  /// It is another build's check of the status that it tests. Immediate tells
  /// such checks apart, and MayThrow says that the program may live on.
  ChecksStatus = 1 << 17,
  /// The output is text for somebody to read, as in the report of an error.
  /// Immediate tells apart the standard streams that the call names.
  Prints = 1 << 18,
  /// The program ends without running its exit handlers. With Inactive, it may
  /// do so in another build.
  Abrupt = 1 << 19,
  /// The clock is only a mark for a profiler.
  Annotates = 1 << 20,
  /// The callee promises not to throw.
  NeverThrows = 1 << 21,
  /// Its stream runs again, and what it has recorded becomes a graph.
  EndsCapture = 1 << 22,
  /// It queues the graph that is its Callee.
  ReplaysGraph = 1 << 23,
  /// It asks whether its stream is being captured. Without a stream, it changes
  /// which calls the thread may make during a capture.
  KnowsCapture = 1 << 24,
  /// A capture does not allow it, although others of its kind are allowed.
  BreaksCapture = 1 << 25,
  /// It asks whether its stream or event is done.
  Queries = 1 << 26,
  /// The text gives the callee a stream, or an object that stands for one.
  NamesStream = 1 << 27,
  /// Its function has been given such an object, or has fetched a stream.
  HasStreamAtHand = 1 << 28,
  /// The compiler may take it that the program never gets to this exit.
  Undefined = 1 << 29,
  /// The status is a code of its library's, and not of the runtime's.
  HasOwnCodes = 1 << 30,
  LLVM_MARK_AS_BITMASK_ENUM(HasOwnCodes)
};

struct Operation {
  OperationKind Kind = OperationKind::Compute;
  OperationFlag Flags = OperationFlag::None;
  llvm::SmallVector<Operand, 2> Operands;
  /// The successors of a Branch. Other operations go on to the next one.
  llvm::SmallVector<OperationId, 0> Targets;
  int64_t Immediate = 0;
  /// The innermost statement that it belongs to, if the text is the user's.
  StatementId Statement = NoId;
  /// The operation that starts the handlers of the innermost `try`.
  OperationId Handler = NoId;
  /// Where it is written in the function's file.
  uint32_t Offset = 0;
  /// An estimate of how often it runs for each call of its function.
  uint32_t Weight = 1;

  bool has(OperationFlag Flag) const { return any(Flags, Flag); }

  /// Whether it is one of the calls that a fix may move or delete.
  bool blocks() const {
    return isSync(Kind) ||
           ((Kind == OperationKind::Copy || Kind == OperationKind::Free) &&
            !has(OperationFlag::Async));
  }

  /// Whether it is a branch that the build decides. This build goes to the
  /// first target, and Immediate names the setting.
  bool selectsBuild() const {
    return Kind == OperationKind::Branch && has(OperationFlag::Inactive) &&
           Targets.size() > 1;
  }
  /// Whether it creates a library's context, or gives that another stream.
  bool bindsStream() const { return find(Role::Context) && find(Role::Stored); }
  bool copies() const { return Kind == OperationKind::Copy; }
  /// Whether it is the runtime that allocates, and outside of any stream.
  bool allocatesForDevice() const {
    return Kind == OperationKind::Allocate &&
           has(OperationFlag::ReturnsStatus) && !has(OperationFlag::Async);
  }
  /// Whether it frees memory, and in practice waits for the device first.
  bool freesAndWaits() const {
    return Kind == OperationKind::Free
               ? blocks()
               : Kind == OperationKind::Runtime &&
                     has(OperationFlag::MayBlock) && find(Role::Released);
  }

  /// Null unless it is a Call with that many arguments.
  const Operand *argument(size_t Index) const {
    for (const Operand &O : Operands)
      if (O.Use == Role::Argument && Index-- == 0)
        return &O;
    return nullptr;
  }
  const Operand *find(Role Use) const {
    const auto *It = llvm::find_if(
        Operands, [Use](const Operand &O) { return O.Use == Use; });
    return It == Operands.end() ? nullptr : It;
  }
};

} // namespace gsohc

#endif
