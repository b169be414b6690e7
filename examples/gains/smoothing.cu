// Smooths a signal again and again.
//
// The function for one pass allocates its scratch memory on each call.

#include "support.h"

constexpr int Samples = 1 << 18, Passes = 300;

static __global__ void seed(float *Signal) {
  Signal[threadNumber()] = uniform(threadNumber());
}

static __global__ void average(float *Out, const float *In) {
  Out[threadNumber()] =
      (In[threadNumber()] + In[(threadNumber() + 1) % Samples]) / 2;
}

static void smooth(float *Signal) {
  float *Scratch;
  CHECK(cudaMalloc(&Scratch, Samples * sizeof(float)));
  average<<<Samples / Threads, Threads>>>(Scratch, Signal);
  average<<<Samples / Threads, Threads>>>(Signal, Scratch);
  CHECK(cudaFree(Scratch));
}

int main() {
  float *Signal, First;
  CHECK(cudaMalloc(&Signal, Samples * sizeof(float)));
  seed<<<Samples / Threads, Threads>>>(Signal);
  measure("time", [Signal] {
    for (int Pass = 0; Pass < Passes; ++Pass)
      smooth(Signal);
  });
  CHECK(cudaMemcpy(&First, Signal, sizeof First, cudaMemcpyDeviceToHost));
  std::printf("first %.6f\n", First);
}
