//===- RootAnalysis.h - Everything that is known under one root -*- C++ -*-===//
///
/// \file
/// The analyses of one root, in the order in which they build on each other.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_ROOTANALYSIS_H
#define GSOHC_ANALYSIS_FLOW_ROOTANALYSIS_H

#include "analysis/flow/InFlightAnalysis.h"
#include "analysis/flow/PendingWorkAnalysis.h"
#include "analysis/link/Resolution.h"

namespace gsohc {

struct RootAnalysis {
  RootAnalysis(const Program &Linked, const Definition &Entry,
               const InliningPolicy &Policy = {})
      : Resolved(Linked, Entry, Policy), Graph(Resolved.Graph),
        Memory(Resolved.Memory), Effects(Graph, Memory),
        Values(Graph, Memory, Effects),
        Handles(Linked, Graph, Memory, Effects, Values),
        Statuses(Graph, Memory, Effects),
        Semantics(Linked, Graph, Memory, Effects, Values, Handles, Statuses),
        Pending(Graph, Effects, Statuses, Semantics),
        InFlight(Graph, Memory, Effects, Values, Handles, Statuses) {}
  RootAnalysis(const RootAnalysis &) = delete;

  const Resolution Resolved;
  const InlinedCFG &Graph;
  const PointsTo &Memory;
  EffectAnalysis Effects;
  ValueNumbering Values;
  HandleAnalysis Handles;
  StatusChecks Statuses;
  SyncSemantics Semantics;
  PendingWorkAnalysis Pending;
  InFlightAnalysis InFlight;
};

} // namespace gsohc

#endif
