//===- Barriers.cpp - Barriers between blocks, and what they lack ---------===//

#include "checks/grid-barrier/Barriers.h"
#include "analysis/ast/Syntax.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool isCount(const Event &E) {
  return E.Kind == Event::Add || E.Kind == Event::Subtract;
}

/// Whether all blocks mean the same element.
static bool isCommon(const DeviceValue &Address) {
  return !any(Address.From, Origin::Thread | Origin::Block | Origin::Ticket);
}

/// Whether the blocks that meet at one address also meet at the other: all of
/// them, or the group that picks the same element of both.
static bool haveSameUsers(const DeviceValue &L, const DeviceValue &R) {
  if (isCommon(L) && isCommon(R))
    return true;
  return L.Spelling != 0 && L.Spelling == R.Spelling &&
         !any(L.From | R.From,
              Origin::Thread | Origin::Ticket | Origin::Counter);
}

static bool picksBlocks(const Region &Guard) {
  return any(Guard.Control, Origin::Block);
}

template <typename Predicate>
static const Event *lastOf(ArrayRef<Event> Events, const Predicate &Test) {
  const auto Match = find_if(reverse(Events), Test);
  return Match == Events.rend() ? nullptr : &*Match;
}

/// Whether the branch is taken when something is zero.
static bool testsForZero(const Region &Guard, const ASTContext &AST) {
  if (Guard.Shape != Region::Branch || !Guard.Condition)
    return false;
  const Expr *Test = bare(Guard.Condition);
  if (const auto *Not = dyn_cast<UnaryOperator>(Test))
    return Not->getOpcode() == UO_LNot && !Guard.IsElse;
  const auto *Compare = dyn_cast<BinaryOperator>(Test);
  return Compare && Compare->getOpcode() == (Guard.IsElse ? BO_NE : BO_EQ) &&
         (constantOf(Compare->getLHS(), AST) == 0 ||
          constantOf(Compare->getRHS(), AST) == 0);
}

bool Barriers::isGuardOf(const Region &Guard, const Event &E) const {
  auto PicksFirstThread = [&](const Region &R) {
    return R.Control == Origin::Thread && testsForZero(R, AST);
  };
  return any_of(regionsAround(E.Within), [&](const Region *Other) {
    return Other == &Guard ||
           (PicksFirstThread(Guard) && PicksFirstThread(*Other)) ||
           (Guard.Condition && Other->IsElse == Guard.IsElse &&
            Other->Owner == Guard.Owner &&
            isSame(Other->Condition, Guard.Condition, AST));
  });
}

bool Barriers::hasOwnGuard(const Event &E, const Event &Other,
                           function_ref<bool(const Region &)> Test) const {
  return any_of(regionsAround(E.Within), [&](const Region *R) {
    return R->isGuard() && Test(*R) && !isGuardOf(*R, Other);
  });
}

//===----------------------------------------------------------------------===//
// Recognition
//===----------------------------------------------------------------------===//

/// Whether the holder of some ticket, such as the last block of a reduction,
/// both signals and waits. It has no others to meet.
static bool isForOneTicket(const Barrier &B) {
  const Event &Signal = B.Release ? *B.Release : *B.Arrival;
  return any_of(regionsAround(Signal.Within), [&](const Region *R) {
    return R->Shape == Region::Branch && any(R->Control, Origin::Ticket) &&
           is_contained(regionsAround(B.Wait->Within), R);
  });
}

Barriers::Barriers(const KernelEvents &Traced, const ASTContext &AST)
    : Traced(Traced), AST(AST) {
  const Event *Start = Traced.Events.data();
  for (const Event &Poll : Traced.Events)
    if (Poll.Spin && &Poll >= Start && Traced.IsComplete)
      if (const std::optional<Barrier> B = recognize(Poll, {Start, &Poll});
          B && !isForOneTicket(*B))
        Start = Found.emplace_back(*B).last() + 1;
}

/// A lock waits for a ticket from another counter, or gives back what it took.
bool Barriers::isLock(const Event &Update, const Event &Poll) const {
  if (any(Poll.Spin->Control, Origin::Ticket) &&
      any_of(Events(&Update + 1, &Poll), isCount))
    return true;
  return !any(Poll.Spin->Control | Update.Operand, Origin::GridSize) &&
         any_of(Traced.Events, [&](const Event &E) {
           return isCount(E) && E.Kind != Update.Kind &&
                  E.Address.isSameArray(Update.Address);
         });
}

/// The spin itself depends on the block if its address does.
bool Barriers::isPolledByFew(const Event &Poll, const Event &Arrival) const {
  return hasOwnGuard(Poll, Arrival, [&](const Region &Guard) {
    return picksBlocks(Guard) &&
           (&Guard != Poll.Spin || isCommon(Poll.Address));
  });
}

