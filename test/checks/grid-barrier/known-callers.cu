// RUN: %check_cuda_tidy %s --checks=cuda-grid-barrier

// All callers are known, so the fix is in the barrier.
__device__ int count;
__device__ void meet(int goal) {
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (atomicAdd(&count, 0) < goal) {}
    __threadfence();
  }
}

__global__ void step(int *x) {
  x[threadIdx.x] = 1;
  meet(gridDim.x);
  x[threadIdx.x] += x[0];
}
