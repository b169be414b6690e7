// An algorithm runs the operators of its elements, and may print through an
// iterator.
#include "common.h"
#include <iostream>
#include <iterator>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

__constant__ int axis;
static __global__ void pick(int *out) { *out = axis; }

struct Plain {
  int key;
  __device__ bool operator<(const Plain &other) const {
    return key < other.key;
  }
  __device__ int unrelated() const { return axis; }
};
static __global__ void useUnrelated(int *out) { *out = Plain().unrelated(); }

struct ByMember {
  int keys[2];
  __device__ bool operator<(const ByMember &other) const {
    return keys[axis] < other.keys[axis];
  }
};

struct ByFunction {
  int keys[2];
};
__device__ bool operator<(const ByFunction &l, const ByFunction &r) {
  return l.keys[axis] < r.keys[axis];
}

struct ByFriend {
  int keys[2];
  friend __device__ bool operator<(const ByFriend &l, const ByFriend &r) {
    return l.keys[axis] < r.keys[axis];
  }
};

static void unread(int *d, int x, int y) {
  (void)y;
  thrust::sort(thrust::device, (Plain *)d, (Plain *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  useUnrelated<<<1, 1>>>(d);
}

static void keepForMember(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::sort(thrust::device, (ByMember *)d, (ByMember *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

static void keepForFunction(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::sort(thrust::device, (ByFunction *)d, (ByFunction *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

static void keepForFriend(int *d, int x, int y) {
  cudaMemcpyToSymbol(axis, &y, sizeof y);
  thrust::sort(thrust::device, (ByFriend *)d, (ByFriend *)d + 8);
  cudaMemcpyToSymbol(axis, &x, sizeof x);
  pick<<<1, 1>>>(d);
}

static __global__ void greet() { printf("device\n"); }

static void keepWaitAheadOfIterator() {
  const int ids[] = {1, 2, 3};
  greet<<<1, 1>>>();
  cudaDeviceSynchronize();
  thrust::copy(ids, ids + 3, std::ostream_iterator<int>(std::cout));
  cudaDeviceSynchronize();
}

template <typename T> struct Field : thrust::device_vector<T> {
  using thrust::device_vector<T>::device_vector;
};

int main(int argc, char **) {
  int *d = deviceInts();
  unread(d, argc, 1);
  keepForMember(d, argc + 1, 2);
  keepForFunction(d, argc + 2, 3);
  keepForFriend(d, argc + 3, 4);
  printf("%d\n", download(d));
  keepWaitAheadOfIterator();
  const Field<int> first(N), second(first);
}
