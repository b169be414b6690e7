#pragma once
#pragma GCC system_header
#include <cstdio>
#include <nv/target>

namespace vendor {
__device__ int calls;
__managed__ int total;

__device__ inline int square(int x) { return x * x; }
__device__ inline void count() { ++calls; }
__device__ inline void tally() { ++total; }
__device__ inline void log() { printf("vendor\n"); }
__device__ inline void remember(int **slot, int *data) { *slot = data; }

__host__ __device__ inline void countOnDevice() {
#ifdef __CUDA_ARCH__
  count();
#endif
}
__host__ __device__ inline void logOnDevice() {
  NV_IF_TARGET(NV_IS_DEVICE, (log();))
}

#ifdef __CUDA_ARCH__
#define VENDOR_TRACE() printf("trace\n")
__device__ inline void dump() { printf("dump\n"); }
#else
#define VENDOR_TRACE()
#endif
} // namespace vendor
