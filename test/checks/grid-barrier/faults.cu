// RUN: %check_cuda_tidy %s --checks=cuda-grid-barrier
#include <cooperative_groups.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

// A counter, through helpers.
__device__ void arrive(int *count) {
  atomicAdd(count, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this grid barrier lacks a fence before the arrival and a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
}
__device__ int peek(int *count) { return *(volatile int *)count; }
__device__ void meet(int *count, int goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    arrive(count);
    while (peek(count) < goal) {}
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this launch does not guarantee that all blocks of 'counted' are resident, so its barrier can hang; use 'cudaLaunchCooperativeKernel' [cuda-grid-barrier]
  cudaLaunchKernel((void *)counted, 8, 32, arguments);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this launch does not guarantee that all blocks of 'counted' are resident, so its barrier can hang; use 'cudaLaunchCooperativeKernel' [cuda-grid-barrier]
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
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this grid barrier lacks a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
      int seen;
      do
        seen = atomicAdd(count, 0);
      while (seen < round * gridDim.x);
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
    atomicAdd(count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a fence before the arrival and a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (atomicAdd(count, 0) < gridDim.x)
      __threadfence();
  }
  __syncthreads();
  x[ID] += x[0];
}

__global__ void noBlockBarriers(int *x, int *count) {
  x[ID] = 1;
  __threadfence();
  if (!threadIdx.x) {
    atomicAdd(count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    for (;;)
      if (atomicCAS(count, 0, 0) == gridDim.x)
        break;
  }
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
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: this grid barrier's poll is neither atomic nor volatile, so it may never see the others arrive [cuda-grid-barrier]
    __threadfence();
    if (blockIdx.x == 0)
      mutex = 0;
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this reset of a grid barrier's counter races with the blocks that use it; let the count grow, and raise the goal instead [cuda-grid-barrier]
  }
  __syncthreads();
  x[ID] += x[0];
}

__global__ void resetAtTheStart() {
  if (ID == 0)
    atomicExch(&mutex, 0);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this reset of a grid barrier's counter races with the blocks that use it; let the count grow, and raise the goal instead [cuda-grid-barrier]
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
        // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: this reset of a grid barrier's counter races with the blocks that use it; let the count grow, and raise the goal instead [cuda-grid-barrier]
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
      // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: this grid barrier lacks a fence before the release, so a block can pass it and see stale data [cuda-grid-barrier]
        while (generation == mine) {}
      } else {
        count = 0;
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
  if (thread == 0)
    in[block] = goal;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a fence before the arrival, a block barrier before the arrival and a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
  if (block == 1) {
    if (thread < gridDim.x)
      while (in[thread] != goal) {}
    __syncthreads();
    if (thread < gridDim.x)
      out[thread] = goal;
  }
  if (thread == 0)
    while (out[block] != goal) {}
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a block barrier before the release, so a block can pass it and see stale data [cuda-grid-barrier]
  if (blockIdx.x == 0) {
    while (!in[threadIdx.x]) {}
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
      // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: this grid barrier's poll is neither atomic nor volatile, so it may never see the others arrive [cuda-grid-barrier]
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    while (arrived.load(cuda::memory_order_relaxed) < gridDim.x) {}
  }
  cg::this_thread_block().sync();
  x[ID] += x[0];
}

// Its callers are in other files.
__device__ void exported(volatile int *count, int goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd((int *)count, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this grid barrier lacks a fence before the arrival and a fence after the spin, so a block can pass it and see stale data [cuda-grid-barrier]
    // CHECK-MESSAGES: :[[@LINE-2]]:5: note: prefer cooperative groups: 'this_grid().sync()' in a kernel started by 'cudaLaunchCooperativeKernel'
    while (*count < goal) {}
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'cooperative' synchronizes its grid, which aborts after this kind of launch; use 'cudaLaunchCooperativeKernel' [cuda-grid-barrier]
}
