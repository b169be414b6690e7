// RUN: %check_cuda_tidy %s
#include "common.h"
#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>
#include <cuda.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/universal_allocator.h>

static int cublas(int n) {
  int *d = deviceInts();
  cublasHandle_t handle;
  cublasCreate(&handle);
  const float alpha = 2;
  cublasSscal(handle, N, &alpha, (float *)d, 1);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static int keepCublasOnItsStream(int n) {
  int *d = deviceInts();
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cublasSetStream(handle, s);
  const float alpha = 2;
  cublasSscal(handle, N, &alpha, (float *)d, 1);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  return download(d);
}

static int cubReduction(int n) {
  int *d = deviceInts(), *sum = deviceInts(), *scratch = deviceInts();
  size_t size = BYTES;
  cub::DeviceReduce::Sum(scratch, size, d, sum, N);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(sum);
}

static int thrustVector(int n) {
  thrust::device_vector<int> v(N);
  int *d = thrust::raw_pointer_cast(v.data());
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  thrust::fill(v.begin(), v.begin() + 1, 0);
  return download(d);
}

static int driver(int n) {
  CUdeviceptr d;
  cuMemAlloc(&d, BYTES);
  cuMemsetD32(d, 1, N);
  cuCtxSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  int h[N];
  cuMemcpyDtoH(h, d, BYTES);
  return h[0];
}

static int keepThrustOnItsStream(int n) {
  int *d = deviceInts();
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  thrust::fill(thrust::cuda::par_nosync.on(s), d, d + N, 0);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  return download(d);
}

static int keepMovedVector(int n) {
  thrust::device_vector<int> from(N), to;
  int *d = thrust::raw_pointer_cast(from.data());
  to = std::move(from);
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  fill<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  return download(thrust::raw_pointer_cast(to.data()));
}

static int keepManagedVector(int n) {
  thrust::device_vector<int, thrust::universal_allocator<int>> v(N);
  int *p = thrust::raw_pointer_cast(v.data());
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  work(p);
  return p[0];
}

static int thrustThatReturnsEarly(int n) {
  int *d = deviceInts(), first, other[N] = {};
  thrust::fill(thrust::cuda::par_nosync, d, d + N, 0);
  cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other);
  return first + other[0];
}

static int keepThrustThatHasWaited(int n) {
  int *d = deviceInts(), first, other[N] = {};
  thrust::fill(thrust::device, d, d + N, 0);
  cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-idle]
  work(other);
  return first + other[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return cublas(n);
  case 2: return keepCublasOnItsStream(n);
  case 3: return cubReduction(n);
  case 4: return thrustVector(n);
  case 5: return driver(n);
  case 6: return keepThrustOnItsStream(n);
  case 7: return keepMovedVector(n);
  case 8: return keepManagedVector(n);
  case 9: return thrustThatReturnsEarly(n);
  case 10: return keepThrustThatHasWaited(n);
  }
}
