//===- Predictor.cpp - What the fix of a finding should save --------------===//

#include "tools/gsohc/profile/Predictor.h"
#include "tools/gsohc/profile/Quantities.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace gsohc {

SourceLine Predictor::lineOf(const DiagnosticMessage &Message) {
  return {Message.FilePath,
          Files.position(Message.FilePath, Message.FileOffset).Line};
}

SiteList Predictor::sitesOf(const Diagnostic &Found, Remedy Kind) {
  Diagnostic Subject = Found;
  // These fixes replace a whole loop, and their notes name the other copies.
  const bool IsAroundLoop =
      is_contained({Remedy::PinMemory, Remedy::SkipRepeats}, Kind);
  if (IsAroundLoop)
    Subject.Message.Fix.clear();
  std::set<SourceLine> Lines = Files.linesOf(Subject);
  if (IsAroundLoop || Kind == Remedy::ReuseBuffer)
    for (const DiagnosticMessage &Note : Found.Notes)
      Lines.insert(lineOf(Note));
  SiteList Sites = Joined.sitesAt(Lines);
  erase_if(Sites,
           [&](const ProfiledSite *Site) { return !isConcerned(Kind, *Site); });
  if (Kind != Remedy::PinMemory || Found.Notes.empty())
    return Sites;

  // A buffer is named once, although the loop of the first note may copy it
  // back too. The size tells such copies.
  Subject.Message = Found.Notes.front();
  for (const ProfiledSite *Other : Joined.sitesAt(Files.linesOf(Subject)))
    if (!is_contained(Sites, Other) && any_of(Sites, [&](const auto *Named) {
          return Named->Spent.bytesPerCall() == Other->Spent.bytesPerCall();
        }))
      Sites.push_back(Other);
  return Sites;
}

bool Predictor::refutes(const Diagnostic &Found) {
  const std::optional<Remedy> Kind = remedyOf(Found);
  // A copy that should be asynchronous is worth a word at any size.
  if (!Kind || Found.DiagnosticName == "cuda-pageable-async-copy")
    return false;
  const SiteList Sites = sitesOf(Found, *Kind);
  // A function may get a small buffer from one caller, and a large one from
  // another.
  const bool HasCopy = any_of(Sites, [&](const ProfiledSite *Site) {
    return Kind != Remedy::Replay && Site->Spent.Bytes &&
           isWorthwhile(*Kind, Site->Spent);
  });
  // The checks learn of a repeated upload by its file's name alone.
  if (Kind == Remedy::SkipRepeats)
    return Joined.run().HasTransfers && !HasCopy;
  return !Sites.empty() && !HasCopy && !isWorthwhile(*Kind, totalOf(Sites));
}

/// Whether a function that leads to \p Wait goes on to \p Later, and only then
/// to the line \p Work.
bool Predictor::isAhead(const ProfiledSite &Later, const ProfiledSite &Wait,
                        const SourceLine &Work) const {
  for (const auto &[Own, Other] :
       zip(reverse(Wait.Stack), reverse(Later.Stack))) {
    if (Own == Other)
      continue;
    const std::optional<SourceLine> At = Joined.locate(Other);
    return At && At->first == Work.first && Own.Line < Other.Line &&
           At->second < Work.second;
  }
  return false;
}

/// The last call between \p Wait and the line \p Work.
const ProfiledSite *Predictor::lastAhead(const SourceLine &Work,
                                         const ProfiledSite &Wait,
                                         const SiteList &Moved) const {
  const ProfiledSite *Last = &Wait;
  SmallPtrSet<const ProfiledSite *, 8> Seen = {Last};
  while (Last->Next) {
    const ProfiledSite *Next = &Joined.run().Sites[*Last->Next];
    if (!Seen.insert(Next).second ||
        !(is_contained(Moved, Next) || isAhead(*Next, Wait, Work)))
      break;
    Last = Next;
  }
  return Last;
}

