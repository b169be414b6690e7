//===- WorkClasses.cpp - Pieces of work that count as one -----------------===//

#include "analysis/flow/SyncSemantics.h"

using namespace llvm;

namespace gsohc {

/// Past this many classes, further streams of the program's count as unknown.
/// A graph that is past its own limit is left to run out of steps instead, as
/// the checks would spend minutes on it.
static constexpr size_t ClassLimit = 64;

const Effect &SyncSemantics::effectOf(WorkId Work) const {
  if (Work == UnseenWork)
    return Unseen;
  const auto Merged = ClassEffects.find(Work);
  return Merged == ClassEffects.end() ? Effects[Work] : *Merged->second;
}

bool SyncSemantics::areAlike(WorkId L, WorkId R) const {
  if (std::max(L, R) >= FinishedWork || Graph[L].Kind != Graph[R].Kind ||
      Handles.stream(L).Key != Handles.stream(R).Key)
    return false;
  const Effect &Left = effectOf(L), &Right = effectOf(R);
  // Which of its callers' objects a kernel is given does not show in effects.
  return Left.Traits == Right.Traits && equal(Left.Lasting, Right.Lasting) &&
         (Linked.view() != View::Library ||
          Left.Lasting.of(PointsTo::Unknown).empty());
}

WorkId SyncSemantics::classOf(WorkId Work) const {
  if (Work >= FinishedWork)
    return Work;
  const Effect &Own = Effects[Work];
  const Handle &Stream = Handles.stream(Work);
  std::tuple Key(Graph[Work].Kind, Stream.Key, Own.Traits,
                 Own.Lasting.touches(HostVisible));
  if (Classes.size() >= ClassLimit && !Graph.isPastLimit() &&
      !Stream.isDefault() && !Classes.contains(Key))
    std::get<1>(Key) = NoId;
  const WorkId First = Classes.try_emplace(Key, Work).first->second;
  std::unique_ptr<Effect> &Merged = ClassEffects[First];
  if (!Merged)
    Merged = std::make_unique<Effect>(Own);
  Merged->Lasting.add(Own.Lasting);
  return First;
}

} // namespace gsohc
