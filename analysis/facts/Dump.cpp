//===- Dump.cpp - Facts as text, for developers ---------------------------===//

#include "analysis/facts/Dump.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace gsohc {

/// Values share their parts, so written out in full they may be huge.
static constexpr unsigned DepthLimit = 8;

static constexpr StringLiteral ValueNames[] = {
    "Number",  "Constant", "Foreign",  "Literal",    "Variable",
    "Global",  "Function", "Load",     "LoadNumber", "Offset",
    "Index",   "Array",    "Either",   "IsZero",     "Sum",
    "Product", "Distance", "Computed", "Configured"};
static_assert(std::size(ValueNames) == to_underlying(ValueKind::Last) + 1);

static constexpr StringLiteral OperatorNames[] = {
    "Opaque", "Scale",       "Subtract", "Divide",  "ShiftRight",
    "Less",   "LessOrEqual", "Equal",    "Unequal", "Other"};
static_assert(std::size(OperatorNames) == to_underlying(Operator::Other) + 1);

static constexpr StringLiteral RoleNames[] = {
    "Reads",      "Writes",   "Updates",  "DeviceReads", "DeviceWrites",
    "DeviceBits", "Scalar",   "Target",   "Source",      "Stored",
    "Created",    "Released", "Captured", "Result",      "Argument",
    "Callee",     "Stream",   "Event",    "Context",     "Extent",
    "Tested"};
static_assert(std::size(RoleNames) == to_underlying(Role::Last) + 1);

static constexpr StringLiteral OperationNames[] = {
    "Compute",      "Allocate",    "Call",        "Branch",    "Jump",
    "Return",       "Throw",       "Exit",        "Output",    "Clock",
    "Signal",       "Unknown",     "Runtime",     "Launch",    "Library",
    "HostFunction", "Copy",        "Fill",        "Free",      "Register",
    "CreateStream", "CreateEvent", "RecordEvent", "WaitEvent", "ElapsedTime",
    "DeviceSync",   "StreamSync",  "EventSync",   "SetDevice", "ResetDevice",
    "LastError"};
static_assert(std::size(OperationNames) ==
              to_underlying(OperationKind::Last) + 1);

static constexpr StringLiteral FlagNames[] = {
    "Async",           "PerThread",     "Conditional",     "ReturnsStatus",
    "MayThrow",        "OnExhaustion",  "ClearsLastError", "Parallel",
    "MayBlock",        "OmitsStream",   "ReadsTime",       "BeginsCapture",
    "Reconfigures",    "Inactive",      "ReadsWallTime",   "MovesOwnership",
    "Configured",      "ChecksStatus",  "Prints",          "Abrupt",
    "Annotates",       "NeverThrows",   "EndsCapture",     "ReplaysGraph",
    "KnowsCapture",    "BreaksCapture", "Queries",         "NamesStream",
    "HasStreamAtHand", "Undefined",     "HasOwnCodes"};
static_assert(std::size(FlagNames) == BitWidth<OperationFlag>);

static constexpr StringLiteral MemoryNames[] = {"Pageable", "Pinned", "Managed",
                                                "Device", "Pool"};
static_assert(std::size(MemoryNames) == BitWidth<MemoryKind>);

static constexpr StringLiteral TraitNames[] = {
    "Prints",         "Traps",          "Polls",          "UsesGlobals",
    "StoresPointers", "ForgesPointers", "CastsAwayConst", "Asserts",
    "FollowsGlobals", "ReadsClock"};
static_assert(std::size(TraitNames) == BitWidth<DeviceTrait>);

template <typename Flags>
static void dumpFlags(Flags Set, ArrayRef<StringLiteral> Names,
                      raw_ostream &Out) {
  for (auto [Bit, Name] : enumerate(Names))
    if (any(Set, static_cast<Flags>(1U << Bit)))
      Out << " [" << Name << ']';
}

