// The header must come ahead of macros such as these.
#include <cooperative_groups.h>
#include <cstdlib>
#include <utility>
#define T 32
#define block 0
#define REAL float
#define CHECK(call) { if ((call) != cudaSuccess) abort(); }

namespace {
static __device__ __forceinline__ void sweep_body(REAL * out, const REAL * in, REAL weight) {
  out[threadIdx.x] = weight * in[threadIdx.x + 1];
}

__global__ void __launch_bounds__(T)
sweep(REAL *__restrict__ out, const REAL *__restrict__ in, REAL weight) {
  sweep_body(out, in, weight);
}
static __device__ __forceinline__ void shift_body(REAL *x, int by) { x[threadIdx.x] += x[by]; }

__global__ void shift(REAL *x, int by) {
  shift_body(x, by);
}
} // namespace

struct Solver {
  REAL *now, *next;
  REAL *run(int steps, cudaStream_t stream);
};

template <typename t_type, typename steps_type, typename next_type, typename now_type>
static __global__ void sweep_loop(t_type t, steps_type steps, next_type next, now_type now) {
  for (t = 0; t < steps; ++t) {
    // One step.
    sweep_body(next, now, 0.5f);
    cooperative_groups::this_grid().sync();
    if (t % 8 == 0)
      { shift_body(next, t); cooperative_groups::this_grid().sync(); }
    else
      ++t;
    const auto swapped = now;
    now = next;
    next = swapped;
  }
}

// Returns false, with nothing launched, unless the whole grid is resident.
template <typename... Arguments>
static bool launch_sweep_loop(dim3 grid, dim3 block_, size_t shared,
    cudaStream_t stream, Arguments... arguments) {
  const void *kernel = (const void *)sweep_loop<Arguments...>;
  void *pointers[] = {&arguments...};
  int device = 0, supported = 0, processors = 0, resident = 0;
  if (cudaPeekAtLastError() != cudaSuccess)
    return false;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, device);
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &resident, kernel, block_.x * block_.y * block_.z, shared);
  if (supported &&
      1ULL * grid.x * grid.y * grid.z <= 1ULL * resident * processors &&
      cudaLaunchCooperativeKernel(kernel, grid, block_, pointers, shared,
                                  stream) == cudaSuccess)
    return true;
  cudaGetLastError();
  return false;
}

/// Returns the last of the two buffers to be written.
REAL *Solver::run(int steps, cudaStream_t stream) {
  const dim3 threads(T);
  int t;
  const bool sweep_fused = launch_sweep_loop((128 + T - 1) / threads.x, threads, 0, stream, decltype(t)(), steps, next, now);
  for (t = 0; t < steps; ++t) {
    // One step.
    if (!sweep_fused) sweep<<<(128 + T - 1) / threads.x, threads, 0, stream>>>(next, now, 0.5f);
    CHECK(cudaGetLastError())
    if (t % 8 == 0)
      { if (!sweep_fused) shift<<<(128 + T - 1) / threads.x, threads, 0, stream>>>(next, t); }
    else
      ++t;
    std::swap(now, next);
  }
  return now;
}
