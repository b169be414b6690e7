#include <cooperative_groups.h>
static __device__ __forceinline__ void relax_body(int *x, int t) { x[threadIdx.x] += x[0] + t; }

__global__ void relax(int *x, int t) {
  relax_body(x, t);
}

template <typename x_type>
static __global__ void relax_loop(x_type x) {
  for (int t = 0; t < 100; ++t)
    if (t % 2)
      for (int k = 0; k < 2; ++k)
        { relax_body(x, k); cooperative_groups::this_grid().sync(); }
    else
      t += 2;
}

// Returns false, with nothing launched, unless the whole grid is resident.
template <typename... Arguments>
static bool launch_relax_loop(dim3 grid, dim3 block, size_t shared,
    cudaStream_t stream, Arguments... arguments) {
  const void *kernel = (const void *)relax_loop<Arguments...>;
  void *pointers[] = {&arguments...};
  int device = 0, supported = 0, processors = 0, resident = 0;
  if (cudaPeekAtLastError() != cudaSuccess)
    return false;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, device);
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &resident, kernel, block.x * block.y * block.z, shared);
  if (supported &&
      1ULL * grid.x * grid.y * grid.z <= 1ULL * resident * processors &&
      cudaLaunchCooperativeKernel(kernel, grid, block, pointers, shared,
                                  stream) == cudaSuccess)
    return true;
  cudaGetLastError();
  return false;
}

void run(int *x) {
  const bool relax_fused = launch_relax_loop(4, 32, 0, 0, x);
  for (int t = 0; t < 100; ++t)
    if (t % 2)
      for (int k = 0; k < 2; ++k)
        { if (!relax_fused) relax<<<4, 32>>>(x, k); }
    else
      t += 2;
}
