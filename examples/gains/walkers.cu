// Moves random walkers, and keeps the path of the first.
//
// Each step downloads one number, which nothing reads until the end.

#include "support.h"

constexpr int Walkers = 1 << 16, Steps = 2000;

static __global__ void walk(float *Positions, int Step) {
  Positions[threadNumber()] += uniform(threadNumber() + Step * Walkers) - 0.5f;
}

int main() {
  float *Positions, Path[Steps], Sum = 0;
  CHECK(cudaMalloc(&Positions, Walkers * sizeof(float)));
  CHECK(cudaMemset(Positions, 0, Walkers * sizeof(float)));
  measure("time", [Positions, &Path] {
    for (int Step = 0; Step < Steps; ++Step) {
      walk<<<Walkers / Threads, Threads>>>(Positions, Step);
      CHECK(cudaMemcpy(&Path[Step], Positions, sizeof(float),
                       cudaMemcpyDeviceToHost));
    }
  });
  for (const float Position : Path)
    Sum += Position;
  std::printf("sum %.3f\n", Sum);
}
