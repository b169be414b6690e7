// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync
#include "common.h"

static void normalize(int *d, int size) {
  int *scratch;
  cudaMalloc(&scratch, size);
  fill<<<1, N>>>(scratch);
  add<<<1, N>>>(d, scratch);
  cudaFree(scratch);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
}

static void keepSeldom(int *d, int size) {
  int *scratch;
  cudaMalloc(&scratch, size);
  add<<<1, N>>>(d, scratch);
  cudaFree(scratch);
}

void underASetting(int *d, int size, int mode) {
  for (int step = 0; step < 1000; ++step) {
    fill<<<1, N>>>(d);
    if (mode == 0) {
      normalize(d, size + step);
    }
  }
}

void nowAndThen(int *d, int size) {
  for (int step = 0; step < 1000; ++step) {
    fill<<<1, N>>>(d);
    if (step % 100 == 0)
      keepSeldom(d, size + step);
  }
}

void nowAndThenUnderASetting(int *d, int size, int mode) {
  for (int step = 0; step < 1000; ++step) {
    fill<<<1, N>>>(d);
    if (mode == 0)
      if (step == size)
        keepSeldom(d, size + step);
  }
}
