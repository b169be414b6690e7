//===- Ranking.cpp - Joining findings and a profile by line ---------------===//

#include "tools/gsohc/profile/Ranking.h"
#include "tools/gsohc/commands/Explain.h"
#include "tools/gsohc/profile/Accounting.h"
#include "tools/gsohc/profile/Predictor.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

std::optional<CallCost> Ranking::costOf(const Diagnostic &Found) {
  if (Found.DiagnosticName == JitCheck)
    return CallCost{.Jit = Joined.run().total().Jit};
  if (!isAboutCalls(Found.DiagnosticName) ||
      Joined.hasChanged(Found.Message.FilePath))
    return std::nullopt;
  CallCost Spent = totalOf(Joined.sitesAt(Files.linesOf(Found)));
  // The first call to need a kernel compiles it, whichever call that is.
  Spent.Jit = 0;
  return Spent;
}

std::string Ranking::describe(const CallCost &Spent) const {
  if (Spent.Jit)
    return "compiled for " + formatTime(Spent.Jit) + ", " +
           formatShare(Spent.Jit, Joined.run().WallTime) + " of the run";
  if (Spent.Time == 0)
    return "no cost in the profile";
  std::string Text =
      (Spent.Blocked == Spent.Time ? "blocked " : "took ") +
      formatTime(Spent.Time) + " in " + counted(Spent.Calls, "call") + ", " +
      formatShare(Spent.Time, Joined.run().WallTime) + " of the run";
  if (Spent.RepeatedBytes)
    Text += "; " + formatBytes(Spent.RepeatedBytes) + " were there already";
  return Text;
}

std::string Ranking::describe(const Prediction &Made,
                              ArrayRef<Diagnostic> Findings) {
  std::string Text = Made.Measured.empty() ? "" : "; " + Made.Measured;
  if (Made.Gain == 0)
    return Text + "; a fix should save nothing";
  Text += "; a fix should save " + formatTime(Made.Gain) + ", or " +
          formatShare(Made.Gain, Joined.run().WallTime);
  if (!Made.Partner)
    return Text;
  const DiagnosticMessage &Other = Findings[*Made.Partner].Message;
  return (Text + ", together with that of " +
          sys::path::filename(Other.FilePath) + ":" +
          Twine(Files.position(Other.FilePath, Other.FileOffset).Line))
      .str();
}

static void sortByWorth(std::vector<CheckResult> &Listed) {
  auto Place = [](const CheckResult &R) {
    const DiagnosticMessage &At = R.Found.Message;
    return std::tie(At.FilePath, At.FileOffset, At.Message);
  };
  sort(Listed, [&](const CheckResult &A, const CheckResult &B) {
    const std::pair OfA(A.Gain, A.time()), OfB(B.Gain, B.time());
    return OfA != OfB ? OfA > OfB : Place(A) < Place(B);
  });
}

size_t Ranking::dropRefuted(std::vector<Diagnostic> &Findings) {
  Predictor Model(Joined, Files);
  return std::erase_if(Findings, [&](const Diagnostic &Found) {
    return Joined.run().HasDevice && Model.refutes(Found);
  });
}

std::vector<CheckResult> Ranking::rank(ArrayRef<Diagnostic> Findings) {
  std::vector<std::optional<Prediction>> Predictions(Findings.size());
  if (Joined.run().HasDevice)
    Predictions = Predictor(Joined, Files).predict(Findings);
  std::vector<CheckResult> Ranked;
  for (const auto &[Found, Made] : zip_equal(Findings, Predictions)) {
    CheckResult &Next = Ranked.emplace_back(CheckResult{Found, costOf(Found)});
    if (!Next.Spent)
      continue;
    std::string Text = describe(*Next.Spent);
    if (Made)
      Next.Gain = Made->Gain;
    if (Made && Next.time() != 0U)
      Text += describe(*Made, Findings);
    Next.Found.Message.Message += " (" + Text + ")";
  }
  sortByWorth(Ranked);
  return Ranked;
}

std::optional<CheckResult> Ranking::explain(const ProfiledLine &Line,
                                            ArrayRef<Report> Reports) {
  const std::optional<SourceLine> Place = Joined.locate(Line.Frames.back());
  if (!Place)
    return std::nullopt;
  Diagnostic Remark(UnfixedCall, Diagnostic::Remark, "");
  Remark.Message.Message =
      "this call has no fix (" + describe(Line.Spent) + ")";
  Remark.Message.FilePath = Place->first;
  Remark.Message.FileOffset = Files.startOfCode(*Place);

  // The analysis may speak of the call to a wrapper, or of the call in it.
  for (const SourceFrame &Frame : reverse(Line.Frames)) {
    const std::optional<SourceLine> At = Joined.locate(Frame);
    if (!At)
      continue;
    const std::optional<std::vector<Diagnostic>> Reasons =
        expectedToOptional(explainLine(Reports, At->first, At->second));
    if (!Reasons)
      continue;
    for (const Diagnostic &Reason : *Reasons) {
      if (Reason.Message.Message != CallStays)
        Remark.Notes.push_back(Reason.Message);
      append_range(Remark.Notes, Reason.Notes);
    }
    return CheckResult{Remark, Line.Spent};
  }
  Remark.Notes.emplace_back(Remark.Message).Message =
      "no blocking call was analysed here";
  return CheckResult{Remark, Line.Spent};
}

std::vector<CheckResult>
Ranking::explainUnfixed(ArrayRef<Diagnostic> Findings, ArrayRef<Report> Reports,
                        std::optional<uint64_t> Threshold) {
  std::set<SourceLine> Fixed;
  for (const Diagnostic &Found : Findings)
    if (!Found.Message.Fix.empty())
      Fixed.merge(Files.linesOf(Found));

  const uint64_t Least = Threshold.value_or(Joined.run().WallTime / 100);
  std::vector<CheckResult> Remarks;
  for (ProfiledLine &Line : groupByLine(Joined.run())) {
    Line.Spent = {};
    for (const ProfiledSite *Site : Line.Sites)
      if (Site->Spent.Blocked && !Joined.passesThrough(*Site, Fixed))
        Line.Spent += Site->Spent;
    Line.Spent.Jit = 0;
    if (!Line.Frames.empty() && Line.Spent.Blocked &&
        Line.Spent.Blocked >= Least)
      if (std::optional<CheckResult> Remark = explain(Line, Reports))
        Remarks.push_back(std::move(*Remark));
  }
  sortByWorth(Remarks);
  return Remarks;
}

} // namespace gsohc
