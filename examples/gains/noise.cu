// Adds noise to a signal, again and again.
//
// An object allocates the noise in every round, and frees it.

#include "support.h"

constexpr int Samples = 1 << 20, Rounds = 300;

namespace {
struct Buffer {
  explicit Buffer(int Count) {
    CHECK(cudaMalloc(&Data, Count * sizeof(float)));
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() { CHECK(cudaFree(Data)); }
  float *Data;
};
} // namespace

static __global__ void draw(float *Noise, int Round) {
  Noise[threadNumber()] = uniform(threadNumber() + Round);
}

static __global__ void mix(float *Signal, const float *Noise) {
  Signal[threadNumber()] += Noise[Samples - 1 - threadNumber()];
}

int main() {
  float *Signal, First;
  CHECK(cudaMalloc(&Signal, Samples * sizeof(float)));
  CHECK(cudaMemset(Signal, 0, Samples * sizeof(float)));
  measure("time", [&] {
    for (int Round = 0; Round < Rounds; ++Round) {
      const Buffer Noise(Samples);
      draw<<<Samples / Threads, Threads>>>(Noise.Data, Round);
      mix<<<Samples / Threads, Threads>>>(Signal, Noise.Data);
    }
  });
  CHECK(cudaMemcpy(&First, Signal, sizeof First, cudaMemcpyDeviceToHost));
  std::printf("first %.3f\n", First);
}
