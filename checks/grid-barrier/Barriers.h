//===- Barriers.h - Barriers between blocks, and what they lack -*- C++ -*-===//
///
/// \file
/// Every form has an arrival and ends in a spin. In some, one block gathers the
/// arrivals and then releases the others through a second variable.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_GRID_BARRIER_BARRIERS_H
#define GSOHC_CHECKS_GRID_BARRIER_BARRIERS_H

#include "analysis/device/KernelEvents.h"

namespace gsohc {

struct Barrier {
  const Event *Arrival = nullptr;
  /// The poll that sees all arrivals. Null if the last to arrive knows by its
  /// ticket.
  const Event *Gather = nullptr;
  /// Null if every block gathers.
  const Event *Release = nullptr;
  /// The poll after which a block goes on.
  const Event *Wait = nullptr;

  const Event *last() const { return Release ? std::max(Release, Wait) : Wait; }
};

/// A fence or a block barrier that is missing next to an event.
struct Gap {
  enum Side : uint8_t { BeforeArrival, BeforeRelease, AfterWait };

  Side Place = BeforeArrival;
  Event::Form Needed = Event::Fence;
  const Event *Pivot = nullptr;
  /// Whether only the memory model needs it. It is added, but not reported.
  bool IsFormal = false;
};

class Barriers {
public:
  Barriers(const KernelEvents &Traced, const clang::ASTContext &AST);

  const KernelEvents &trace() const { return Traced; }
  llvm::ArrayRef<Barrier> all() const { return Found; }
  /// Whether it accesses memory that the barriers are there to hand over.
  bool isData(const Event &E) const;

  llvm::SmallVector<Gap> gapsOf(const Barrier &B) const;
  /// The stores to the counter that another block can run into.
  llvm::SmallVector<const Event *> racingResetsOf(const Barrier &B) const;

private:
  using Events = llvm::ArrayRef<Event>;

  std::optional<Barrier> recognize(const Event &Poll, Events Before) const;
  std::optional<Barrier> recognizeTicket(const Event &Poll,
                                         Events Before) const;
  std::optional<Barrier> recognizeRelay(Barrier Partial) const;
  bool isLock(const Event &Update, const Event &Poll) const;
  /// Whether only some of the blocks that arrive go on to poll.
  bool isPolledByFew(const Event &Poll, const Event &Arrival) const;

  size_t indexOf(const Event &E) const { return &E - Traced.Events.data(); }

  bool isGuardOf(const Region &Guard, const Event &E) const;
  /// Whether \p Test holds for a guard of \p E that \p Other lacks.
  bool hasOwnGuard(const Event &E, const Event &Other,
                   llvm::function_ref<bool(const Region &)> Test) const;
  llvm::SmallVector<const Event *>
  between(const Event &Access, const Event &Pivot, Event::Form Kind) const;
  bool lacksBlockBarrier(const Event &Access, const Event &Pivot) const;
  bool lacksFence(const Event &Access, const Event &Pivot) const;

  /// The events since the previous barrier, and those up to the next.
  Events before(const Barrier &B) const;
  Events after(const Barrier &B) const;
  bool isReused(const Barrier &B) const;

  const KernelEvents &Traced;
  const clang::ASTContext &AST;
  std::vector<Barrier> Found;
};

} // namespace gsohc

#endif
