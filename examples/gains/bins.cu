// Throws balls into bins, and keeps the highest count that each bin has had.
//
// Every round makes a new vector for its counts.

#include "support.h"
#include <thrust/device_vector.h>

constexpr int Bins = 1 << 20, Rounds = 300;

static __global__ void scatter(int *Counts, int Round) {
  atomicAdd(&Counts[scramble(threadNumber() + Round * Bins) % Bins], 1);
}

static __global__ void keepHighest(int *Highest, const int *Counts) {
  Highest[threadNumber()] =
      max(Highest[threadNumber()], Counts[threadNumber()]);
}

// NOLINTNEXTLINE(bugprone-exception-escape): Thrust reports errors that way.
int main() {
  int *Highest, First;
  CHECK(cudaMalloc(&Highest, Bins * sizeof(int)));
  CHECK(cudaMemset(Highest, 0, Bins * sizeof(int)));
  measure("time", [&] {
    for (int Round = 0; Round < Rounds; ++Round) {
      thrust::device_vector<int> Counts(Bins);
      int *Raw = thrust::raw_pointer_cast(Counts.data());
      scatter<<<Bins / Threads, Threads>>>(Raw, Round);
      keepHighest<<<Bins / Threads, Threads>>>(Highest, Raw);
    }
  });
  CHECK(cudaMemcpy(&First, Highest, sizeof First, cudaMemcpyDeviceToHost));
  std::printf("first %d\n", First);
}
