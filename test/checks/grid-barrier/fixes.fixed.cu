#define ID (blockIdx.x * blockDim.x + threadIdx.x)

template <typename T> __device__ void meet(T *count, T goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    // Arrive.
    atomicAdd(count, 1);
    while (*(volatile T *)count < goal)
      ; // Wait.
    __threadfence();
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
  __syncthreads();
  if (threadIdx.x == 0) { __threadfence(); atomicAdd(count, 1); do {} while (atomicAdd(count, 0) < gridDim.x); __threadfence(); }
  __syncthreads();
  x[ID] += x[0];
}

__device__ void slots(int goal, volatile int *in, volatile int *out) {
  __syncthreads();
  __threadfence();
  if (threadIdx.x == 0)
    in[blockIdx.x] = goal;
  if (blockIdx.x == 0) {
    if (threadIdx.x < gridDim.x)
      while (in[threadIdx.x] != goal) {}
    __syncthreads();
    __threadfence();
    if (threadIdx.x < gridDim.x)
      out[threadIdx.x] = goal;
  }
  if (threadIdx.x == 0)
    while (out[blockIdx.x] != goal) {}
  __threadfence();
  __syncthreads();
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
  __threadfence();
  atomicAdd(count, 1);
  while (atomicAdd(count, 0) < gridDim.x) {}
  __threadfence();
}
__global__ void returnsInHelper(int *x, int *count) {
  x[ID] = 1;
  __syncthreads();
  leader(count);
  __syncthreads();
  x[ID] += x[0];
}

// Some threads have left, so this one gets its fences alone.
__global__ void returnsInKernel(int *x, int *count, int n) {
  if (ID >= n)
    return;
  x[ID] = 1;
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < gridDim.x) {}
    __threadfence();
  }
  x[ID] += x[0];
}
