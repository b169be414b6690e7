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
  return download(d);
}

static int cubReduction(int n) {
  int *d = deviceInts(), *sum = deviceInts(), *scratch = deviceInts();
  size_t size = BYTES;
  cub::DeviceReduce::Sum(scratch, size, d, sum, N);
  return download(sum);
}

static int thrustVector(int n) {
  thrust::device_vector<int> v(N);
  int *d = thrust::raw_pointer_cast(v.data());
  fill<<<1, N>>>(d);
  thrust::fill(v.begin(), v.begin() + 1, 0);
  return download(d);
}

static int driver(int n) {
  CUdeviceptr d;
  cuMemAlloc(&d, BYTES);
  cuMemsetD32(d, 1, N);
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
  return download(thrust::raw_pointer_cast(to.data()));
}

static int keepManagedVector(int n) {
  thrust::device_vector<int, thrust::universal_allocator<int>> v(N);
  int *p = thrust::raw_pointer_cast(v.data());
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  work(p);
  return p[0];
}

static int thrustThatReturnsEarly(int n) {
  int *d = deviceInts(), first, other[N] = {};
  thrust::fill(thrust::cuda::par_nosync, d, d + N, 0);
  work(other);
  cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
  return first + other[0];
}

static int keepThrustThatHasWaited(int n) {
  int *d = deviceInts(), first, other[N] = {};
  thrust::fill(thrust::device, d, d + N, 0);
  cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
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
