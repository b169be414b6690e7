// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync
#include "common.h"

static int failureExits(int *d) {
  for (int step = 0; step < 40; ++step) {
    int *scratch;
    if (cudaMalloc(&scratch, BYTES) != cudaSuccess)
      exit(1);
    add<<<1, N>>>(d, scratch);
    if (cudaFree(scratch) != cudaSuccess)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this free waits for the device in every iteration; allocate the buffer once, outside the loop [cuda-implicit-sync]
      exit(1);
  }
  return download(d);
}

static int keepForSkippedStep(int *d) {
  for (int step = 0; step < 40; ++step) {
    int *scratch;
    if (cudaMalloc(&scratch, BYTES) != cudaSuccess)
    // CHECK-REFUSED: :[[@LINE-1]]:5: [check-depends-on-loop]
      continue;
    add<<<1, N>>>(d, scratch);
    cudaFree(scratch);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [check-depends-on-loop]
  }
  return download(d);
}

// The loop is timed, but it works through its input.
static float keepForTimer(int *d, const int *batches) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float total = 0, time;
  for (int batch = 0; batch < 40; ++batch) {
    int *input;
    cudaMalloc(&input, BYTES + batch);
    cudaMemcpy(input, batches + batch * N, BYTES, cudaMemcpyHostToDevice);
    cudaEventRecord(start);
    add<<<1, N>>>(d, input);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
    total += time;
    cudaFree(input);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  }
  return total;
}

namespace {
struct Layer {
  virtual void forward(int *d, int *input) { add<<<1, N>>>(d, input); }
};
} // namespace

// A few layers do not dwarf the allocation, as a long loop of kernels does.
static int keepForSize(int *d, int depth) {
  Layer layers[8], *next[8];
  for (int i = 0; i < 8; ++i)
    next[i] = &layers[i];
  for (int batch = 0; batch < 40; ++batch) {
    int *input;
    cudaMalloc(&input, BYTES + batch);
    for (int i = 0; i < depth; ++i)
      next[i]->forward(d, input);
    cudaFree(input);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  }
  return download(d);
}

static int dwarfed(int *d, int steps) {
  Layer only, *same = &only;
  for (int batch = 0; batch < 40; ++batch) {
    int *input;
    cudaMalloc(&input, BYTES + batch);
    for (int i = 0; i < steps; ++i)
      same->forward(d, input);
    cudaFree(input);
  }
  return download(d);
}

int main(int n, char **) {
  static int batches[40 * N];
  int *d = deviceInts();
  switch (n) {
  case 1: return failureExits(d);
  case 2: return keepForSkippedStep(d);
  case 3: return keepForTimer(d, batches);
  case 4: return keepForSize(d, n);
  case 5: return dwarfed(d, n);
  }
}
