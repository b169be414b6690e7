//===- DeviceMemory.cpp - How much device memory a run holds --------------===//

#include "DeviceMemory.h"
#include <algorithm>
#include <utility>

namespace oracle {

void DeviceMemory::allocate(size_t Size, bool FromPool) {
  if (FromPool)
    for (SpareBlock &Spare : Pool) {
      const size_t Reused = std::min(Size, Spare.Size);
      Spare.Size -= Reused;
      Size -= Reused;
    }
  Held += Size;
  Peak = std::max(Peak, Held);
}

void DeviceMemory::freeIntoPool(size_t Size, const OperationSet &Free) {
  Pool.push_back({Size, Free});
}

void DeviceMemory::trimPool(const OperationSet &Awaited) {
  for (SpareBlock &Spare : Pool)
    if ((Spare.Free & ~Awaited).none())
      Held -= std::exchange(Spare.Size, 0);
}

} // namespace oracle
