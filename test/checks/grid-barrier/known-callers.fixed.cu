
// All callers are known, so the fix is in the barrier.
__device__ int count;
__device__ void meet(int goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&count, 1);
    while (atomicAdd(&count, 0) < goal) {}
    __threadfence();
  }
  __syncthreads();
}

__global__ void step(int *x) {
  x[threadIdx.x] = 1;
  meet(gridDim.x);
  x[threadIdx.x] += x[0];
}
