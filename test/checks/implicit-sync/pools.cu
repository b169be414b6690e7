// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync --option cuda-implicit-sync.Fix=true
#include "common.h"

static void twoBuffers(int *state, int count) {
  int *first, *second;
  CHECK(cudaMalloc(&first, count * BYTES));
  CHECK(cudaMalloc((void **)&second, BYTES));
  add<<<1, N>>>(first, state);
  add<<<1, N>>>(second, first);
  add<<<1, N>>>(state, second);
  CHECK(cudaFree(first));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  CHECK(cudaFree(second));
}

static void onStream(int *state, cudaStream_t stream) {
  int *scratch;
  cudaMalloc(&scratch, BYTES);
  add<<<1, N, 0, stream>>>(scratch, state);
  cudaFree(scratch);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
}

static void twoStreams(int *state, cudaStream_t stream) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  fill<<<1, N>>>(scratch);
  add<<<1, N, 0, stream>>>(state, scratch);
  CHECK(cudaFree(scratch));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  // CHECK-MESSAGES: note: there is no fix: this may use another stream
}

static void reliesOnWait(int *pinned) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  add<<<1, N>>>(pinned, scratch);
  CHECK(cudaFree(scratch));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  // CHECK-MESSAGES: note: there is no fix: memory that the device may still use is accessed here ('pinned')
  ++pinned[0];
}

static void trimmed(int *state) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  add<<<1, N>>>(state, scratch);
  CHECK(cudaFree(scratch));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  // CHECK-MESSAGES: note: there is no fix: this wait would take the memory from the pool each time
}

static void aheadOfAllocation(int *state) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  add<<<1, N>>>(state, scratch);
  CHECK(cudaFree(scratch));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  // CHECK-MESSAGES: note: there is no fix: this may need the memory while the buffer is free
}

int main(int steps, char **) {
  int *state = deviceInts(), *pinned = pinnedInts();
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  for (int step = 1; step < steps; ++step)
    twoBuffers(state, step);
  CHECK(cudaDeviceSynchronize());
  printf("%ld\n", clock());
  for (int step = 0; step < steps; ++step)
    onStream(state, stream);
  CHECK(cudaStreamSynchronize(stream));
  printf("%ld\n", clock());
  for (int step = 0; step < steps; ++step)
    twoStreams(state, stream);
  for (int step = 0; step < steps; ++step)
    reliesOnWait(pinned);
  CHECK(cudaDeviceSynchronize());
  printf("%ld\n", clock());
  for (int step = 0; step < steps; ++step) {
    trimmed(state);
    CHECK(cudaStreamSynchronize(0));
  }
  for (int step = 0; step < steps; ++step)
    aheadOfAllocation(state);
  return download(deviceInts());
}
