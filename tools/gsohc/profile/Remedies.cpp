//===- Remedies.cpp - What a fix does to the time of its calls ------------===//

#include "tools/gsohc/profile/Remedies.h"
#include "checks/SessionOptions.h"
#include "tools/gsohc/profile/DeviceUse.h"
#include "tools/gsohc/profile/Quantities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace gsohc {

namespace {

struct RemedyRow {
  StringLiteral Check;
  /// A part of the message.
  StringLiteral Words;
  Remedy Kind;
};

} // namespace

/// The first row that fits a finding counts.
static constexpr RemedyRow Rows[] = {
    {"cuda-broad-sync", "", Remedy::StopWaiting},
    {"cuda-duplicate-transfer", "skip it", Remedy::SkipRepeats},
    {"cuda-duplicate-transfer", "every iteration", Remedy::Hoist},
    {"cuda-duplicate-transfer", "", Remedy::Delete},
    {"cuda-early-sync", "every iteration", Remedy::Delete},
    {"cuda-early-sync", "", Remedy::Overlap},
    {"cuda-fragmented-transfer", "", Remedy::MergeCopies},
    {"cuda-implicit-sync", "scratch memory", Remedy::ReuseBuffer},
    {"cuda-implicit-sync", "Thrust", Remedy::StopWaiting},
    {"cuda-implicit-sync", "this copy", Remedy::StopWaiting},
    {"cuda-implicit-sync", "this result", Remedy::Delete},
    {"cuda-implicit-sync", "free", Remedy::ReuseBuffer},
    {"cuda-jit-arch", "", Remedy::Precompile},
    {"cuda-launch-loop", "", Remedy::Replay},
    {"cuda-pageable-async-copy", "", Remedy::PinMemory},
    {"cuda-redundant-sync", "", Remedy::StopWaiting},
    {"cuda-serialized-transfer", "", Remedy::Pipeline},
    {"cuda-unpinned-transfer", "", Remedy::PinMemory}};

// In bytes a nanosecond. The last two hold while the bytes fit in a cache.
static constexpr uint64_t PageableRate = 10, PinnedRate = 50, PinningRate = 10,
                          CompareRate = 25, KeepingRate = 15;
/// The nanoseconds of a copy that the wait in its place still takes.
static constexpr uint64_t WaitTime = 8000;

static constexpr uint64_t KiB = 1 << 10, MiB = 1 << 20;
static constexpr uint64_t MinCopies = 8;

std::optional<Remedy> remedyOf(const Diagnostic &Found) {
  for (const auto &[Check, Words, Kind] : Rows)
    if (Found.DiagnosticName == Check &&
        StringRef(Found.Message.Message).contains(Words))
      return Kind;
  return std::nullopt;
}

bool isConcerned(Remedy Kind, const ProfiledSite &Site) {
  const StringRef Api = Site.Api;
  switch (Kind) {
  case Remedy::StopWaiting:
  case Remedy::Delete:
  case Remedy::Overlap:
    return Site.Spent.Blocked != 0;
  case Remedy::ReuseBuffer:
    return Api.contains_insensitive("alloc") || Api.contains("Free");
  case Remedy::Hoist:
  case Remedy::PinMemory:
  case Remedy::SkipRepeats:
    return Site.Spent.Bytes != 0;
  // A copy of Thrust's is an asynchronous one and a wait.
  case Remedy::MergeCopies:
  case Remedy::Pipeline:
  case Remedy::Replay:
    return Site.Spent.Blocked != 0 || Site.Spent.DeviceTime != 0;
  case Remedy::Precompile:
    return Site.Spent.Jit != 0;
  }
  llvm_unreachable("every remedy has its calls");
}

/// Comparing takes its time in every call, and a miss is copied twice.
static uint64_t gainOfSkipping(const CallCost &Spent, uint64_t Calls) {
  const uint64_t Copying = minus((Spent.Time - Spent.Waited) / Calls, WaitTime);
  return minus(Spent.RepeatedCalls * Copying,
               Spent.Bytes / CompareRate +
                   minus(Spent.Bytes, Spent.RepeatedBytes) / KeepingRate);
}

uint64_t gainOf(Remedy Kind, const CallCost &Spent) {
  const uint64_t Calls = std::max<uint64_t>(Spent.Calls, 1);
  const uint64_t Whole = Spent.Idle + Spent.DeviceTime;
  switch (Kind) {
  case Remedy::StopWaiting:
    return Spent.Idle;
  case Remedy::Delete:
    return Whole;
  case Remedy::Hoist:
  case Remedy::ReuseBuffer:
    return Whole - Whole / Calls;
  case Remedy::MergeCopies:
    return minus(Whole, Spent.Bytes / PageableRate);
  case Remedy::PinMemory:
    return minus(Spent.Time - Spent.Waited,
                 Spent.Bytes / PinnedRate + Spent.bytesPerCall() / PinningRate);
  case Remedy::Replay:
    return Spent.Idle + Spent.Calls * KernelGap;
  case Remedy::SkipRepeats:
    return gainOfSkipping(Spent, Calls);
  case Remedy::Precompile:
    return Spent.Jit;
  case Remedy::Overlap:
  case Remedy::Pipeline:
    return 0;
  }
  llvm_unreachable("every remedy has a gain");
}

bool isWorthwhile(Remedy Kind, const CallCost &Spent) {
  const uint64_t Size = Spent.bytesPerCall();
  switch (Kind) {
  case Remedy::MergeCopies:
    return Spent.Calls >= MinCopies && Size < 256 * KiB;
  case Remedy::PinMemory:
    return Spent.Calls >= MinCopies && Size >= MiB;
  case Remedy::Replay:
    return gainOf(Kind, Spent) >= Spent.DeviceTime / 10;
  case Remedy::SkipRepeats:
    // A smaller copy takes no longer than a wait, and a larger one no longer
    // than the comparison.
    return Spent.Calls >= MinCopies && Size >= 16 * KiB && Size <= MiB &&
           Spent.RepeatedCalls >= Spent.Calls - Spent.Calls / 4 &&
           gainOf(Kind, Spent) != 0;
  default:
    return true;
  }
}

std::vector<std::string> switchesFor(const Profile &Run) {
  if (!Run.HasDevice)
    return {};
  std::set<std::string> Repeats;
  uint64_t OfLaunches = 0;
  for (const ProfiledSite &Site : Run.Sites) {
    const CallCost &Spent = Site.Spent;
    if (!Site.Stack.empty() && isWorthwhile(Remedy::SkipRepeats, Spent))
      Repeats.insert(sys::path::filename(Site.Stack.front().place()).str());
    if (!Spent.Blocked && Spent.DeviceTime &&
        isWorthwhile(Remedy::Replay, Spent))
      OfLaunches += gainOf(Remedy::Replay, Spent);
  }
  std::vector<std::string> Switches;
  if (!Repeats.empty())
    Switches.push_back((RepeatedUploads + "=" + join(Repeats, ";")).str());
  // Any switch means a new index, which a trifle is not worth.
  if (OfLaunches >= Run.WallTime / 1000)
    Switches.emplace_back("cuda-launch-loop.AssumeShortSteps");
  return Switches;
}

} // namespace gsohc
