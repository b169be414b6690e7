// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer
#include "common.h"

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static void step(int *out, int *table, const int *host) {
  cudaMemcpy(table, host, BYTES, UP);
  add<<<1, N>>>(out, table);
}

static int invariantInCallee(int n) {
  int *out = deviceInts(), *table = deviceInts(), h[N] = {};
  for (int i = 0; i < n; ++i)
    step(out, table, h);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    // CHECK-MESSAGES: :[[@LINE-9]]:3: note: there is no fix: this copy is part of a larger statement or function
  return download(out);
}

static int firstIterationOnly(int n) {
  int *out = deviceInts(), *table = deviceInts(), h[N] = {};
  for (int i = 0; i < n; ++i) {
    if (i == 0)
      cudaMemcpy(table, h, BYTES, UP);
    add<<<1, N>>>(out, table);
  }
  return download(out);
}

static int measuresBandwidth(int n) {
  int *d = deviceInts(), h[N] = {};
  for (int i = 0; i < n; ++i)
    cudaMemcpy(d, h, BYTES, UP);
  return cudaMemcpy(h, d, BYTES, DOWN);
}

static int pollsProgress(int n) {
  int *d = deviceInts(), first, second;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  fill<<<1, N, 0, stream>>>(d);
  cudaMemcpy(&second, d, sizeof(int), DOWN);
  first = second;
  cudaMemcpy(&second, d, sizeof(int), DOWN);
  return second - first;
}

int main(int n, char **) {
  switch (n) {
  case 1: return invariantInCallee(n);
  case 2: return firstIterationOnly(n);
  case 3: return measuresBandwidth(n);
  case 4: return pollsProgress(n);
  }
}
