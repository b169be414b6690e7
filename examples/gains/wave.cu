// Lets a wave run round a ring, with a source that changes in each step.
//
// A helper makes two short launches a step, and two buffers take turns.

#include "support.h"
#include <utility>

constexpr int Cells = 1 << 16, Steps = 2000;

static __global__ void excite(float *Height, int Step) {
  Height[0] += uniform(Step);
}

static __global__ void spread(float *Next, const float *Now) {
  const int Cell = threadNumber();
  Next[Cell] = (Now[(Cell + 1) % Cells] + Now[(Cell + Cells - 1) % Cells]) / 2;
}

static void advance(float *Next, float *Now, int Step) {
  excite<<<1, 1>>>(Now, Step);
  spread<<<Cells / Threads, Threads>>>(Next, Now);
  CHECK(cudaGetLastError());
}

static void simulate(float *Next, float *Now) {
  for (int Step = 0; Step < Steps; ++Step) {
    advance(Next, Now, Step);
    std::swap(Next, Now);
  }
}

int main() {
  float *Next, *Now, First;
  CHECK(cudaMalloc(&Next, Cells * sizeof(float)));
  CHECK(cudaMalloc(&Now, Cells * sizeof(float)));
  CHECK(cudaMemset(Now, 0, Cells * sizeof(float)));
  measure("time", [=] { simulate(Next, Now); });
  CHECK(cudaMemcpy(&First, Now, sizeof First, cudaMemcpyDeviceToHost));
  std::printf("first %.6f\n", First);
}
