// RUN: %check_cuda_tidy %s --checks=cuda-grid-barrier
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

#define MEET(count)                                                            \
  do {                                                                         \
    __syncthreads();                                                           \
    if (threadIdx.x == 0) {                                                    \
      atomicAdd(count, 1);                                                     \
      while (atomicAdd(count, 0) < gridDim.x) {}                               \
    }                                                                          \
    __syncthreads();                                                           \
  } while (0)
__global__ void inMacro(int *x, int *count) {
  x[ID] = 1;
  MEET(count);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this grid barrier lacks a fence before the arrival and a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
  x[ID] += x[0];
}

// One instantiation calls it with some threads only.
__device__ void meet(int *count) {
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (atomicAdd(count, 0) < gridDim.x) {}
    __threadfence();
  }
}
template <bool Trims> __global__ void trimmed(int *x, int *count, int n) {
  if (Trims && ID >= n)
    return;
  x[ID] = 1;
  meet(count);
  x[ID] += x[0];
}
template __global__ void trimmed<false>(int *, int *, int);
template __global__ void trimmed<true>(int *, int *, int);

__global__ void roundsDiffer(int *x, int *count) {
  bool more = true;
  while (more) {
    x[ID] += x[0];
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(count, 1);
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
      while (atomicAdd(count, 0) % gridDim.x) {}
      __threadfence();
    }
    if (x[ID] > 9)
      more = false;
  }
}

__global__ void otherBuildsReturn(int *x, int *count, int n) {
#ifdef TRIM
  if (ID >= n)
    return;
#endif
  x[ID] = 1;
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (atomicAdd(count, 0) < gridDim.x) {}
    __threadfence();
  }
  x[ID] += x[0];
}

// The others wait for thread 0, which a block barrier would hold back.
__global__ void othersSpin(int *x, int *count) {
  __shared__ volatile int open;
  open = 0;
  __syncthreads();
  x[ID] = 1;
  if (threadIdx.x >= 32)
    while (!open) {}
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (atomicAdd(count, 0) < gridDim.x) {}
    __threadfence();
    open = 1;
  }
  x[ID] += x[0];
}
