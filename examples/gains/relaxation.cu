// Relaxes a ring towards its mean, and looks at the result now and then.
//
// Most iterations are just four short launches.

#include "support.h"

constexpr int Cells = 1 << 16, Limit = 1000;

static __global__ void seed(float *Ring) {
  Ring[threadNumber()] = uniform(threadNumber());
}

static __global__ void relax(float *Ring, int Colour) {
  const int Cell = threadNumber();
  if (Cell % 2 == Colour)
    Ring[Cell] =
        (Ring[(Cell + 1) % Cells] + Ring[(Cell + Cells - 1) % Cells]) / 2;
}

int main() {
  float *Ring, First = 0;
  CHECK(cudaMalloc(&Ring, Cells * sizeof(float)));
  seed<<<Cells / Threads, Threads>>>(Ring);
  measure("time", [Ring, &First] {
    for (int Step = 1; Step <= Limit; ++Step) {
      relax<<<Cells / Threads, Threads>>>(Ring, 0);
      relax<<<Cells / Threads, Threads>>>(Ring, 1);
      relax<<<Cells / Threads, Threads>>>(Ring, 0);
      relax<<<Cells / Threads, Threads>>>(Ring, 1);
      if (Step % 100 == 0) {
        CHECK(cudaMemcpy(&First, Ring, sizeof First, cudaMemcpyDeviceToHost));
        if (First < 0.01f)
          break;
      }
    }
  });
  std::printf("first %.6f\n", First);
}
