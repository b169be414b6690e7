#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

// A counter, through helpers.
__device__ void arrive(int *count) {
  __threadfence();
  atomicAdd(count, 1);
}
__device__ int peek(int *count) { return *(volatile int *)count; }
__device__ void meet(int *count, int goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    arrive(count);
    while (peek(count) < goal) {}
    __threadfence();
  }
  __syncthreads();
}
__global__ void counted(int *x, int *count) {
  x[ID] = 1;
  meet(count, gridDim.x);
  x[ID] += x[0];
}

void launches(int *x, int *count, void **arguments) {
  counted<<<8, 32>>>(x, count);
  cudaLaunchKernel((void *)counted, 8, 32, arguments);
  counted<<<1, 32>>>(x, count);
  cudaLaunchCooperativeKernel((void *)counted, 8, 32, arguments);
}

// Only the next round shows what crosses the barrier.
__global__ void rounds(int *x, int *count, int n) {
  for (int round = 1; round <= n; ++round) {
    x[ID] += x[0];
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(count, 1);
      int seen;
      do
        seen = atomicAdd(count, 0);
      while (seen < round * gridDim.x);
      __threadfence();
    }
    __syncthreads();
  }
}

__global__ void misplacedFences(int *x, int *count) {
  x[ID] = 1;
  if (threadIdx.x == 0)
    __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence_block();
    __threadfence();
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < gridDim.x)
      __threadfence();
    __threadfence();
  }
  __syncthreads();
  x[ID] += x[0];
}

__global__ void noBlockBarriers(int *x, int *count) {
  x[ID] = 1;
  __threadfence();
  __syncthreads();
  if (!threadIdx.x) {
    atomicAdd(count, 1);
    for (;;)
      if (atomicCAS(count, 0, 0) == gridDim.x)
        break;
  }
  __syncthreads();
  __threadfence();
  x[ID] += x[0];
}

__device__ unsigned mutex;
__global__ void plainPollAndReset(int *x) {
  x[ID] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&mutex, 1);
    while (mutex != gridDim.x) {}
    __threadfence();
    if (blockIdx.x == 0)
      mutex = 0;
  }
  __syncthreads();
  x[ID] += x[0];
}

__global__ void resetAtTheStart() {
  if (ID == 0)
    atomicExch(&mutex, 0);
  if (threadIdx.x == 0) {
    atomicAdd(&mutex, 1);
    while (atomicOr(&mutex, 0) != gridDim.x) {}
  }
}

// The last block to arrive starts a new generation.
struct State {
  unsigned count;
  volatile unsigned generation;

  __device__ void lateReset() {
    __syncthreads();
    if (threadIdx.x == 0) {
      const unsigned mine = generation;
      __threadfence();
      if (atomicAdd(&count, 1) == gridDim.x - 1) {
        generation = mine + 1;
        count = 0;
      }
      while (generation == mine) {}
      __threadfence();
    }
    __syncthreads();
  }
  __device__ void unorderedReset() {
    __syncthreads();
    if (threadIdx.x == 0) {
      const unsigned mine = generation;
      __threadfence();
      if (atomicAdd(&count, 1) != gridDim.x - 1) {
        while (generation == mine) {}
      } else {
        count = 0;
        __threadfence();
        generation = mine + 1;
      }
      __threadfence();
    }
    __syncthreads();
  }
};
__global__ void generations(int *x, State *a, State *b, int n) {
  for (int i = 0; i < n; ++i) {
    x[ID] += x[0];
    a->lateReset();
  }
  for (int i = 0; i < n; ++i) {
    x[ID] += x[0];
    b->unorderedReset();
  }
}

// Slots, with one block that gathers them.
template <typename T> __device__ void slots(int goal, T *in, T *out) {
  const int thread = threadIdx.x, block = blockIdx.x;
  __syncthreads();
  __threadfence();
  if (thread == 0)
    in[block] = goal;
  if (block == 1) {
    if (thread < gridDim.x)
      while (in[thread] != goal) {}
    __syncthreads();
    __threadfence();
    if (thread < gridDim.x)
      out[thread] = goal;
  }
  if (thread == 0)
    while (out[block] != goal) {}
  __threadfence();
  __syncthreads();
}
__global__ void lockFree(int *x, volatile int *in, volatile int *out) {
  x[ID] = 1;
  slots(1, in, out);
  x[ID] += x[0];
}

__global__ void earlyRelease(volatile int *in, volatile int *out) {
  if (threadIdx.x == 0)
    in[blockIdx.x] = 1;
  if (blockIdx.x == 0) {
    while (!in[threadIdx.x]) {}
    __syncthreads();
    __threadfence();
    out[threadIdx.x] = 1;
  }
  while (!out[blockIdx.x]) {}
}

__global__ void everyBlockGathers(int *x, int *in) {
  x[ID] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    in[blockIdx.x] = 1;
    for (int other = 0; other < gridDim.x; ++other)
      while (!in[other]) {}
    __threadfence();
  }
  __syncthreads();
  x[ID] += x[0];
}

__global__ void relaxed(int *x, int *count) {
  x[ID] = 1;
  cg::this_thread_block().sync();
  if (cg::this_thread_block().thread_rank() == 0) {
    cuda::atomic_ref<int, cuda::thread_scope_device> arrived(*count);
    arrived.fetch_add(1, cuda::memory_order_release);
    while (arrived.load(cuda::memory_order_relaxed) < gridDim.x) {}
    __threadfence();
  }
  cg::this_thread_block().sync();
  x[ID] += x[0];
}

// Its callers are in other files.
__device__ void exported(volatile int *count, int goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd((int *)count, 1);
    while (*count < goal) {}
    __threadfence();
  }
  __syncthreads();
}

__global__ void cooperative(int *x) {
  x[ID] = 1;
  cg::this_grid().sync();
  x[ID] += x[0];
}
void plainLaunch(int *x) {
  cooperative<<<8, 32>>>(x);
}
