//===- WorkClasses.cpp - Pieces of work that count as one -----------------===//

#include "analysis/flow/SyncSemantics.h"

using namespace llvm;

namespace gsohc {

const Effect &SyncSemantics::effectOf(WorkId Work) const {
  if (Work == UnseenWork)
    return Unseen;
  const auto Merged = ClassEffects.find(Work);
  return Merged == ClassEffects.end() ? Effects[Work] : Merged->second;
}

WorkId SyncSemantics::classOf(WorkId Work) const {
  if (Work >= FinishedWork)
    return Work;
  const Effect &Own = Effects[Work];
  const WorkId First =
      Classes
          .try_emplace({Graph[Work].Kind, Handles.stream(Work).Key, Own.Traits,
                        Own.Lasting.touches(HostVisible)},
                       Work)
          .first->second;
  ClassEffects.try_emplace(First, Own).first->second.Lasting.add(Own.Lasting);
  return First;
}

} // namespace gsohc
