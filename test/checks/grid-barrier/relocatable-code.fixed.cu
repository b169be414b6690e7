
// Callers in other files may have diverged, so the fix is in this caller.
__device__ int count;
__device__ void meet(int goal) {
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&count, 1);
    while (atomicAdd(&count, 0) < goal) {}
    __threadfence();
  }
}

__global__ void step(int *x) {
  x[threadIdx.x] = 1;
  __syncthreads();
  meet(gridDim.x);
  __syncthreads();
  x[threadIdx.x] += x[0];
}