std::optional<Barrier> Barriers::recognize(const Event &Poll,
                                           Events Before) const {
  if (const std::optional<Barrier> B = recognizeTicket(Poll, Before))
    return B;
  const Event *Arrival = lastOf(Before, [&](const Event &E) {
    return E.writes() && E.Address.isSameArray(Poll.Address) &&
           (isCount(E) || any(E.Address.From, Origin::Block));
  });
  if (!Arrival)
    return std::nullopt;
  const bool IsCounter = (isCount(*Arrival) || isCommon(Arrival->Address)) &&
                         haveSameUsers(Arrival->Address, Poll.Address) &&
                         !isLock(*Arrival, Poll);
  // A block that looks at its neighbours' slots alone is part of a chain.
  const bool HasSlots =
      any(Arrival->Address.From, Origin::Block) &&
      any(Poll.Address.From, Origin::Thread | Origin::Counter) &&
      !any(Poll.Address.From, Origin::Block | Origin::Ticket);
  if (!IsCounter && !HasSlots)
    return std::nullopt;
  const Barrier B{Arrival, &Poll, nullptr, &Poll};
  return isPolledByFew(Poll, *Arrival) ? recognizeRelay(B) : B;
}

/// The block that draws the last ticket sets what the others poll.
std::optional<Barrier> Barriers::recognizeTicket(const Event &Poll,
                                                 Events Before) const {
  for (const Event &Release :
       Events(Before.begin(), Events(Traced.Events).end())) {
    if (!Release.writes() || !Release.Address.isSameArray(Poll.Address))
      continue;
    for (const Region *Guard : regionsAround(Release.Within)) {
      const Event *Entry = &Traced.Events[Guard->Begin];
      if (Guard->Shape != Region::Branch || Entry < Before.begin() ||
          !any(Guard->Control, Origin::Ticket))
        continue;
      const bool FollowsArrival =
          &Release < &Poll || any_of(
                                  regionsAround(Poll.Within),
                                  [&](const Region *R) {
                                    return R->Condition == Guard->Condition;
                                  });
      const Event *Arrival =
          lastOf({Before.begin(), std::min(Entry, &Poll)}, isCount);
      // With the first ticket, one block sets something up for the others.
      if (FollowsArrival && Arrival &&
          haveSameUsers(Arrival->Address, Poll.Address) &&
          !(Arrival->Kind == Event::Add && testsForZero(*Guard, AST)) &&
          !isPolledByFew(Poll, *Arrival))
        return Barrier{Arrival, nullptr, &Release, &Poll};
    }
  }
  return std::nullopt;
}

