// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --option cuda-launch-loop.Fix=true --option cuda-launch-loop.Cooperative=true --crlf
// The header must come ahead of macros such as these.
#include <cstdlib>
#include <utility>
#define T 32
#define block 0
#define REAL float
#define CHECK(call) { if ((call) != cudaSuccess) abort(); }

namespace {
__global__ void __launch_bounds__(T)
sweep(REAL *__restrict__ out, const REAL *__restrict__ in, REAL weight) {
  out[threadIdx.x] = weight * in[threadIdx.x + 1];
}
__global__ void shift(REAL *x, int by) { x[threadIdx.x] += x[by]; }
} // namespace

struct Solver {
  REAL *now, *next;
  REAL *run(int steps, cudaStream_t stream);
};

/// Returns the last of the two buffers to be written.
REAL *Solver::run(int steps, cudaStream_t stream) {
  const dim3 threads(T);
  int t;
  for (t = 0; t < steps; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    // One step.
    sweep<<<(128 + T - 1) / threads.x, threads, 0, stream>>>(next, now, 0.5f);
    CHECK(cudaGetLastError())
    if (t % 8 == 0)
      shift<<<(128 + T - 1) / threads.x, threads, 0, stream>>>(next, t);
    else
      ++t;
    std::swap(now, next);
  }
  return now;
}
