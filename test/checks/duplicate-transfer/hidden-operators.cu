// RUN: %check_cuda_tidy %s
// An algorithm finds operators in places that a lookup by name does not show.
#include "common.h"
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

__constant__ int axis;
static __global__ void pick(int *out) { *out = axis; }

__device__ bool operator<(const int2 &l, const int2 &r) {
  return axis ? l.y < r.y : l.x < r.x;
}

struct Tree {
  struct Key {
    __device__ int operator()(int index) const { return parts[index]; }
    int parts[2];
  };
  friend __device__ bool operator<(const Key &l, const Key &r) {
    return l(axis) < r(axis);
  }
};

static void keepForOuterFriend(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::sort(thrust::device, (Tree::Key *)d, (Tree::Key *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

template <typename T> struct Pair {
  T parts[2];
};
template <typename T> struct cuda::std::less<Pair<T>> {
  __device__ bool operator()(const Pair<T> &l, const Pair<T> &r) const {
    return l.parts[axis] < r.parts[axis];
  }
};

static void keepForSpecialization(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::stable_sort(thrust::device, (Pair<int> *)d, (Pair<int> *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

static __global__ void sortsInPlace(int2 *keys) {
  thrust::stable_sort(thrust::device, keys, keys + 8);
}

static void keepForAlgorithmInKernel(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  sortsInPlace<<<1, 1>>>((int2 *)d);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

int main(int argc, char **) {
  int *d = deviceInts();
  keepForAlgorithmInKernel(d, argc, 1);
  printf("%d\n", download(d));
  keepForOuterFriend(d, argc + 1, 2);
  printf("%d\n", download(d));
  keepForSpecialization(d, argc + 2, 3);
  return download(d);
}