/// One block has gathered the arrivals, and passes the news on.
std::optional<Barrier> Barriers::recognizeRelay(Barrier B) const {
  const Events Rest(B.Gather + 1, Events(Traced.Events).end());
  for (const Event &Wait : Rest) {
    if (!Wait.Spin || Wait.Address.isSameArray(B.Gather->Address))
      continue;
    B.Wait = &Wait;
    B.Release = lastOf({Rest.begin(), &Wait}, [&](const Event &E) {
      return E.writes() && E.Address.isSameArray(Wait.Address) &&
             hasOwnGuard(E, *B.Arrival, picksBlocks);
    });
    if (B.Release)
      return B;
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Ordering
//===----------------------------------------------------------------------===//

bool Barriers::isData(const Event &E) const {
  if (!E.isAccess() || E.Spin || any_of(Found, [&](const Barrier &B) {
        return E.Address.isSameArray(B.Arrival->Address) ||
               E.Address.isSameArray(B.Wait->Address);
      }))
    return false;
  return E.writes() || any_of(Traced.Events, [&](const Event &Other) {
           return Other.writes() && Other.Address.isSameArray(E.Address);
         });
}

Barriers::Events Barriers::before(const Barrier &B) const {
  return {&B == &Found.front() ? Traced.Events.data() : (&B - 1)->last() + 1,
          B.Arrival};
}

Barriers::Events Barriers::after(const Barrier &B) const {
  return {B.last() + 1, &B == &Found.back() ? Events(Traced.Events).end()
                                            : (&B + 1)->Arrival};
}

/// The events of a kind that run between the two, if both run.
SmallVector<const Event *> Barriers::between(const Event &Access,
                                             const Event &Pivot,
                                             Event::Form Kind) const {
  SmallVector<const Event *> Matches;
  for (const Event &E :
       Events(std::min(&Access, &Pivot) + 1, std::max(&Access, &Pivot))) {
    if (E.Kind != Kind && E.Kind != Event::GridBarrier &&
        E.Kind != Event::Opaque)
      continue;
    // The poll that succeeds is not followed by the loop's body.
    const bool IsSkipped = Pivot.Spin && indexOf(Pivot) < Pivot.Spin->Skipped &&
                           indexOf(E) >= Pivot.Spin->Skipped &&
                           indexOf(E) < Pivot.Spin->End;
    if (!IsSkipped && !hasOwnGuard(E, Pivot, [&](const Region &Guard) {
          return (Guard.Shape == Region::Branch || Guard.mayDiverge()) &&
                 !isGuardOf(Guard, Access);
        }))
      Matches.push_back(&E);
  }
  return Matches;
}

static bool picksThreads(const Region &Guard) {
  return any(Guard.Control, Origin::Thread);
}

bool Barriers::lacksBlockBarrier(const Event &Access,
                                 const Event &Pivot) const {
  const bool ActsForOthers =
      hasOwnGuard(Pivot, Access, picksThreads) ||
      (Pivot.Spin && any(Pivot.Address.From, Origin::Thread));
  return ActsForOthers && between(Access, Pivot, Event::BlockBarrier).empty();
}

bool Barriers::lacksFence(const Event &Access, const Event &Pivot) const {
  const SmallVector<const Event *> Meetings =
      between(Access, Pivot, Event::BlockBarrier);
  // One thread's fence covers the others only on its side of a block barrier.
  return none_of(between(Access, Pivot, Event::Fence), [&](const Event *Fence) {
    return !hasOwnGuard(*Fence, Access, picksThreads) || Meetings.empty() ||
           any_of(Meetings, [&](const Event *Meeting) {
             return &Access < &Pivot ? Meeting <= Fence : Meeting >= Fence;
           });
  });
}

bool Barriers::isReused(const Barrier &B) const {
  return &B != &Found.back() &&
         (&B + 1)->Arrival->Address.isSameArray(B.Arrival->Address);
}

static bool resets(const Event &E, const Barrier &B) {
  const DeviceValue &Counter = B.Arrival->Address;
  return E.Kind == Event::Write && isCount(*B.Arrival) &&
         E.Address.isSameArray(Counter) &&
         ((!E.Address.IsIndexed && !Counter.IsIndexed) ||
          (!isCommon(Counter) && haveSameUsers(E.Address, Counter)));
}

SmallVector<Gap> Barriers::gapsOf(const Barrier &B) const {
  SmallVector<Gap> Gaps;
  auto Examine = [&](Gap::Side Place, const Event &Pivot, Events Accesses) {
    bool NeedsBarrier = false, NeedsFence = false;
    for (const Event &E : Accesses) {
      if (!isData(E))
        continue;
      const bool IsApart = lacksBlockBarrier(E, Pivot);
      // A helper that does not meet its block leaves the ordering to callers.
      if (!E.Within && IsApart)
        continue;
      NeedsBarrier |= IsApart;
      NeedsFence = NeedsFence || lacksFence(E, Pivot);
    }
    if (NeedsBarrier)
      Gaps.push_back({Place, Event::BlockBarrier, &Pivot});
    if (NeedsFence)
      Gaps.push_back({Place, Event::Fence, &Pivot});
  };

  Examine(Gap::BeforeArrival, *B.Arrival, before(B));
  if (B.Release) {
    const Event &Seen = B.Gather ? *B.Gather : *B.Arrival;
    if (any(Seen.Address.From, Origin::Thread) &&
        between(Seen, *B.Release, Event::BlockBarrier).empty())
      Gaps.push_back({Gap::BeforeRelease, Event::BlockBarrier, B.Release});
    const Event *Reset = lastOf({&Seen, B.Release},
                                [&](const Event &E) { return resets(E, B); });
    if (between(Reset ? *Reset : Seen, *B.Release, Event::Fence).empty())
      Gaps.push_back({Gap::BeforeRelease, Event::Fence, B.Release,
                      /*IsFormal=*/!Reset || !isReused(B)});
  }
  Examine(Gap::AfterWait, *B.Wait, after(B));
  return Gaps;
}

SmallVector<const Event *> Barriers::racingResetsOf(const Barrier &B) const {
  SmallVector<const Event *> Racing;
  auto MeetsGrid = [](const Event &E) { return E.Kind == Event::GridBarrier; };
  // It may wipe out the arrival of a faster block.
  for (const Event &E : reverse(before(B))) {
    if (MeetsGrid(E))
      break;
    if (resets(E, B))
      Racing.push_back(&E);
  }
  const bool IsPolled = B.Wait->Address.isSameArray(B.Arrival->Address);
  if (B.Release && isReused(B))
    for (const Event &E : Events(B.Release, B.last() + 1))
      if (resets(E, B))
        Racing.push_back(&E);
  // A slower block may still poll, unless a second count shows that all left.
  if (IsPolled)
    for (const Event &E : after(B).take_until(MeetsGrid))
      if (resets(E, B) && !hasOwnGuard(E, *B.Arrival, [&](const Region &Guard) {
            return any(Guard.Control, Origin::Ticket) &&
                   any_of(Events(B.Wait, &E), isCount);
          }))
        Racing.push_back(&E);
  return Racing;
}

} // namespace gsohc