static void dumpValue(const Unit &Facts, const Function &Code, ValueId Id,
                      raw_ostream &Out, unsigned Depth = 0) {
  if (Depth == DepthLimit) {
    Out << "...";
    return;
  }
  const Value &V = Code.Values[Id];
  switch (V.Kind) {
  case ValueKind::Constant:
    Out << V.Immediate;
    return;
  case ValueKind::Variable:
    Out << '%' << Code.Variables[V.Immediate] << '.' << V.Immediate;
    return;
  case ValueKind::Global:
    Out << '@' << Facts.Globals[V.Immediate].Name;
    return;
  case ValueKind::Function:
    Out << '@' << Facts.Symbols[V.Immediate].Name;
    return;
  default:
    break;
  }
  const bool IsNamedOperator = V.Kind == ValueKind::Computed &&
                               V.Immediate >= 0 &&
                               V.Immediate < to_underlying(Operator::Other);
  Out << (IsNamedOperator ? OperatorNames[V.Immediate]
                          : ValueNames[to_underlying(V.Kind)]);
  if (V.Immediate != 0 && !IsNamedOperator)
    Out << '<' << V.Immediate << '>';
  if (V.Left == NoId)
    return;
  dumpValue(Facts, Code, V.Left, Out << '(', Depth + 1);
  if (V.Right != NoId)
    dumpValue(Facts, Code, V.Right, Out << ", ", Depth + 1);
  Out << ')';
}

void dumpOperation(const Unit &Facts, const Function &Code, const Operation &Op,
                   LineFinder LineOf, raw_ostream &Out) {
  Out << OperationNames[to_underlying(Op.Kind)];
  if (Op.Immediate != 0)
    Out << '<' << Op.Immediate << '>';
  ListSeparator Comma(",");
  for (const Operand &O : Op.Operands) {
    Out << Comma << (O.IsDeep ? " deep " : " ")
        << RoleNames[to_underlying(O.Use)] << '=';
    dumpValue(Facts, Code, O.Value, Out);
    if (O.Size != NoId)
      dumpValue(Facts, Code, O.Size, Out << " size ");
  }
  dumpFlags(Op.Flags, FlagNames, Out);
  if (Op.Offset != 0)
    Out << " (line " << LineOf(Facts.Files[Code.Where.File], Op.Offset) << ')';
}

static void dumpFunction(const Unit &Facts, const Symbol &Name,
                         LineFinder LineOf, raw_ostream &Out) {
  const Function &Code = *Name.Host;
  const SourceFile &File = Facts.Files[Code.Where.File];
  Out << "\nhost @" << Name.Name << " at " << File.Path << ':'
      << LineOf(File, Code.Where.Offset)
      << (Code.IsExported ? " [IsExported]" : "")
      << (Name.HasUnseenCallers ? " [HasUnseenCallers]" : "")
      << (Name.HasInactiveCallers ? " [HasInactiveCallers]" : "") << '\n';
  for (auto [Id, Op] : enumerate(Code.Operations)) {
    Out << format_decimal(Id, 6) << ": ";
    dumpOperation(Facts, Code, Op, LineOf, Out);
    if (!Op.Targets.empty())
      interleaveComma(Op.Targets, Out << " -> ");
    if (Op.Handler != NoId)
      Out << " ; caught at " << Op.Handler;
    Out << '\n';
  }
}

void dumpFacts(const Unit &Facts, LineFinder LineOf, raw_ostream &Out) {
  Out << "unit " << Facts.Files[Unit::MainFile].Path << '\n';
  for (const Global &G : Facts.Globals) {
    dumpFlags(G.Memory, MemoryNames, Out << "global @" << G.Name);
    Out << '\n';
  }
  for (const Symbol &S : Facts.Symbols)
    if (S.Device) {
      dumpFlags(S.Device->Traits, TraitNames, Out << "device @" << S.Name);
      Out << '\n';
    } else if (!S.Host) {
      Out << "extern @" << S.Name << '\n';
    }
  for (const Symbol &S : Facts.Symbols)
    if (S.Host)
      dumpFunction(Facts, S, LineOf, Out);
}

} // namespace gsohc
