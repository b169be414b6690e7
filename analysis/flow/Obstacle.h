//===- Obstacle.h - What stands in the way of a fix -------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FLOW_OBSTACLE_H
#define GSOHC_ANALYSIS_FLOW_OBSTACLE_H

#include "analysis/link/InlinedCFG.h"

namespace gsohc {

enum class Cause : uint8_t {
  None,
#define CAUSE(Id, Code, Text) Id,
#include "analysis/flow/Causes.def"
};

llvm::StringRef codeOf(Cause Why);
llvm::StringRef textOf(Cause Why);

/// The first of \p Causes that is not None.
inline Cause firstOf(std::initializer_list<Cause> Causes) {
  const Cause *Found =
      llvm::find_if(Causes, [](Cause Why) { return Why != Cause::None; });
  return Found == Causes.end() ? Cause::None : *Found;
}

struct Obstacle {
  NodeId At = NoId;
  Cause Why = Cause::None;
  /// Where the obstacle arose, if that is elsewhere: the work that is pending,
  /// or the node at which the analysis lost track of it.
  NodeId Origin = NoId;
};

} // namespace gsohc

#endif
