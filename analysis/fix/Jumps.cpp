//===- Jumps.cpp - The jumps that a declaration must not meet -------------===//

#include "analysis/fix/Jumps.h"

using namespace llvm;

namespace gsohc {

bool isNamedOutside(const SourceFunction &Body, Span S, TextRange Within,
                    StringRef Name) {
  return Body.Source.mentions({Body[0].Begin, Within.Begin}, Name) ||
         Body.Source.mentions({Within.End, Body[0].End}, Name) ||
         any_of(seq(Body.size()), [&](StatementId Other) {
           return !Body.contains(S, Other) &&
                  is_contained(Body[Other].InactiveNames, Name);
         });
}

bool isJumpedInto(const SourceFunction &Body, Span S) {
  // Inactive text may follow the last statement of a block.
  const TextRange Within{Body[S.First].Begin,
                         Body.isInBlock(S.Last) && Body.next(S.Last) == NoId
                             ? Body[Body[S.Last].Parent].End
                             : Body[S.Last].End};
  SmallVector<StringRef, 0> Labels = Body.Source.labels(Within);
  for (const StatementId Id : seq(S.First, Body[S.Last].AfterLast)) {
    // A label in a macro, or on an unbraced body, makes its statement fixed.
    const bool IsLabel = Body[Id].Kind == StatementKind::Label;
    if (!IsLabel &&
        (Body[Id].Kind != StatementKind::Simple || !Body[Id].IsFixed))
      continue;
    StatementId Switch = Id;
    while (Switch != NoId && Body[Switch].Kind != StatementKind::Switch)
      Switch = Body[Switch].Parent;
    if ((Switch != NoId && !Body.contains(S, Switch)) ||
        (IsLabel && !Body.Source.slice(Body.range(Id)).ends_with(":")))
      return true;
    append_range(Labels, Body[Id].InactiveNames);
  }
  return any_of(Labels, [&](StringRef Label) {
    // A computed jump need not name the label where it stands.
    return Body.Source.slice(Within).contains(("&&" + Label).str()) ||
           isNamedOutside(Body, S, Within, Label);
  });
}

} // namespace gsohc
