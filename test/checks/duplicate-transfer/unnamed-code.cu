// RUN: %check_cuda_tidy %s --without=unseen-call
// FIXME-WITHOUT: An earlier unseen call keeps the upload in `plainNumbers`.
// Device code that no text at the call names may read a symbol.
#include "common.h"
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

__constant__ int axis;
static __global__ void pick(int *out) { *out = axis; }

__device__ bool operator<(const int2 &l, const int2 &r) {
  return axis ? l.y < r.y : l.x < r.x;
}

struct Rank {
  __device__ Rank(int key) : value(key * axis) {}
  __device__ bool operator<(const Rank &other) const {
    return value < other.value;
  }
  int value;
};

struct Gain {
  int value = axis;
};
static __global__ void fillsArray(int *out) {
  const Gain gains[2] = {};
  *out = gains[1].value;
}

static void plainNumbers(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [cuda-duplicate-transfer]
  thrust::sort(thrust::device, d, d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

static void keepForArrayFiller(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  fillsArray<<<1, 1>>>(d);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d + 1);
}

static __global__ void halves(const int *in) {
  static_cast<int *>(__builtin_assume_aligned(in, 16))[threadIdx.x] /= 2;
}

static void keepForLostConst(int *d, int *sum) {
  const int h[N] = {8};
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
    halves<<<1, N>>>(d);
    add<<<1, N>>>(sum, d);
  }
}

static void keepForVectorType(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::sort(thrust::device, (int2 *)d, (int2 *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

static void keepForConversion(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::sort(thrust::device, d, d + 8, cuda::std::less<Rank>());
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

int main(int argc, char **) {
  int *d = deviceInts(), *sum = deviceInts();
  keepForLostConst(deviceInts(), sum);
  plainNumbers(d, argc, 1);
  printf("%d\n", download(d));
  keepForArrayFiller(d, argc + 1, 2);
  keepForVectorType(d, argc + 2, 3);
  keepForConversion(d, argc + 3, 4);
  return download(d) + download(sum);
}
