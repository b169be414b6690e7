// RUN: %check_cuda_tidy %s --checks=cuda-serialized-transfer
#include "common.h"

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static void process(int *out, const int *in, int *d) {
  cudaMemcpy(d, in, BYTES, UP);
  fill<<<1, N>>>(d);
  cudaMemcpy(out, d, BYTES, DOWN);
}

static int chunks(int n) {
  int *d = deviceInts(), *in = new int[n * N], *out = new int[n * N];
  for (int i = 0; i < n; ++i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads its chunks one after the other; with pinned memory and a stream for each of two or three chunks, the copies would overlap the kernels, which hides them if the kernels take at least as long [cuda-serialized-transfer]
    process(out + i * N, in + i * N, d);
  return out[0];
}

static int eachNeedsTheLast(int n) {
  int *d = deviceInts(), *h = new int[n * N];
  for (int i = 1; i < n; ++i)
    process(h + i * N, h + (i - 1) * N, d);
  return h[0];
}

static int sameDataEachTime(int n) {
  int *d = deviceInts(), h[N] = {};
  for (int i = 0; i < n; ++i)
    process(h, h, d);
  return h[0];
}

static int pipelined(int n) {
  int *d = deviceInts(), *h = pinnedInts();
  cudaStream_t s[2];
  cudaStreamCreate(&s[0]);
  cudaStreamCreate(&s[1]);
  for (int i = 0; i < n; ++i) {
    cudaMemcpyAsync(d + i * n, h + i * n, n, UP, s[i % 2]);
    fill<<<1, n, 0, s[i % 2]>>>(d + i * n);
    cudaMemcpyAsync(h + i * n, d + i * n, n, DOWN, s[i % 2]);
  }
  return cudaDeviceSynchronize();
}

int main(int n, char **) {
  switch (n) {
  case 1: return chunks(n);
  case 2: return eachNeedsTheLast(n);
  case 3: return sameDataEachTime(n);
  case 4: return pipelined(n);
  }
}
