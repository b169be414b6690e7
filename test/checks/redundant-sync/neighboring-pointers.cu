// RUN: %check_cuda_tidy %s
// A kernel may reach one member from the address of another.
#include "common.h"

struct Axes {
  int *x, *y;
};
static __global__ void bumpFirst(Axes axes) { ++axes.x[threadIdx.x]; }
static __global__ void bumpAny(Axes axes, int i) { ++(&axes.x)[i][threadIdx.x]; }

static int namedMember() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
  bumpFirst<<<1, N>>>({out, d});
  cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepIndexedMember() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
  bumpAny<<<1, N>>>({out, d}, 1);
  cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

int main(int n, char **) { return n ? namedMember() : keepIndexedMember(); }
