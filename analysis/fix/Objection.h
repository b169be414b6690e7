//===- Objection.h - An obstacle, in the user's terms -----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_OBJECTION_H
#define GSOHC_ANALYSIS_FIX_OBJECTION_H

#include "analysis/flow/Obstacle.h"
#include "analysis/report/Report.h"

namespace gsohc {

struct Objection {
  Location Where;
  Cause Why = Cause::None;
  /// Names the buffer, function, macro or directive, if there is one to name.
  std::string Detail;
  std::optional<Note> Origin;
  /// What it rests on, beyond the program at hand.
  enum { Nothing, OtherBuild, ProfilerRange, UnseenCaller } Doubt = Nothing;

  bool concernsUnseenUsers() const {
    return Doubt == UnseenCaller ||
           llvm::is_contained({Cause::UnknownCallers, Cause::UnseenWork,
                               Cause::UnseenIncluders,
                               Cause::UnseenInstantiations},
                              Why);
  }
  /// The note of a finding that it keeps from having a fix.
  Note asNote() const { return {Where, "there is no fix: " + message()}; }
  std::string message() const {
    return textOf(Why).str() + (Detail.empty() ? "" : " (" + Detail + ")");
  }
};

/// A fix that was considered for a statement, and refused.
struct Attempt {
  /// The position of its planner in the schedule; NoId if none got that far.
  unsigned Planner = NoId;
  /// What would have become of the statement, such as "deleted".
  llvm::StringRef Fix;
  Objection Found;
};

} // namespace gsohc

#endif
