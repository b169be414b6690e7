// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer,cuda-implicit-sync
#include "common.h"

static int stage;
#define TRY(call) do { if ((call) != cudaSuccess) exit(stage); } while (0)

static void unsignedBound(int *d, int *w, size_t last) {
  int table[N] = {1};
  for (size_t step = 0; step <= last; ++step) {
    CHECK(cudaMemcpy(w, table, BYTES, cudaMemcpyHostToDevice));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    add<<<1, N>>>(d, w);
  }
}

static void lastUseOfAnArray(int *d, int *w) {
  int zeros[N], table[N] = {1};
  for (int i = 0; i < N; ++i)
    zeros[i] = 0;
  cudaMemcpy(w, zeros, BYTES, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination is overwritten before anything reads it [cuda-duplicate-transfer]
  cudaMemcpy(w, table, BYTES, cudaMemcpyHostToDevice);
  add<<<1, N>>>(d, w);
}

static void keepUploadBehindItsStatus(int *d, int *w) {
  int table[N] = {1};
  for (int step = 0; step < 100; ++step) {
    stage = 2;
    TRY(cudaMemcpy(w, table, BYTES, cudaMemcpyHostToDevice));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:5: note: there is no fix: its arguments may change here
    // CHECK-REFUSED: :[[@LINE-3]]:5: [bytes-may-differ]
    // CHECK-REFUSED: :[[@LINE-4]]:5: [arguments-change]
    // CHECK-REFUSED: :[[@LINE-5]]:5: [depends-on-call]
    add<<<1, N>>>(d, w);
  }
}

static void keepAllocationBehindOutput(int *d) {
  for (int step = 0; step < 100; ++step) {
    fwrite(&step, sizeof step, 1, stdout);
    int *scratch;
    CHECK(cudaMalloc(&scratch, BYTES));
    // CHECK-REFUSED: :[[@LINE-1]]:5: [ahead-of-check]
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
    // CHECK-REFUSED: :[[@LINE-1]]:5: [timed-event]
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
