// Floods a valley from its springs, until the water rises no further.
//
// The host fetches a flag after each short step, just to start the next.

#include "support.h"

constexpr int Cells = 1 << 16, SpringDistance = 2048;

static __global__ void drain(int *Flooded) {
  Flooded[threadNumber()] = threadNumber() % SpringDistance == 0;
}

static __global__ void spread(int *Next, const int *Now, int *Changed) {
  const int Cell = threadNumber();
  Next[Cell] = Now[Cell];
  if (Cell > 0 && !Now[Cell] && Now[Cell - 1]) {
    Next[Cell] = Now[Cell - 1] + 1;
    *Changed = 1;
  }
}

static void flood(int *Even, int *Odd, int *Flag) {
  drain<<<Cells / Threads, Threads>>>(Even);
  int Changed;
  do {
    Changed = 0;
    CHECK(cudaMemcpy(Flag, &Changed, sizeof Changed, cudaMemcpyHostToDevice));
    spread<<<Cells / Threads, Threads>>>(Odd, Even, Flag);
    spread<<<Cells / Threads, Threads>>>(Even, Odd, Flag);
    CHECK(cudaMemcpy(&Changed, Flag, sizeof Changed, cudaMemcpyDeviceToHost));
  } while (Changed);
}

int main() {
  int *Even, *Odd, *Flag, Last;
  CHECK(cudaMalloc(&Even, Cells * sizeof(int)));
  CHECK(cudaMalloc(&Odd, Cells * sizeof(int)));
  CHECK(cudaMalloc(&Flag, sizeof(int)));
  measure("time", [&] { flood(Even, Odd, Flag); });
  CHECK(
      cudaMemcpy(&Last, Even + Cells - 1, sizeof Last, cudaMemcpyDeviceToHost));
  std::printf("last cell floods at %d\n", Last);
}
