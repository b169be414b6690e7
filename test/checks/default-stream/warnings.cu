// RUN: %check_cuda_tidy %s --checks=cuda-default-stream
#include "common.h"
#include <cub/device/device_reduce.cuh>

void parameter(int *a, cudaStream_t stream) {
  size_t bytes;
  fill<<<1, N>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  fill<<<1, N, 0, 0>>>(a);
  cub::DeviceReduce::Sum(a, bytes, a, a, N);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  cub::DeviceReduce::Sum(a, bytes, a, a, N, stream);
}

struct Solver {
  Solver();
  void step();
  int *data;
  cudaStream_t stream;
};

Solver::Solver() {
  cudaMemsetAsync(data, 0, BYTES);
  cudaStreamCreate(&stream);
}

void Solver::step() {
  cudaMemsetAsync(data, 0, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

struct Trainer {
  void step();
  int *data;
  cudaStream_t streamOfAnotherFile;
};

void Trainer::step() { fill<<<1, N>>>(data); }

static void launch(int *a) {
  fill<<<1, N>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

static int calledAmongStreams(int n) {
  int *d = deviceInts();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  fill<<<1, N, 0, stream>>>(d);
  launch(d);
  return 0;
}

static int separatePhases(int n) {
  int *d = deviceInts();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  fill<<<1, N>>>(d);
  fill<<<1, N, 0, stream>>>(d);
  cudaStreamSynchronize(stream);
  fill<<<1, N>>>(d);
  return 0;
}

static int joinsAnArrayOfStreams(int n) {
  int *d = deviceInts();
  cudaStream_t streams[8];
  for (int i = 0; i < 8; ++i) {
    cudaStreamCreate(&streams[i]);
    fill<<<1, 8, 0, streams[i]>>>(d + 8 * i);
  }
  fill<<<1, N>>>(d);
  return download(d);
}

static int fewBytes(int n) {
  int *d = deviceInts(), *h = pinnedInts();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemcpyAsync(d, h, BYTES, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(d, h, sizeof(int), cudaMemcpyHostToDevice);
  fill<<<1, N, 0, stream>>>(d);
  cudaMemcpyAsync(d, h, sizeof(int), cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  return download(d);
}

static void optional(int *a, cudaStream_t stream) { fill<<<1, N>>>(a); }

static int alwaysOnDefaultStream(int n) {
  optional(deviceInts(), nullptr);
  return 0;
}

int main(int n, char **) {
  switch (n) {
  case 1: return calledAmongStreams(n);
  case 2: return separatePhases(n);
  case 3: return joinsAnArrayOfStreams(n);
  case 4: return alwaysOnDefaultStream(n);
  case 5: return fewBytes(n);
  }
}
