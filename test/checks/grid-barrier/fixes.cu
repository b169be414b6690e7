// RUN: %check_cuda_tidy %s --checks=cuda-grid-barrier --crlf
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

template <typename T> __device__ void meet(T *count, T goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    // Arrive.
    atomicAdd(count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a fence before the arrival and a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (*(volatile T *)count < goal)
      ; // Wait.
  }
  __syncthreads();
}
__global__ void twoInstantiations(int *x, int *a, unsigned *b) {
  x[ID] = 1;
  meet<int>(a, gridDim.x);
  x[ID] += x[0];
  meet(b, gridDim.x);
  x[ID] += x[1];
}

__global__ void oneLine(int *x, int *count) {
  x[ID] = 1;
  if (threadIdx.x == 0) { atomicAdd(count, 1); do {} while (atomicAdd(count, 0) < gridDim.x); }
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: this grid barrier lacks a fence before the arrival, a block barrier before the arrival, a fence after the spin and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
  x[ID] += x[0];
}

__device__ void slots(int goal, volatile int *in, volatile int *out) {
  if (threadIdx.x == 0)
    in[blockIdx.x] = goal;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a fence before the arrival, a block barrier before the arrival, a block barrier before the release, a fence after the spin and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
  if (blockIdx.x == 0) {
    if (threadIdx.x < gridDim.x)
      while (in[threadIdx.x] != goal) {}
    if (threadIdx.x < gridDim.x)
      out[threadIdx.x] = goal;
  }
  if (threadIdx.x == 0)
    while (out[blockIdx.x] != goal) {}
}
__global__ void lockFree(int *x, int *in, int *out, int n) {
  for (int round = 1; round <= n; ++round) {
    x[ID] += x[0];
    slots(round, in, out);
  }
}

// The block barriers go to the caller, where all threads still are.
__device__ void leader(int *count) {
  if (threadIdx.x != 0)
    return;
  atomicAdd(count, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this grid barrier lacks a fence before the arrival, a block barrier before the arrival, a fence after the spin and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
  while (atomicAdd(count, 0) < gridDim.x) {}
}
__global__ void returnsInHelper(int *x, int *count) {
  x[ID] = 1;
  leader(count);
  x[ID] += x[0];
}

// Some threads have left, so this one gets its fences alone.
__global__ void returnsInKernel(int *x, int *count, int n) {
  if (ID >= n)
    return;
  x[ID] = 1;
  if (threadIdx.x == 0) {
    atomicAdd(count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a fence before the arrival and a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (atomicAdd(count, 0) < gridDim.x) {}
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
  }
  x[ID] += x[0];
}
