#include "common.h"

static int stage;
#define TRY(call) do { if ((call) != cudaSuccess) exit(stage); } while (0)

static void unsignedBound(int *d, int *w, size_t last) {
  int table[N] = {1};
  CHECK(cudaMemcpy(w, table, BYTES, cudaMemcpyHostToDevice));
  for (size_t step = 0; step <= last; ++step) {
    add<<<1, N>>>(d, w);
  }
}

static void lastUseOfAnArray(int *d, int *w) {
  int zeros[N], table[N] = {1};
  for (int i = 0; i < N; ++i)
    zeros[i] = 0;
  (void)&zeros;
  cudaMemcpy(w, table, BYTES, cudaMemcpyHostToDevice);
  add<<<1, N>>>(d, w);
}

static void keepUploadBehindItsStatus(int *d, int *w) {
  int table[N] = {1};
  for (int step = 0; step < 100; ++step) {
    stage = 2;
    TRY(cudaMemcpy(w, table, BYTES, cudaMemcpyHostToDevice));
    add<<<1, N>>>(d, w);
  }
}

static void keepAllocationBehindOutput(int *d) {
  for (int step = 0; step < 100; ++step) {
    fwrite(&step, sizeof step, 1, stdout);
    int *scratch;
    CHECK(cudaMalloc(&scratch, BYTES));
    fill<<<1, N>>>(scratch);
    add<<<1, N>>>(d, scratch);
    printf("%d\n", download(d));
    CHECK(cudaFree(scratch));
  }
}

static void keepAllocationBetweenEvents(int *d) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int step = 0; step < 100; ++step) {
    int *scratch;
    float time;
    cudaEventRecord(start);
    cudaMalloc(&scratch, BYTES);
    add<<<1, N>>>(d, scratch);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
    cudaFree(scratch);
  }
}

int main(int n, char **) {
  int *d = deviceInts(), *w = deviceInts();
  switch (n) {
  case 1: unsignedBound(d, w, n * 100); break;
  case 2: lastUseOfAnArray(d, w); break;
  case 3: keepUploadBehindItsStatus(d, w); break;
  case 4: keepAllocationBehindOutput(d); break;
  case 5: keepAllocationBetweenEvents(d); break;
  }
  return download(d);
}
