//===- Errno.cpp - The order of calls that use errno ----------------------===//
///
/// \file
/// Most library calls may set `errno`, and few programs look at it. So the
/// usual roles are swapped. A call that sets it *reads* the library's storage,
/// and may trade places with another such call. One that looks at it *updates*
/// that storage, and so does each call whose value it may see.
///
//===----------------------------------------------------------------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/library/Formats.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// How many calls deep a reporting function is recognized.
static constexpr unsigned ReporterDepthLimit = 4;

static ErrnoUse errnoUseOf(const Api &Row, const FunctionDecl &Callee,
                           const CallExpr *Written) {
  if (Row.HasFormat && (!Written || Format(*Written).mayHave('m')))
    return ErrnoUse::Reads;
  if (const unsigned Id = Callee.getBuiltinID();
      Id && Row.Errno == ErrnoUse::None &&
      Callee.getASTContext().BuiltinInfo.isConstWithoutErrnoAndExceptions(Id))
    return ErrnoUse::Sets;
  return Row.Errno;
}

static ErrnoUse firstErrnoUse(UnitLowering &Owner, const FunctionDecl &Called,
                              unsigned Depth = 0);

/// Whether \p S starts by reading `errno`, by clobbering it, or does neither.
static ErrnoUse firstErrnoUse(UnitLowering &Owner, const Stmt *S,
                              unsigned Depth) {
  if (!S)
    return ErrnoUse::None;
  const auto *If = dyn_cast<IfStmt>(S);
  for (const Stmt *Child : S->children())
    if (const ErrnoUse Use = firstErrnoUse(Owner, Child, Depth);
        Use == ErrnoUse::Reads ||
        (Use == ErrnoUse::Clobbers && (!If || Child == If->getCond())))
      return Use;

  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee)
    return ErrnoUse::None;
  if (const Api *Row = Owner.api(*Callee))
    // A function that passes a format on is a logger, not a reporter.
    return Row->HasFormat && !Format(*Call).isKnown()
               ? Row->Errno
               : errnoUseOf(*Row, *Callee, Call);
  return Depth < ReporterDepthLimit && !Owner.isLibrary(*Callee)
             ? firstErrnoUse(Owner, *Callee, Depth + 1)
             : ErrnoUse::None;
}

static ErrnoUse firstErrnoUse(UnitLowering &Owner, const FunctionDecl &Called,
                              unsigned Depth) {
  const auto [Known, IsNew] =
      Owner.FirstErrnoUses.try_emplace({&Called, Depth});
  if (IsNew)
    Known->second = firstErrnoUse(Owner, Called.getBody(), Depth);
  return Known->second;
}

void BodyLowering::addErrnoUse(OperationId Id, const Api &Row,
                               const CallSite &Call) {
  const ErrnoUse Use = errnoUseOf(Row, *Call.Callee, Call.Written);
  if (Use == ErrnoUse::None)
    return;
  ErrnoUses[Id] = Use;
  Out.Code.Operations[Id].Operands.push_back(
      {Use == ErrnoUse::Reads ? Role::Updates : Role::Reads,
       Out.value(ValueKind::Literal)});
}

void BodyLowering::orderErrnoWriters() {
  std::vector<Operation> &Ops = Out.Code.Operations;
  SmallVector<OperationId> Worklist;
  for (const auto &[Id, Callee, Name] : DirectCalls)
    if (!Owner.isLibrary(*Callee)) {
      if (firstErrnoUse(Owner, *Callee) == ErrnoUse::Reads)
        Worklist.push_back(Id);
    } else if (!Callee->hasBody()) {
      ErrnoUses[Id] = ErrnoUse::Clobbers;
    }
  for (const auto &[Id, Use] : ErrnoUses)
    if (Use == ErrnoUse::Reads)
      Worklist.push_back(Id);
  if (Worklist.empty())
    return;

  std::vector<SmallVector<OperationId, 1>> Predecessors(Ops.size());
  for (const OperationId Id : Out.reachable())
    for (const OperationId Next : Ops[Id].Targets)
      Predecessors[Next].push_back(Id);
  // What was set ahead of a clobbering call is lost.
  BitVector Seen(Ops.size());
  while (!Worklist.empty())
    for (const OperationId Id : Predecessors[Worklist.pop_back_val()]) {
      if (!Seen[Id] && !isCudaCall(Ops[Id].Kind) &&
          ErrnoUses.lookup(Id) != ErrnoUse::Clobbers)
        Worklist.push_back(Id);
      Seen.set(Id);
    }

  for (const OperationId Id : Seen.set_bits())
    if (Ops[Id].Kind == OperationKind::Call || ErrnoUses.contains(Id))
      Out.insertAfter(Id, touchLibrary(Ops[Id], Role::Updates));
}

} // namespace gsohc
