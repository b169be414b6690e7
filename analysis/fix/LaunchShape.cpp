//===- LaunchShape.cpp - How many threads a launch has --------------------===//

#include "analysis/fix/LaunchShape.h"

using namespace llvm;

namespace gsohc {

LaunchShape LaunchShape::of(Formulas &Values, NodeId Launch) {
  constexpr int64_t DimensionSize = 4;
  LaunchShape Shape;
  Polynomial *Volume = &Shape.Blocks;
  for (const Operand &O : Values.Root.Graph[Launch].Op->Operands) {
    if (O.Use != Role::Extent)
      continue;
    for (const int64_t Axis : seq(3))
      *Volume =
          *Volume *
          Values.read(Launch, O.Value, DimensionSize, Axis * DimensionSize)
              .Index;
    Volume = &Shape.Threads;
  }
  return Shape;
}

} // namespace gsohc
