__device__ int count;
__device__ void meet(int goal) {
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&count, 1);
    while (atomicAdd(&count, 0) < goal) {}
    __threadfence();
  }
}
