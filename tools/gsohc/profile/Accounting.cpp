//===- Accounting.cpp - From single calls to the costs of lines -----------===//

#include "tools/gsohc/profile/Accounting.h"
#include "analysis/index/Hashing.h"
#include "tools/gsohc/profile/DeviceUse.h"
#include "tools/gsohc/profile/Quantities.h"
#include <set>

using namespace llvm;

namespace gsohc {

namespace {

using SiteKey = std::pair<SourceStack, std::string>;

/// A site, over all processes.
struct SiteAccount {
  CallCost Spent;
  std::optional<SiteKey> Next;
};

using SiteCosts = std::map<SiteKey, SiteAccount>;

} // namespace

static SiteKey keyOf(const TracedSite &Site) { return {Site.Stack, Site.Api}; }

static CallCost costOf(const trace::Call &Call, uint64_t Time) {
  CallCost Spent{.Time = Time, .Bytes = Call.Bytes};
  if (Call.Kind == trace::CallKind::Blocking)
    Spent.Blocked = Time;
  if (Call.WasBusy) {
    Spent.BusyCalls = 1;
    Spent.Stalled = Time;
  }
  if (Call.IsRepeat) {
    Spent.RepeatedCalls = 1;
    Spent.RepeatedBytes = Call.Bytes;
    Spent.RepeatedTime = Time;
  }
  return Spent;
}

static uint64_t overlap(trace::Span A, trace::Span B) {
  const trace::Span Shared{std::max(A.Start, B.Start), std::min(A.End, B.End)};
  return Shared.Start < Shared.End ? Shared.length() : 0;
}

/// Adds what lies between the calls of each thread.
static void addGaps(const ProcessTrace &Trace, MutableArrayRef<CallCost> BySite,
                    SiteCosts &Costs) {
  std::map<uint32_t, const trace::Call *> Latest;
  std::map<uint32_t, uint32_t> Successors;
  for (const trace::Call &Call : Trace.Calls)
    if (const trace::Call *Last = std::exchange(Latest[Call.Thread], &Call);
        Last && Last->Correlation != Call.Correlation) {
      BySite[Last->Site].HostTime += minus(Call.Entered, Last->Time.End);
      Successors[Last->Site] = Call.Site;
    }
  if (const trace::Call *Last =
          Trace.Exit ? Latest[Trace.Exit->Thread] : nullptr)
    BySite[Last->Site].HostTime += minus(Trace.Exit->Time, Last->Time.End);
  for (const auto &[Site, Next] : Successors)
    Costs[keyOf(Trace.Sites[Site])].Next = keyOf(Trace.Sites[Next]);
}

static void addTrace(const ProcessTrace &Trace, SiteCosts &Costs,
                     Profile &Run) {
  std::multimap<uint32_t, trace::Span> Compilations;
  uint64_t UnclaimedJit = 0;
  for (const trace::Jit &Jit : Trace.Compilations) {
    Compilations.emplace(Jit.Correlation, Jit.Time);
    UnclaimedJit += Jit.Time.length();
  }

  std::vector<CallCost> BySite(Trace.Sites.size());
  std::map<uint32_t, uint32_t> LastCounted;
  for (const trace::Call &Call : Trace.Calls) {
    CallCost &Spent = BySite[Call.Site];
    uint64_t Time = Call.Time.length();
    for (const auto &[Id, Jit] :
         make_range(Compilations.equal_range(Call.Correlation))) {
      const uint64_t Compiling = std::min(overlap(Jit, Call.Time), Time);
      Time -= Compiling;
      Spent.Jit += Compiling;
      UnclaimedJit -= Compiling;
    }
    if (Call.Kind == trace::CallKind::Startup) {
      Run.StartupTime += Time;
      continue;
    }
    Spent += costOf(Call, Time);
    // One call to the runtime may make several to the driver.
    if (Call.Kind != trace::CallKind::Loading)
      Spent.Calls += std::exchange(LastCounted[Call.Thread],
                                   Call.Correlation) != Call.Correlation;
  }

  addGaps(Trace, BySite, Costs);
  if (Run.HasDevice)
    addDeviceUse(Trace, BySite);

  for (auto [Site, Spent] : zip_equal(Trace.Sites, BySite)) {
    // A call that compiles has less blocked time than it lasts.
    Spent.Waited = std::min(Spent.Waited, Spent.Blocked);
    Costs[keyOf(Site)].Spent += Spent;
  }
  Costs[{{}, "(another call)"}].Spent.Jit += UnclaimedJit;
}

static void linkSites(Profile &Run, const SiteCosts &Costs) {
  std::map<SiteKey, uint64_t> Positions;
  for (const auto &[Position, Site] : enumerate(Run.Sites))
    Positions[{Site.Stack, Site.Api}] = Position;
  for (const auto &[Key, Position] : Positions)
    if (const std::optional<SiteKey> &Next = Costs.at(Key).Next;
        Next && Positions.contains(*Next))
      Run.Sites[Position].Next = Positions.at(*Next);
}

void addTraces(Profile &Run, ArrayRef<ProcessTrace> Traces) {
  SiteCosts Costs;
  for (const ProcessTrace &Trace : Traces)
    addTrace(Trace, Costs, Run);

  std::set<std::string> Files;
  for (const auto &[Site, Account] : Costs) {
    const CallCost &Spent = Account.Spent;
    if (!Spent.Calls && !Spent.Time && !Spent.Jit)
      continue;
    Run.Sites.push_back({Site.second, Site.first, Spent});
    for (const SourceFrame &Frame : Site.first)
      Files.insert(Frame.File);
  }
  sort(Run.Sites, [](const ProfiledSite &A, const ProfiledSite &B) {
    return std::tie(A.Spent.Stalled, A.Spent.Time, B.Stack, B.Api) >
           std::tie(B.Spent.Stalled, B.Spent.Time, A.Stack, A.Api);
  });
  linkSites(Run, Costs);
  for (const std::string &File : Files)
    if (const uint64_t Hash = hashFile(File); Hash != MissingFileHash)
      Run.Sources[File] = Hash;
}

namespace {

/// Where a function was seen on the stacks.
struct FunctionUse {
  std::set<int> Lines;
  std::set<std::string> Callers;

  bool isWrapper() const { return Lines.size() == 1 && Callers.size() > 1; }
};

} // namespace

std::vector<ProfiledLine> groupByLine(const Profile &Run) {
  std::map<std::pair<StringRef, StringRef>, FunctionUse> Uses;
  for (const ProfiledSite &Site : Run.Sites)
    for (const auto &[Depth, Frame] : enumerate(Site.Stack)) {
      FunctionUse &Use = Uses[{Frame.File, Frame.Function}];
      Use.Lines.insert(Frame.Line);
      if (Depth + 1 < Site.Stack.size())
        Use.Callers.insert(Site.Stack[Depth + 1].place());
    }

  std::map<std::string, ProfiledLine> Lines;
  for (const ProfiledSite &Site : Run.Sites) {
    SourceStack Frames;
    for (const SourceFrame &Frame : Site.Stack) {
      Frames.push_back(Frame);
      if (!Uses[{Frame.File, Frame.Function}].isWrapper())
        break;
    }
    ProfiledLine &Line =
        Lines[Frames.empty() ? Site.Api : Frames.back().place()];
    if (Line.Sites.empty())
      Line.Frames = std::move(Frames);
    Line.Sites.push_back(&Site);
    Line.Spent += Site.Spent;
  }
  const auto Grouped = make_second_range(Lines);
  return {Grouped.begin(), Grouped.end()};
}

} // namespace gsohc
