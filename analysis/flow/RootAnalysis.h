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

struct Context {
  Context(const Program &Linked, const Definition &Root)
      : Resolved(resolve(Linked, Root)), G(Resolved->G), M(Resolved->M),
        E(G, M), T(G, M, E), H(Linked, G, M, E, T), Err(G, M, E),
        R(Linked, G, M, E, T, H, Err), P(G, E, Err, R), F(G, M, E, T, H, Err) {}
  Context(const Context &) = delete;

  std::unique_ptr<const Resolution> Resolved;
  const Graph &G;
  const Memory &M;
  Effects E;
  Terms T;
  Handles H;
  Errors Err;
  Rules R;
  Pending P;
  Flights F;
};

} // namespace gsohc

#endif
