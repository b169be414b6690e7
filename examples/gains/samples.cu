// Lets a long signal decay, one chunk of samples at a time.
//
// Each chunk is uploaded, computed and downloaded before the next begins.

#include "support.h"

constexpr int Chunks = 16, Rounds = 2000;
constexpr size_t Length = 1 << 20, Bytes = Length * sizeof(float);

static __global__ void decay(float *Samples) {
  float Sample = Samples[threadNumber()];
  for (int Round = 0; Round < Rounds; ++Round)
    Sample = Sample * 0.999f + 0.001f;
  Samples[threadNumber()] = Sample;
}

static void process(float *Signal, float *OnDevice) {
  for (int Chunk = 0; Chunk < Chunks; ++Chunk) {
    const size_t First = Chunk * Length;
    CHECK(cudaMemcpy(OnDevice + First, Signal + First, Bytes,
                     cudaMemcpyHostToDevice));
    decay<<<Length / Threads, Threads>>>(OnDevice + First);
    CHECK(cudaMemcpy(Signal + First, OnDevice + First, Bytes,
                     cudaMemcpyDeviceToHost));
  }
}

int main() {
  float *Signal, *OnDevice;
  CHECK(cudaMallocHost(&Signal, Chunks * Bytes));
  CHECK(cudaMalloc(&OnDevice, Chunks * Bytes));
  for (unsigned At = 0; At < Chunks * Length; ++At)
    Signal[At] = uniform(At);
  measure("time", [&] { process(Signal, OnDevice); });
  double Sum = 0;
  for (unsigned At = 0; At < Chunks * Length; ++At)
    Sum += Signal[At];
  std::printf("sum %.3f\n", Sum);
}
