//===- tiny_cuda.h - A few declarations of the CUDA runtime -----*- C++ -*-===//
///
/// \file
/// Stands in for the toolkit's headers, which take most of a second to parse.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_BENCHMARKS_INCLUDE_TINY_CUDA_H
#define GSOHC_BENCHMARKS_INCLUDE_TINY_CUDA_H

#define __global__ __attribute__((global))

using size_t = decltype(sizeof(0));
using cudaStream_t = struct CUstream_st *;
enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost
};

struct dim3 {
  constexpr dim3(unsigned X = 1) : x(X), y(1), z(1) {}
  unsigned x, y, z;
};

extern "C" {
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaFree(void *Pointer);
cudaError_t cudaMalloc(void **Pointer, size_t Size);
cudaError_t cudaMemcpy(void *To, const void *From, size_t Size,
                       cudaMemcpyKind Kind);
cudaError_t cudaMallocHost(void **Pointer, size_t Size);
cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Size,
                            cudaMemcpyKind Kind, cudaStream_t Stream);
cudaError_t cudaStreamCreate(cudaStream_t *Stream);
cudaError_t cudaStreamSynchronize(cudaStream_t Stream);

// Clang makes a launch call one of these, by the version of the toolkit.
unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t Shared = 0,
                                     cudaStream_t Stream = nullptr);
cudaError_t cudaConfigureCall(dim3 Grid, dim3 Block, size_t Shared = 0,
                              cudaStream_t Stream = nullptr);
}

#endif
