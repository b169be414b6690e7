// Lets a rod cool, and keeps a log of the temperature at its end.
//
// The temperature comes down in every step, but only one in fifty logs it.

#include "support.h"

constexpr int Cells = 1 << 16, Steps = 2000;

static __global__ void cool(float *Rod, int Step) {
  const int Cell = threadNumber();
  Rod[Cell] = 0.999f * Rod[Cell] + uniform(Cell + Step);
}

int main() {
  float *Rod;
  CHECK(cudaMalloc(&Rod, Cells * sizeof(float)));
  CHECK(cudaMemset(Rod, 0, Cells * sizeof(float)));
  double Log = 0;
  measure("time", [&] {
    for (int Step = 0; Step < Steps; ++Step) {
      cool<<<Cells / Threads, Threads>>>(Rod, Step);
      float End;
      CHECK(cudaMemcpy(&End, Rod, sizeof End, cudaMemcpyDeviceToHost));
      if (Step % 50 == 0)
        Log += End;
    }
  });
  std::printf("log %.3f\n", Log);
}
