//===- ResultData.h - The numbers that a program is run for -----*- C++ -*-===//
///
/// \file
/// Tells results from the counters, settings and line numbers that the report
/// of an error may mention. A result is an element of an array, what the device
/// has written, or a number that is computed from those.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FLOW_RESULTDATA_H
#define GSOHC_ANALYSIS_FLOW_RESULTDATA_H

#include "analysis/flow/EffectAnalysis.h"

namespace gsohc {

class ResultData {
public:
  ResultData(const InlinedCFG &Graph, const PointsTo &Memory,
             const EffectAnalysis &Effects);

  bool isHeldBy(ObjectId Id) const { return Holders[Id]; }
  /// Where the node reads results.
  llvm::SmallVector<Place, 1> readBy(NodeId At) const;

private:
  llvm::SmallVector<Place, 1> resultsAt(InstanceId In, ValueId Address,
                                        int64_t Size) const;
  bool carries(InstanceId In, ValueId Id, bool IsAmongResults) const;
  void addHolder(ObjectId Id);
  void propagate(NodeId At);

  const InlinedCFG &Graph;
  const PointsTo &Memory;
  llvm::BitVector Holders;
  /// The statements that read a result.
  llvm::DenseSet<std::pair<InstanceId, StatementId>> Readers;
  bool Changed = false;
};

} // namespace gsohc

#endif
