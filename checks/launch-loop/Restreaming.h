//===- Restreaming.h - Work on a stream that a lambda is given --*- C++ -*-===//
///
/// \file
/// The default stream cannot be captured, so a lambda takes the stream for its
/// work as a parameter, and hands it on to the helpers that it calls.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_LAUNCH_LOOP_RESTREAMING_H
#define GSOHC_CHECKS_LAUNCH_LOOP_RESTREAMING_H

#include "analysis/fix/FixPlanner.h"

namespace gsohc {

class Restreaming {
public:
  Restreaming(const FixPlanner &Fixes, const SourceFunction &Body,
              std::string Parameter)
      : Parameter(std::move(Parameter)), Fixes(Fixes), Body(Body) {}

  /// Takes in a launch, a fill or a copy that runs under the body.
  std::optional<Obstacle> add(CallContext Context, NodeId Work);

  /// The stream that all work was on, as the body writes it.
  llvm::StringRef stream() const { return *Stream; }
  /// The name for the lambda's parameter. It hides the body's variable if that
  /// is passed to helpers, so that the statements stay as they are.
  llvm::StringRef parameter() const { return IsHandedOn ? *Stream : Parameter; }
  /// The edits within a part of the body, and those of other functions.
  llvm::SmallVector<Edit> editsWithin(TextRange Part) const;
  llvm::SmallVector<Edit> editsOfHelpers() const;

private:
  std::optional<Edit> restream(const SourceText &Source, const ApiText &Text,
                               OperationKind Kind) const;
  Cause extend(const SourceFunction &Helper);
  void append(const SourceText &Source, const ListEnd &List,
              const llvm::Twine &Item);
  Cause passDown(CallContext Context, NodeId Work);
  Cause agreeOn(llvm::StringRef Written);

  const std::string Parameter;
  const FixPlanner &Fixes;
  const SourceFunction &Body;
  std::optional<std::string> Stream;
  bool IsHandedOn = false;
  std::map<Location, Edit> Edits;
};

} // namespace gsohc

#endif
