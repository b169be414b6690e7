//===- Analysis.cpp - From facts to reports -------------------------------===//

#include "analysis/Analysis.h"
#include "analysis/plan/Planners.h"
#include "analysis/streams/Planners.h"
#include "analysis/transfers/Planners.h"

using namespace llvm;

namespace gsohc {

static void planRoots(Workspace &W, void (*Plan)(Workspace &, Context &)) {
  for (Context &Ctx : W.contexts())
    if (Ctx.P.isComplete())
      Plan(W, Ctx);
}

/// Each planner proves its fix on the program with all earlier fixes applied.
/// That program waits least, so the proof holds for any subset of them.
static void plan(Workspace &W) {
  planRoots(W, planForgottenStreams);
  for (const Body *B : W.Restreamed)
    for (const Activation A : B->Activations)
      W.freeze(*A.Ctx,
               "another fix changes the streams, so this takes another run");

  // A move leaves its calls where they are in the graph, so it comes last.
  for (const auto Plan :
       {planDeletions, planRepeatedCopies, planLoopCopies, planScratchBuffers,
        planSinks, planNarrowing, planMoves, planLoopStalls, planPipelines})
    for (const Body *B : W.bodies())
      if (B->Frozen.empty())
        Plan(W, *B);

  for (const auto Plan : {planStreamStalls, planPinning, planMissingWaits})
    planRoots(W, Plan);
}

static void analyzeView(ArrayRef<Unit> Units, View Seen,
                        SourceReader ReadSource, std::vector<Report> &Reports) {
  const Program Linked(Units, Seen);
  if (none_of(Linked.definitions(),
              [](const Definition &D) { return D.UsesDevice; }))
    return;
  Workspace W(Linked, ReadSource, Reports);
  plan(W);
  W.reportRefusals();
}

std::vector<Report> analyze(ArrayRef<Unit> Units, Extent Seen,
                            SourceReader ReadSource) {
  StringMap<StringRef> Texts;
  auto ReadOnce = [&](const SourceFile &File) {
    const auto [It, IsNew] = Texts.try_emplace(File.Path);
    if (IsNew)
      It->second = ReadSource(File);
    return It->second;
  };
  std::vector<Report> Reports(Units.size());
  if (Seen == Extent::WholeProgram) {
    analyzeView(Units, View::WholeProgram, ReadOnce, Reports);
  } else {
    analyzeView(Units, View::MainFiles, ReadOnce, Reports);
    analyzeView(Units, View::Headers, ReadOnce, Reports);
  }
  return Reports;
}

} // namespace gsohc
