#pragma once
#include <cstdio>
#include <cstdlib>
#include <ctime>

constexpr int N = 64;
constexpr size_t BYTES = N * sizeof(int);

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      fprintf(stderr, "%s\n", cudaGetErrorString(status));                     \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

static __global__ void fill(int *out) { out[threadIdx.x] += 1; }
static __global__ void add(int *out, int *in) {
  out[threadIdx.x] += in[threadIdx.x];
}

inline int *deviceInts() {
  int *pointer;
  CHECK(cudaMalloc(&pointer, BYTES));
  return pointer;
}

inline int *pinnedInts() {
  int *pointer;
  CHECK(cudaMallocHost(&pointer, BYTES));
  return pointer;
}

inline int *managedInts() {
  int *pointer;
  CHECK(cudaMallocManaged(&pointer, BYTES));
  return pointer;
}

inline void work(int *out) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < 1000; ++j)
      out[i] = out[i] * 31 + j;
}

inline int download(const int *device) {
  int first;
  CHECK(cudaMemcpy(&first, device, sizeof(int), cudaMemcpyDeviceToHost));
  return first;
}
