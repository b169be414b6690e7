// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync,cuda-redundant-sync --without=unseen-call
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>

static __global__ void advance(int *state) { state[threadIdx.x] += 1; }

struct Damp {
  __device__ void operator()(int i) const { state[i] /= 2; }
  int *state;
};

struct Arena {
  using value_type = char;
  char *allocate(std::ptrdiff_t) { return block; }
  void deallocate(char *, size_t) {}
  char *block;
};

static void untilSettled(thrust::device_vector<int> &state, int steps) {
  for (int step = 0; step < steps; ++step) {
    advance<<<1, 32>>>(state.data().get());
    if (thrust::reduce(state.begin(), state.end()) == 0)
    // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: this Thrust call allocates and frees scratch memory in every iteration; give its policy a caching allocator, or use CUB with one buffer [cuda-implicit-sync]
      break;
  }
}

static void fineWithAllocator(int *state, Arena &arena, int steps) {
  for (int step = 0; step < steps; ++step) {
    advance<<<1, 32>>>(state);
    if (thrust::reduce(thrust::cuda::par(arena), state, state + 32) == 0)
      break;
  }
}

static void counted(int *state, bool damps, int steps) {
  const thrust::counting_iterator<int> first(0);
  for (int step = 0; step < steps; ++step) {
    if (damps)
      thrust::for_each(first, first + 32, Damp{state});
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this Thrust call waits for its stream, although only work on that stream follows; give it the policy 'thrust::cuda::par_nosync' [cuda-implicit-sync]
    advance<<<1, 32>>>(state);
  }
}

static int resized(int n) {
  thrust::device_vector<int> state, last;
  state.resize(n);
  last.resize(n);
  advance<<<1, 32>>>(state.data().get());
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  last = state;
  int first;
  cudaMemcpy(&first, last.data().get(), sizeof first, cudaMemcpyDeviceToHost);
  return first;
}

int main(int n, char **) {
  if (n == 1)
    return resized(n);
  thrust::device_vector<int> state(32);
  Arena arena{};
  untilSettled(state, 9 * n);
  counted(state.data().get(), n > 3, 9 * n);
  fineWithAllocator(state.data().get(), arena, 9 * n);
}
