#include "common.h"
#include <thrust/device_ptr.h>
#include <thrust/fill.h>

void forgets(int *a, int *b, cudaStream_t stream) {
  fill<<<1, N, 0, stream>>>(a);
  fill<<<1, N, 16, stream>>>(a);
  cudaMemsetAsync(b, 0, BYTES, stream);
  thrust::fill_n(thrust::cuda::par.on(stream), thrust::device_pointer_cast(a), N, 1);
}

void keepTwoCandidates(int *a, cudaStream_t first, cudaStream_t second) {
  fill<<<1, N>>>(a);
}

int pins(const int *device, int count, cudaStream_t stream) {
  int *host = new int[count + 1];
  cudaHostRegister(host, (count + 1) * sizeof *host, cudaHostRegisterDefault);
  cudaMemcpyAsync(host, device, BYTES, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  const int first = host[0];
  cudaHostUnregister(host);
  delete[] host;
  return first;
}

void keepPageableThatMayHideARace(int *device, const int *state, cudaStream_t stream) {
  int *host = (int *)malloc(BYTES);
  cudaMemcpyAsync(device, host, BYTES, cudaMemcpyHostToDevice, stream);
  if (*state % 3 == 1)
    cudaStreamSynchronize(stream);
  free(host);
}

int waitsForStream(const int *device, cudaStream_t stream) {
  int value[2];
  cudaMemcpyAsync(value, device, sizeof value, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  return value[0];
}

void waitsAtEndOfScope(int *device, cudaStream_t stream) {
  const int value = rand();
  cudaMemcpyAsync(device, &value, sizeof value, cudaMemcpyHostToDevice, stream);
  cudaStreamSynchronize(stream);
}

float waitsForEvent(cudaEvent_t start, cudaEvent_t stop) {
  float elapsed;
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&elapsed, start, stop);
  return elapsed;
}
