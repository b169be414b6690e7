// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync
#include "common.h"

static void sum(int *d, int size) {
  int *partial;
  cudaMalloc(&partial, size);
  for (int left = size; left > 1; left /= 2)
    add<<<left, N>>>(partial, d);
  cudaFree(partial);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
}

static void rescale(int *d, int size) {
  int *factors;
  cudaMalloc(&factors, size);
  add<<<1, N>>>(d, factors);
  cudaFree(factors);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
}

static void keepLongSolve(int *d, int size) {
  int *residual;
  cudaMalloc(&residual, size);
  for (int round = 0; round < size; ++round)
    add<<<1, N>>>(d, residual);
  cudaFree(residual);
}

static void keepSetUp(int *d, int size) {
  int *seeds;
  cudaMalloc(&seeds, size);
  add<<<1, N>>>(d, seeds);
  cudaFree(seeds);
}

void simulate(int *d, int size, int groups) {
  bool isFirst = true;
  for (int step = 0; step < 1000; ++step) {
    if (isFirst) {
      keepSetUp(d, size);
      isFirst = false;
    }
    for (int group = 0; group < groups; ++group)
      fill<<<1, N>>>(d);
    sum(d, size);
    if (download(d) > 0)
      rescale(d, size);
    keepLongSolve(d, size);
    printf("step %d\n", step);
  }
}
