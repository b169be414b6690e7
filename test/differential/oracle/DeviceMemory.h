//===- DeviceMemory.h - How much device memory a run holds ----------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_DEVICEMEMORY_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_DEVICEMEMORY_H

#include "Scheduler.h"
#include <cstddef>
#include <vector>

namespace oracle {

/// A pool keeps what is freed into it, for its own allocations alone, until a
/// sync finds the free complete.
class DeviceMemory {
public:
  void allocate(size_t Size, bool FromPool);
  void free(size_t Size) { Held -= Size; }
  void freeIntoPool(size_t Size, const OperationSet &Free);
  void trimPool(const OperationSet &Awaited);

  size_t peak() const { return Peak; }

private:
  struct SpareBlock {
    size_t Size;
    OperationSet Free;
  };

  std::vector<SpareBlock> Pool;
  size_t Held = 0;
  size_t Peak = 0;
};

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_DEVICEMEMORY_H
