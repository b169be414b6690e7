#include "common.h"

static void twoBuffers(int *state, int count) {
  int *first, *second;
  CHECK(cudaMallocAsync(&first, count * BYTES, 0));
  CHECK(cudaMallocAsync((void **)&second, BYTES, 0));
  add<<<1, N>>>(first, state);
  add<<<1, N>>>(second, first);
  add<<<1, N>>>(state, second);
  CHECK(cudaFreeAsync(first, 0));
  CHECK(cudaFreeAsync(second, 0));
}

static void onStream(int *state, cudaStream_t stream) {
  int *scratch;
  cudaMallocAsync(&scratch, BYTES, stream);
  add<<<1, N, 0, stream>>>(scratch, state);
  cudaFreeAsync(scratch, stream);
}

static void twoStreams(int *state, cudaStream_t stream) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  fill<<<1, N>>>(scratch);
  add<<<1, N, 0, stream>>>(state, scratch);
  CHECK(cudaFree(scratch));
}

static void reliesOnWait(int *pinned) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  add<<<1, N>>>(pinned, scratch);
  CHECK(cudaFree(scratch));
  ++pinned[0];
}

static void trimmed(int *state) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  add<<<1, N>>>(state, scratch);
  CHECK(cudaFree(scratch));
}

static void aheadOfAllocation(int *state) {
  int *scratch;
  CHECK(cudaMalloc(&scratch, BYTES));
  add<<<1, N>>>(state, scratch);
  CHECK(cudaFree(scratch));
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