/// The first note points at the work. All the host's time between the two calls
/// around it is taken for its time.
uint64_t Predictor::gainOfOverlap(const Diagnostic &Found,
                                  const SiteList &Waits) {
  const SourceLine Work =
      lineOf(Found.Notes.empty() ? Found.Message : Found.Notes.front());
  DenseMap<const ProfiledSite *, uint64_t> WaitedAhead;
  for (const ProfiledSite *Wait : Waits)
    WaitedAhead[lastAhead(Work, *Wait, Waits)] += Wait->Spent.Waited;
  uint64_t Gain = 0;
  for (const auto &[Site, Waited] : WaitedAhead)
    Gain += std::min(Site->Spent.HostTime, Waited);
  return Gain;
}

/// The notes point at the stages, of which the longest hides the others.
uint64_t Predictor::gainOfPipeline(const Diagnostic &Found) {
  uint64_t Longest = 0;
  for (const DiagnosticMessage &Stage : Found.Notes)
    Longest =
        std::max(Longest, totalOf(Joined.sitesAt({lineOf(Stage)})).DeviceTime);
  const CallCost Loop = totalOf(sitesOf(Found, Remedy::Pipeline));
  return minus(Loop.DeviceTime + Loop.Idle, Longest);
}

static std::string describeGuess(Remedy Kind, const SiteList &Sites) {
  CallCost Work;
  for (const ProfiledSite *Site : Sites)
    if (Kind == Remedy::Replay ? !Site->Spent.Blocked : Site->Spent.Bytes != 0)
      Work += Site->Spent;
  if (Work.Calls && Kind == Remedy::Replay)
    return "a launch ran for " + formatTime(Work.DeviceTime / Work.Calls);
  if (Work.Calls &&
      is_contained({Remedy::MergeCopies, Remedy::PinMemory}, Kind))
    return "a copy had " + formatBytes(Work.bytesPerCall());
  return "";
}

Prediction Predictor::predictAlone(const Diagnostic &Found, Remedy Kind,
                                   const SiteList &Sites) {
  if (Kind == Remedy::Overlap)
    return {gainOfOverlap(Found, Sites)};
  if (Kind == Remedy::Pipeline)
    return {gainOfPipeline(Found)};
  if (Kind == Remedy::Precompile)
    return {gainOf(Kind, Joined.run().total())};
  Prediction Made{.Measured = describeGuess(Kind, Sites)};
  for (const ProfiledSite *Site : Sites)
    Made.Gain += gainOf(Kind, Site->Spent);
  return Made;
}

std::vector<std::optional<Prediction>>
Predictor::predict(ArrayRef<Diagnostic> Findings) {
  std::vector<std::optional<Prediction>> Made(Findings.size());
  std::map<size_t, SiteList> Moves;
  // The waits that a fix deletes, and its finding, by the site that follows.
  std::multimap<const ProfiledSite *, std::pair<const ProfiledSite *, size_t>>
      Deleted;
  for (const auto &[Position, Found] : enumerate(Findings)) {
    const std::optional<Remedy> Kind = remedyOf(Found);
    if (!Kind || Joined.hasChanged(Found.Message.FilePath))
      continue;
    const SiteList Sites = sitesOf(Found, *Kind);
    Made[Position] = predictAlone(Found, *Kind, Sites);
    if (Kind == Remedy::Overlap)
      Moves[Position] = Sites;
    for (const ProfiledSite *Site : Sites)
      if (Kind == Remedy::StopWaiting && Site->Next)
        Deleted.insert({&Joined.run().Sites[*Site->Next], {Site, Position}});
  }

  // A call that moves finds the device idle if a wait stands ahead of it. Then
  // neither fix gains without the other.
  for (auto &[Position, Waits] : Moves) {
    std::set<size_t> Partners;
    for (const ProfiledSite *Moved : SiteList(Waits))
      for (const auto &[Wait, Partner] :
           make_second_range(make_range(Deleted.equal_range(Moved))))
        if (!is_contained(Waits, Wait)) {
          Waits.push_back(Wait);
          Partners.insert(Partner);
        }
    const uint64_t Gain = gainOfOverlap(Findings[Position], Waits);
    for (const size_t Partner : Partners)
      for (const auto &[Own, Other] :
           {std::pair(Position, Partner), std::pair(Partner, Position)})
        if (Made[Own]->Gain < Gain)
          Made[Own] = {Gain, Other};
  }
  return Made;
}

} // namespace gsohc
