//===- BarrierFix.cpp - Where a fence or a block barrier can go -----------===//

#include "checks/grid-barrier/BarrierFix.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool isUniform(const UserCode &Code, const Region &Statement) {
  return none_of(regionsAround(&Statement), [&](const Region *R) {
    return R->mayDiverge() ||
           (R->Shape == Region::Function &&
            (!Code.inactiveText(R->Code->getSourceRange()).empty() ||
             containsAny<GotoStmt>(R->Code)));
  });
}

/// Whether whoever calls the statement's function must do so with all threads,
/// and so brings them all to the statement.
static bool isInCollective(const KernelEvents &Traced,
                           const Region &Statement) {
  auto FunctionOf = [](const Region *R) -> const Region * {
    for (; R->Shape != Region::Function; R = R->Parent)
      if (R->isGuard())
        return nullptr;
    return R;
  };
  const Region *Function = FunctionOf(&Statement);
  return Function && !containsAny<ReturnStmt>(Function->Code) &&
         any_of(Traced.Events, [&](const Event &E) {
           return E.Kind == Event::BlockBarrier &&
                  FunctionOf(E.Within) == Function;
         });
}

static bool hasUnseenUses(const UserCode &Code, const FunctionDecl &Function,
                          bool HasOpaqueCalls) {
  const bool IsShared = !Code.SM.isInMainFile(Function.getLocation());
  if (Function.hasAttr<CUDAGlobalAttr>())
    return IsShared && Function.isTemplateInstantiation();
  return IsShared || HasOpaqueCalls ||
         Code.PP.isNamedInInactiveText(plainName(Function)) ||
         Code.PP.isDefinedInInactiveText(plainName(Function)) ||
         (Code.AST.getLangOpts().GPURelocatableDeviceCode &&
          Function.isExternallyVisible());
}

/// Whether a thread may spin outside of the grid barriers. If it waits for one
/// of its own block, a block barrier between the two would hang.
static bool hasOtherSpins(const UserCode &Code, const KernelEvents &Traced) {
  const Barriers Found(Traced, Code.AST);
  return any_of(make_pointee_range(Traced.Regions), [&](const Region &R) {
    return R.Shape == Region::Loop &&
           any(R.Control, Origin::Memory | Origin::Ticket) &&
           !countedLoop(*R.Code, Code.AST) &&
           none_of(Found.all(), [&](const Barrier &B) {
             return is_contained(regionsAround(B.Wait->Spin), &R) ||
                    (B.Gather && B.Gather->Spin == &R);
           });
  });
}

static bool isReachedByAllThreads(const UserCode &Code, const Stmt &Statement,
                                  ArrayRef<KernelEvents> All) {
  const bool HasOpaqueCalls = any_of(All, [](const KernelEvents &Traced) {
    return !Traced.IsComplete || any_of(Traced.Events, [](const Event &E) {
      return E.Kind == Event::Opaque;
    });
  });
  for (const KernelEvents &Traced : All)
    for (const Region &Use : make_pointee_range(Traced.Regions)) {
      if (Use.Shape != Region::Statement || !Use.Code ||
          Use.Code->getBeginLoc() != Statement.getBeginLoc())
        continue;
      if (hasOtherSpins(Code, Traced))
        return false;
      if (isInCollective(Traced, Use) &&
          Code.inactiveText(Use.Owner->getSourceRange()).empty())
        continue;
      if (!Traced.Root->hasAttr<CUDAGlobalAttr>() || !isUniform(Code, Use) ||
          any_of(regionsAround(&Use), [&](const Region *R) {
            return hasUnseenUses(Code, *R->Owner, HasOpaqueCalls);
          }))
        return false;
    }
  return true;
}

/// Whether a call next to the statement runs whenever the statement does.
static bool admitsNeighbour(const UserCode &Code, const Region &Statement,
                            bool IsAfter) {
  const Stmt *S = Statement.Code;
  return !runsOnHost(*Statement.Owner) &&
         Code.inactiveText(S->getSourceRange()).empty() &&
         (IsAfter ? !containsAny<ReturnStmt, GotoStmt>(S)
                  : !isa<SwitchCase, LabelStmt, AttributedStmt>(S));
}

std::optional<BarrierText> closeGap(const UserCode &Code, const Barriers &Owner,
                                    const Gap &Missing,
                                    ArrayRef<KernelEvents> All) {
  const ArrayRef<Event> Events = Owner.trace().Events;
  const Event &Pivot = *Missing.Pivot;
  const bool IsAfter = Missing.Place == Gap::AfterWait;
  const bool IsBarrier = Missing.Needed == Event::BlockBarrier;

  const Region *Innermost = IsAfter ? Pivot.Spin : Pivot.Within;
  for (const Region *R : regionsAround(Innermost))
    if (IsBarrier && R->mayDiverge())
      Innermost = R;

  for (const Region *R : regionsAround(Innermost)) {
    if (R->Shape != Region::Statement || !R->Code)
      continue;
    const ArrayRef<Event> Crossed =
        IsAfter ? Events.slice(Pivot.Spin->End, R->End - Pivot.Spin->End)
                : ArrayRef(&Events[R->Begin], &Pivot);
    if (any_of(Crossed, [&](const Event &E) {
          return Owner.isData(E) || E.Kind > Event::Fence ||
                 (IsAfter ? E.writes() : E.Spin != nullptr);
        }))
      return std::nullopt;
    const std::optional<TextRange> Text = Code.statementRange(*R->Code);
    if (Text && admitsNeighbour(Code, *R, IsAfter) &&
        (!IsBarrier || isReachedByAllThreads(Code, *R->Code, All)))
      return BarrierText{Code.SM.getExpansionLoc(R->Code->getBeginLoc()), *Text,
                         IsAfter, Missing.Needed};
  }
  return std::nullopt;
}

std::vector<Edit> toEdits(const UserCode &Code,
                          ArrayRef<BarrierText> Insertions) {
  std::vector<Edit> Edits;
  for (const BarrierText &Next : Insertions) {
    BarrierText Fence = Next;
    Fence.Kind = Event::Fence;
    BarrierText Meeting = Next;
    Meeting.Kind = Event::BlockBarrier;
    const bool HasBoth =
        is_contained(Insertions, Fence) && is_contained(Insertions, Meeting);
    if (HasBoth && Next == Meeting)
      continue;

    // The fence stands closer to the statement.
    SmallVector<StringRef> Calls = {Next == Fence ? "__threadfence();"
                                                  : "__syncthreads();"};
    if (HasBoth)
      Calls.insert(Next.IsAfter ? Calls.end() : Calls.begin(),
                   "__syncthreads();");
    const SourceText Text = Code.text(Next.Where);
    const StringRef Ahead = Text.slice({0, Next.Text.Begin}).rtrim(" \t");
    if (Next.IsAfter)
      Edits.push_back(Text.insertAfter(Next.Text, {join(Calls, "\n")}));
    else if (Ahead.ends_with("\n"))
      Edits.push_back(Text.insertBefore(Next.Text, {join(Calls, "\n")}));
    else
      Edits.push_back(Text.prepend(Next.Text.Begin, join(Calls, " ") + " "));
  }
  return Edits;
}

} // namespace gsohc
