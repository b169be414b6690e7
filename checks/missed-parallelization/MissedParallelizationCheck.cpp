//===- MissedParallelizationCheck.cpp - cuda-missed-parallelization -------===//

#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/Transfer.h"
#include "checks/Planner.h"
#include "checks/missed-parallelization/HostSteps.h"

using namespace llvm;

namespace gsohc {

/// Whether two nodes are in different branches of one `if`.
static bool exclude(const InlinedCFG &Graph, NodeId A, NodeId B) {
  const SmallVector<StatementInstance> Left = statementsAround(Graph, A),
                                       Right = statementsAround(Graph, B);
  const auto [L, R] =
      std::mismatch(Left.rbegin(), Left.rend(), Right.rbegin(), Right.rend());
  return L != Left.rbegin() && L != Left.rend() && R != Right.rend() &&
         L[-1].text(Graph).Kind == StatementKind::If && L->In == L[-1].In &&
         R->In == L->In;
}

/// The transfer that is the nearest step on \p Use's buffer, apart from the
/// parallel loops, which could move to the device as well.
template <typename Range>
static const HostStep *nearest(const InlinedCFG &Graph, HostStep::Form Wanted,
                               const HostStep &Use, Range &&Steps) {
  for (const HostStep &Next : Steps) {
    if (Next.Buffer != Use.Buffer || Next.Kind == HostStep::Read ||
        exclude(Graph, Next.At, Use.At))
      continue;
    if (Next.Kind != HostStep::Update)
      return Next.Kind == Wanted ? &Next : nullptr;
  }
  return nullptr;
}

static void report(FixPlanner &Fixes, RootAnalysis &Root,
                   const HostStep &Download, const HostStep &Write,
                   const HostStep &Upload) {
  const std::optional<CommonCaller> Both =
      CommonCaller::of(Fixes, Root, Download.At, Upload.At);
  if (!Both)
    return;
  const std::string In = HostEnd{Download.Address}.name(Root, Download.At,
                                                        Both->Context.In),
                    Out = HostEnd{Upload.Address}.name(Root, Upload.At,
                                                       Both->Context.In);
  const SourceFunction &Body =
      *Fixes.bodyOf(*Root.Graph.instance(Write.Loop.In).Def);
  Fixes.warn(
      Body,
      {.Where = Body.Source.at(Body[Write.Loop.Id].Begin),
       .Message = "the iterations of this host loop are independent; as a "
                  "kernel, it would save the round trip that downloads " +
                  In + " and uploads " +
                  (Download.Buffer == Upload.Buffer ? "it again" : Out),
       .Notes = {Fixes.note(Root, Download.At, In + " is downloaded here"),
                 Fixes.note(Root, Upload.At, Out + " is uploaded here")},
       .Amount = Write.Iterations});
}

/// Reports the parallel host loops between a download and an upload.
static void planRoundTrips(FixPlanner &Fixes, RootAnalysis &Root) {
  const std::vector<HostStep> All = listHostSteps(Fixes, Root);
  const ArrayRef<HostStep> Steps = All;
  for (const size_t Index : seq(Steps.size())) {
    const HostStep &Write = Steps[Index];
    const HostStep *Upload =
        Write.Kind == HostStep::Update || Write.Kind == HostStep::Overwrite
            ? nearest(Root.Graph, HostStep::Upload, Write,
                      Steps.drop_front(Index + 1))
            : nullptr;
    if (!Upload)
      continue;
    const ArrayRef<HostStep> Before = Steps.take_front(Index);
    SmallVector<const HostStep *> Downloads;
    for (const HostStep &Read : reverse(Before)) {
      if (Read.Loop != Write.Loop)
        break;
      if (Read.Kind == HostStep::Read)
        Downloads.push_back(
            nearest(Root.Graph, HostStep::Download, Read, reverse(Before)));
    }
    // If most of what it reads never left the host, a kernel would trade one
    // upload for others.
    if (2 * size_t(count(Downloads, nullptr)) > Downloads.size())
      continue;
    // Host code that needs the data before the upload needs the download too.
    for (const HostStep *Download : Downloads)
      if (Download && std::none_of(&Write, Upload, [&](const HostStep &Next) {
            return Next.Kind == HostStep::Other &&
                   Next.Buffer == Download->Buffer;
          }))
        report(Fixes, Root, *Download, Write, *Upload);
  }
}

CheckPlan describeMissedParallelization() {
  return {.Planners = {{Phase::Advise, planRoundTrips}},
          .Least = Threshold{"MinIterations", 32}};
}

} // namespace gsohc
