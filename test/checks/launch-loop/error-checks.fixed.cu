#include <cooperative_groups.h>

cudaError_t last;

static __device__ __forceinline__ void relaxTested_body(int *x, int t) { x[threadIdx.x] += x[0] + t; }

__global__ void relaxTested(int *x, int t) {
  relaxTested_body(x, t);
}
template <typename x_type>
static __global__ void relaxTested_loop(x_type x) {
  for (int t = 0; t < 100; ++t) {
    relaxTested_body(x, t);
    cooperative_groups::this_grid().sync();
  }
}

// Returns false, with nothing launched, unless the whole grid is resident.
template <typename... Arguments>
static bool launch_relaxTested_loop(dim3 grid, dim3 block, size_t shared,
    cudaStream_t stream, Arguments... arguments) {
  const void *kernel = (const void *)relaxTested_loop<Arguments...>;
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

void statusTested(int *x) {
  const bool relaxTested_fused = launch_relaxTested_loop(4, 32, 0, 0, x);
  for (int t = 0; t < 100; ++t) {
    if (!relaxTested_fused) relaxTested<<<4, 32>>>(x, t);
    if (cudaGetLastError()) return;
  }
}

static __device__ __forceinline__ void relaxInCondition_body(int *x, int t) { x[threadIdx.x] += x[0] + t; }

__global__ void relaxInCondition(int *x, int t) {
  relaxInCondition_body(x, t);
}
template <typename x_type>
static __global__ void relaxInCondition_loop(x_type x) {
  for (int t = 0; t < 100; ++t) {
    relaxInCondition_body(x, t);
    cooperative_groups::this_grid().sync();
  }
}

// Returns false, with nothing launched, unless the whole grid is resident.
template <typename... Arguments>
static bool launch_relaxInCondition_loop(dim3 grid, dim3 block, size_t shared,
    cudaStream_t stream, Arguments... arguments) {
  const void *kernel = (const void *)relaxInCondition_loop<Arguments...>;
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

void statusInCondition(int *x) {
  const bool relaxInCondition_fused = launch_relaxInCondition_loop(4, 32, 0, 0, x);
  for (int t = 0; t < 100; ++t) {
    if (!relaxInCondition_fused) relaxInCondition<<<4, 32>>>(x, t);
    if (auto e = cudaGetLastError()) return;
  }
}

static __device__ __forceinline__ void relaxInLocal_body(int *x, int t) { x[threadIdx.x] += x[0] + t; }

__global__ void relaxInLocal(int *x, int t) {
  relaxInLocal_body(x, t);
}
template <typename x_type>
static __global__ void relaxInLocal_loop(x_type x) {
  for (int t = 0; t < 100; ++t) {
    relaxInLocal_body(x, t);
    cooperative_groups::this_grid().sync();
    
  }
}

// Returns false, with nothing launched, unless the whole grid is resident.
template <typename... Arguments>
static bool launch_relaxInLocal_loop(dim3 grid, dim3 block, size_t shared,
    cudaStream_t stream, Arguments... arguments) {
  const void *kernel = (const void *)relaxInLocal_loop<Arguments...>;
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

void statusInLocal(int *x) {
  const bool relaxInLocal_fused = launch_relaxInLocal_loop(4, 32, 0, 0, x);
  for (int t = 0; t < 100; ++t) {
    if (!relaxInLocal_fused) relaxInLocal<<<4, 32>>>(x, t);
    cudaError_t e = cudaGetLastError(); if (e) break;
  }
}

static __device__ __forceinline__ void relaxInGlobal_body(int *x, int t) { x[threadIdx.x] += x[0] + t; }

__global__ void relaxInGlobal(int *x, int t) {
  relaxInGlobal_body(x, t);
}
template <typename x_type>
static __global__ void relaxInGlobal_loop(x_type x) {
  for (int t = 0; t < 100; ++t) {
    relaxInGlobal_body(x, t);
    cooperative_groups::this_grid().sync();
    
  }
}

// Returns false, with nothing launched, unless the whole grid is resident.
template <typename... Arguments>
static bool launch_relaxInGlobal_loop(dim3 grid, dim3 block, size_t shared,
    cudaStream_t stream, Arguments... arguments) {
  const void *kernel = (const void *)relaxInGlobal_loop<Arguments...>;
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

void statusInGlobal(int *x) {
  const bool relaxInGlobal_fused = launch_relaxInGlobal_loop(4, 32, 0, 0, x);
  for (int t = 0; t < 100; ++t) {
    if (!relaxInGlobal_fused) relaxInGlobal<<<4, 32>>>(x, t);
    last = cudaGetLastError(); if (last != 0) break;
  }
}
