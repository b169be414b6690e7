//===- GraphDump.h - An InlinedCFG as text, for developers ------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LINK_GRAPHDUMP_H
#define GSOHC_ANALYSIS_LINK_GRAPHDUMP_H

#include "analysis/facts/Dump.h"
#include "analysis/link/InlinedCFG.h"

namespace gsohc {

/// Prints the reachable nodes in the graph's order, under their instances.
void dumpGraph(const InlinedCFG &Graph, LineFinder LineOf,
               llvm::raw_ostream &Out);

} // namespace gsohc

#endif
