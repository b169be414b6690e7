// Restocks items on the device, and values them on the host.
//
// The loop reads a device vector by element, and each element is a copy.

#include "support.h"
#include <thrust/device_vector.h>

constexpr int Items = 2000;

static __global__ void restock(unsigned *Stock) {
  if (const int Item = threadNumber(); Item < Items)
    Stock[Item] += scramble(Item) % 100;
}

static double valueOf(const thrust::device_vector<unsigned> &Stock) {
  double Value = 0;
  for (size_t Item = 0; Item < Stock.size(); ++Item)
    Value += Stock[Item] * uniform(Item);
  return Value;
}

// NOLINTNEXTLINE(bugprone-exception-escape): Thrust reports errors that way.
int main() {
  thrust::device_vector<unsigned> Stock(Items);
  double Value = 0;
  measure("time", [&] {
    restock<<<Items / Threads + 1, Threads>>>(Stock.data().get());
    Value = valueOf(Stock);
  });
  std::printf("value %.3f\n", Value);
}
