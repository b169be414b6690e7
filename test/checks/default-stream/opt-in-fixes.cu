// RUN: %check_cuda_tidy %s --suffix=OFF --unchanged
// RUN: %check_cuda_tidy %s --suffix=ON --option cuda-default-stream.Fix=true \
// RUN:   --option cuda-missing-sync.Fix=true --option cuda-pageable-async-copy.Fix=true
#include "common.h"
#include <thrust/device_ptr.h>
#include <thrust/fill.h>

void forgets(int *a, int *b, cudaStream_t stream) {
  fill<<<1, N>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  fill<<<1, N, 16>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  cudaMemsetAsync(b, 0, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  thrust::fill_n(thrust::device_pointer_cast(a), N, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void keepTwoCandidates(int *a, cudaStream_t first, cudaStream_t second) {
  fill<<<1, N>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

int pins(const int *device, int count, cudaStream_t stream) {
  int *host = new int[count + 1];
  cudaMemcpyAsync(host, device, BYTES, cudaMemcpyDeviceToHost, stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this asynchronous copy blocks the host, because it goes to pageable memory; pin that memory to overlap it [cuda-pageable-async-copy]
  cudaStreamSynchronize(stream);
  const int first = host[0];
  delete[] host;
  return first;
}

void keepPageableThatMayHideARace(int *device, const int *state, cudaStream_t stream) {
  int *host = (int *)malloc(BYTES);
  cudaMemcpyAsync(device, host, BYTES, cudaMemcpyHostToDevice, stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this asynchronous copy is staged by the host, because it comes from pageable memory; pinning it is safe only if a wait comes ahead of the host's next use [cuda-pageable-async-copy]
  if (*state % 3 == 1)
    cudaStreamSynchronize(stream);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [memory-in-use]
  free(host);
}

int waitsForStream(const int *device, cudaStream_t stream) {
  int value[2];
  cudaMemcpyAsync(value, device, sizeof value, cudaMemcpyDeviceToHost, stream);
  return value[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'value' here, which the device may still be writing [cuda-missing-sync]
}

void waitsAtEndOfScope(int *device, cudaStream_t stream) {
  const int value = rand();
  cudaMemcpyAsync(device, &value, sizeof value, cudaMemcpyHostToDevice, stream);
}
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: 'value' is freed, or goes out of scope, here while the device may still be using it [cuda-missing-sync]

float waitsForEvent(cudaEvent_t start, cudaEvent_t stop) {
  float elapsed;
  cudaEventRecord(stop);
  cudaEventElapsedTime(&elapsed, start, stop);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this takes the time of an event that may not have happened yet [cuda-missing-sync]
  return elapsed;
}
