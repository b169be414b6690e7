//===- KernelUse.h - What a kernel is seen to do with an operand *- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FACTS_KERNELUSE_H
#define GSOHC_ANALYSIS_FACTS_KERNELUSE_H

#include "analysis/facts/Operation.h"

namespace gsohc {

/// An operand's role says what a kernel may do. This says what its text shows,
/// which is what a warning needs.
enum class KernelUse : uint8_t {
  /// Nothing is known to set it apart from its role.
  Plain,
  /// Every write is atomic.
  Atomic,
  /// It reads pointers there, and may write through them.
  Table,
  /// It writes neither there nor through pointers there.
  ReadOnly
};

/// A launch keeps the uses of its first operands in its Immediate.
constexpr size_t KernelUseBits = 2, KernelUseLimit = 31;

inline int64_t encodeKernelUse(size_t Index, KernelUse Use) {
  return Index < KernelUseLimit ? int64_t(Use) << (Index * KernelUseBits) : 0;
}

/// \p O is one of the operands of \p Op.
inline KernelUse kernelUseOf(const Operation &Op, const Operand &O) {
  const size_t Index = &O - Op.Operands.begin();
  return Op.Kind == OperationKind::Launch && Index < KernelUseLimit
             ? KernelUse(Op.Immediate >> (Index * KernelUseBits) &
                         ((1 << KernelUseBits) - 1))
             : KernelUse::Plain;
}

} // namespace gsohc

#endif
