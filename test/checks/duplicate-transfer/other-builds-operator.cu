// RUN: %check_cuda_tidy %s
// Another build may give the elements of an algorithm an operator.
#include "common.h"
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

__constant__ int axis;
static __global__ void pick(int *out) { *out = axis; }

struct Key {
  int parts[2];
  __device__ operator int() const { return parts[0]; }
};
#ifdef BY_AXIS
__device__ bool operator<(const Key &l, const Key &r) {
  return l.parts[axis] < r.parts[axis];
}
#endif

int main() {
  int *d = deviceInts(), x = 0, y = 1;
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::sort(thrust::device, (Key *)d, (Key *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
  return download(d);
}
