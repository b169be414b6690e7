//===- DeviceUse.cpp - Which calls keep the device idle -------------------===//

#include "tools/gsohc/profile/DeviceUse.h"
#include "tools/gsohc/profile/Quantities.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace gsohc {

/// The nanoseconds that CUPTI adds to a call that queues work.
static constexpr uint64_t TracingTime = 1300;

namespace {

/// All that one call has queued.
struct QueuedWork {
  uint64_t Time = 0;
  uint64_t End = 0;
};

/// When the device has work, in any stream.
class BusyTimes {
public:
  explicit BusyTimes(std::vector<trace::Span> Work);

  uint64_t idleIn(trace::Span Time) const {
    return minus(Time.End - busyBefore(Time.End),
                 Time.Start - busyBefore(Time.Start));
  }

private:
  uint64_t busyBefore(uint64_t Moment) const;

  /// In order, and apart from each other.
  std::vector<trace::Span> Spans;
  /// The length of each span and all before it.
  std::vector<uint64_t> Sums;
};

/// Follows the calls of one thread.
class ThreadAccount {
public:
  ThreadAccount(const BusyTimes &Busy, MutableArrayRef<CallCost> BySite)
      : Busy(Busy), BySite(BySite) {}

  void add(const trace::Call &Call, QueuedWork Queued);
  /// Shares out the idle time since the last blocking call.
  void settle(uint64_t Until);

private:
  const BusyTimes &Busy;
  MutableArrayRef<CallCost> BySite;
  /// When the work that is queued so far ends.
  uint64_t Drained = 0;
  /// When the last blocking call had no more earlier work to wait for.
  std::optional<uint64_t> Since;
  /// The profiler's part of the time since then.
  uint64_t Overhead = 0;
  /// The sites of the calls since then, and the most that each is to blame for.
  std::vector<std::pair<uint32_t, uint64_t>> Claims;
};

} // namespace

BusyTimes::BusyTimes(std::vector<trace::Span> Work) {
  sort(Work, [](trace::Span A, trace::Span B) { return A.Start < B.Start; });
  for (const auto [Start, End] : Work)
    if (Spans.empty() || Start > Spans.back().End)
      Spans.push_back({Start, End + KernelGap});
    else
      Spans.back().End = std::max(Spans.back().End, End + KernelGap);
  for (const trace::Span Next : Spans)
    Sums.push_back((Sums.empty() ? 0 : Sums.back()) + Next.length());
}

uint64_t BusyTimes::busyBefore(uint64_t Moment) const {
  const size_t Begun =
      partition_point(Spans, [&](trace::Span S) { return S.Start < Moment; }) -
      Spans.begin();
  return Begun ? Sums[Begun - 1] - minus(Spans[Begun - 1].End, Moment) : 0;
}

void ThreadAccount::settle(uint64_t Until) {
  uint64_t Idle = minus(Busy.idleIn({Since.value_or(Until), Until}), Overhead);
  for (const auto &[Site, Most] : Claims) {
    BySite[Site].Idle += std::min(Most, Idle);
    Idle = minus(Idle, Most);
  }
  Since = Until;
  Overhead = 0;
  Claims.clear();
}

void ThreadAccount::add(const trace::Call &Call, QueuedWork Queued) {
  const uint64_t Tracing = Queued.Time ? TracingTime : 0;
  if (Call.Kind == trace::CallKind::Blocking) {
    settle(std::clamp(Drained, Call.Entered, Call.Time.End));
    BySite[Call.Site].Waited +=
        std::min(minus(*Since, Call.Entered), Call.Time.length());
    // Without this call, all that follows could come sooner by its length.
    Claims.emplace_back(Call.Site, minus(Call.Time.length(), Tracing));
  } else if (Call.Kind == trace::CallKind::Other) {
    Since = Since.value_or(Call.Entered);
    Claims.emplace_back(Call.Site, minus(Busy.idleIn(Call.Time), Tracing));
  }
  Overhead += Call.Time.Start - Call.Entered + Tracing;
  BySite[Call.Site].DeviceTime += Queued.Time;
  Drained = std::max(Drained, Queued.End);
}

void addDeviceUse(const ProcessTrace &Trace, MutableArrayRef<CallCost> BySite) {
  std::vector<trace::Span> Spans;
  DenseMap<uint64_t, QueuedWork> ByCall;
  for (const auto &Runs : make_second_range(Trace.DeviceWork))
    for (const trace::Work &Work : Runs) {
      Spans.push_back(Work.Time);
      QueuedWork &Queued = ByCall[Work.Correlation];
      Queued.Time += Work.Time.length();
      Queued.End = std::max(Queued.End, Work.Time.End);
    }
  const BusyTimes Busy(std::move(Spans));

  std::map<uint32_t, ThreadAccount> Threads;
  uint64_t End = Trace.Exit ? Trace.Exit->Time : 0;
  for (const trace::Call &Call : Trace.Calls) {
    // A load of code shares its number with the launch that needs it.
    const bool MayQueue = Call.Kind == trace::CallKind::Blocking ||
                          Call.Kind == trace::CallKind::Other;
    Threads.try_emplace(Call.Thread, Busy, BySite)
        .first->second.add(
            Call, MayQueue ? std::exchange(ByCall[Call.Correlation], {})
                           : QueuedWork());
    End = std::max(End, Call.Time.End);
  }
  for (ThreadAccount &Thread : make_second_range(Threads))
    Thread.settle(End);
}

} // namespace gsohc
