//===- FaultInjector.h - One failing call, and what it spoils -------------===//
//
// The failing kernel and its successors still run, so the program takes its
// usual path. What they write is marked as spoilt instead, which shows exactly
// when the host uses a result that real hardware would not have produced.
// A failing copy delivers nothing, which spoils its destination for everyone.
//
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_FAULTINJECTOR_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_FAULTINJECTOR_H

#include "Memory.h"
#include "RaceDetector.h"
#include "Scheduler.h"
#include <optional>
#include <set>

namespace oracle {

enum class Fault {
  None,
  /// The kernel starts and fails. Sticky once the host has waited for it.
  Execution,
  /// The launch is rejected. Only the last-error slot knows.
  Launch,
  /// These two do nothing, and only their result says so.
  Allocation,
  Copy,
};

class FaultInjector {
public:
  void fail(const Operation &Kernel, Fault Kind);
  void failToDeliver(Range Bytes);

  /// Whether calls on \p Device must fail once \p Awaited is known to be over.
  bool isSticky(int Device, const OperationSet &Awaited) const;

  void noteDeviceWrite(const Operation &Op, Range Bytes);
  void noteHostRead(Range Bytes) const;
  void noteAnyAccess(Range Bytes, Access Mode);
  void forget(Range Bytes);

private:
  struct FailedKernel {
    unsigned Id;
    int Device;
    Fault Kind;
  };

  std::optional<FailedKernel> Failed;
  std::set<uintptr_t> SpoiltBytes;
  std::set<uintptr_t> UndeliveredBytes;
};

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_FAULTINJECTOR_H
