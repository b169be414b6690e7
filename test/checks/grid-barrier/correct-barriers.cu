// RUN: %check_cuda_tidy %s --checks=cuda-grid-barrier
#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ void meet(unsigned *count, unsigned goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    while (*(volatile unsigned *)count < goal)
      __nanosleep(20);
    __threadfence();
  }
  __syncthreads();
}
__global__ void fenced(int *x, unsigned *count, int n) {
  for (int i = 1; i <= n; ++i) {
    x[ID] += x[0];
    meet(count, i * gridDim.x);
  }
}

// Two other barriers stand between a counter's reset and its uses.
__global__ void rotating(int *x, unsigned *count, int n) {
  for (int i = 0; i < n; ++i) {
    x[ID] += x[0];
    meet(&count[0], gridDim.x);
    if (ID == 0)
      count[2] = 0;
    meet(&count[1], gridDim.x);
    if (ID == 0)
      count[0] = 0;
    meet(&count[2], gridDim.x);
    if (ID == 0)
      count[1] = 0;
  }
}

__global__ void everyThreadFences(int *x, int *count, int n) {
  if (ID < n) {
    x[ID] = 1;
    __threadfence();
  }
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(count, 1);
  while (atomicAdd(count, 0) < gridDim.x) {}
  __threadfence();
  x[ID] += x[0];
}

__global__ void acquireAndRelease(int *x, cuda::atomic<int> *count) {
  x[ID] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    ++*count;
    while (count->load(cuda::memory_order_acquire) < gridDim.x) {}
  }
  __syncthreads();
  x[ID] += x[0];
}

__global__ void assembly(int *x, int *count) {
  x[ID] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("fence.acq_rel.gpu;");
    atomicAdd(count, 1);
    int seen = 0;
    while (seen < gridDim.x)
      asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(count));
  }
  __syncthreads();
  x[ID] += x[0];
}

__device__ void fenceElsewhere();
__global__ void unseenFences(int *x, int *count) {
  x[ID] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    fenceElsewhere();
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < gridDim.x) {}
#ifdef __CUDA_ARCH__
    __threadfence();
#endif
  }
  __syncthreads();
  x[ID] += x[0];
}

__global__ void spinLock(int *x, int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  ++*x;
  atomicExch(lock, 0);
}

__global__ void ticketLock(int *x, int *next, volatile int *serving, int n) {
  for (int i = 0; i < n; ++i) {
    const int ticket = atomicAdd(next, 1);
    while (*serving != ticket) {}
    ++*x;
    atomicAdd((int *)serving, 1);
  }
}

__global__ void readersLock(int *x, volatile int *lock) {
  atomicAdd((int *)lock, 1);
  while (*lock & 0x10000) {}
  x[ID] = x[0];
  atomicSub((int *)lock, 1);
}

__global__ void turns(int *x, int *turn, int n) {
  for (int i = 0; i < n; ++i) {
    while (atomicAdd(turn, 0) != i * gridDim.x + blockIdx.x) {}
    ++*x;
    atomicAdd(turn, 1);
  }
}

__global__ void lastBlockFinishes(int *x, unsigned *count) {
  __shared__ bool last;
  x[blockIdx.x] = 1;
  __threadfence();
  if (threadIdx.x == 0)
    last = atomicInc(count, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (last) {
    for (int i = 1; i < gridDim.x; ++i)
      x[0] += x[i];
    *count = 0;
  }
}

// The last block alone takes places in a queue, and waits for room.
__device__ int enqueue(volatile int *taken, volatile int *freed) {
  while (*taken - *freed >= 64) {}
  return atomicAdd((int *)taken, 1) % 64;
}
__global__ void lastBlockEnqueues(int *x, int *count, int *taken, int *freed) {
  x[ID] += x[0];
  if (threadIdx.x == 0 && atomicAdd(count, 1) == gridDim.x - 1) {
    x[enqueue(taken, freed)] = 1;
    x[enqueue(taken, freed)] = 2;
  }
}

__global__ void chain(int *x, volatile int *done) {
  done[blockIdx.x] = 1;
  for (int earlier = 0; earlier < blockIdx.x; ++earlier)
    while (!done[earlier]) {}
  if (blockIdx.x > 0)
    while (!done[blockIdx.x - 1]) {}
  x[ID] += x[0];
}

__global__ void loopsToACount(int *x, int *count) {
  atomicAdd(count, 1);
  int sum = 0;
  for (int i = 0; i < *count; ++i)
    sum += i;
  x[ID] = sum;
}

__global__ void withinABlock(int *x) {
  __shared__ int count;
  atomicAdd(&count, 1);
  while (atomicAdd(&count, 0) < blockDim.x) {}
  x[ID] += x[0];
}

__global__ void cooperative(int *x) {
  x[ID] = 1;
  cg::sync(cg::this_grid());
  x[ID] += x[0];
}
__global__ void adaptive(int *x) {
  if (cg::this_grid().is_valid())
    cg::this_grid().sync();
}

void launches(int *x, int *state, unsigned *count, void **arguments) {
  cudaLaunchCooperativeKernel((void *)fenced, 8, 32, arguments);
  cudaLaunchCooperativeKernel((void *)cooperative, 8, 32, arguments);
  adaptive<<<8, 32>>>(x);
  spinLock<<<8, 1>>>(x, state);
  ticketLock<<<8, 1>>>(x, state, state + 1, 4);
  readersLock<<<8, 1>>>(x, state);
  turns<<<8, 1>>>(x, state, 4);
  lastBlockFinishes<<<8, 32>>>(x, count);
  chain<<<8, 32>>>(x, state);
  loopsToACount<<<8, 32>>>(x, state);
  withinABlock<<<8, 32>>>(x);
}
