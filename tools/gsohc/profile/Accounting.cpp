//===- Accounting.cpp - From single calls to the costs of lines -----------===//

#include "tools/gsohc/profile/Accounting.h"
#include "analysis/index/Hashing.h"
#include <set>

using namespace llvm;

namespace gsohc {

using SiteCosts = std::map<std::pair<SourceStack, std::string>, CallCost>;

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

static void addTrace(const ProcessTrace &Trace, SiteCosts &Costs,
                     uint64_t &StartupTime) {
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
      StartupTime += Time;
      continue;
    }
    Spent += costOf(Call, Time);
    // One call to the runtime may make several to the driver.
    if (Call.Kind != trace::CallKind::Loading)
      Spent.Calls += std::exchange(LastCounted[Call.Thread],
                                   Call.Correlation) != Call.Correlation;
  }

  for (const auto &[Site, Spent] : zip_equal(Trace.Sites, BySite))
    if (Spent.Calls || Spent.Time || Spent.Jit)
      Costs[{Site.Stack, Site.Api}] += Spent;
  if (UnclaimedJit)
    Costs[{{}, "(another call)"}].Jit += UnclaimedJit;
}

void addTraces(Profile &Run, ArrayRef<ProcessTrace> Traces) {
  SiteCosts Costs;
  for (const ProcessTrace &Trace : Traces)
    addTrace(Trace, Costs, Run.StartupTime);

  std::set<std::string> Files;
  for (const auto &[Site, Spent] : Costs) {
    Run.Sites.push_back({Site.second, Site.first, Spent});
    for (const SourceFrame &Frame : Site.first)
      Files.insert(Frame.File);
  }
  sort(Run.Sites, [](const ProfiledSite &A, const ProfiledSite &B) {
    return std::tie(A.Spent.Stalled, A.Spent.Time, B.Stack, B.Api) >
           std::tie(B.Spent.Stalled, B.Spent.Time, A.Stack, A.Api);
  });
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
