// RUN: %check_cuda_tidy %s --checks=cuda-pageable-async-copy
#include "common.h"
#include <vector>

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

void onCallersStream(int *device, int *unknown, cudaStream_t stream) {
  std::vector<int> host(N);
  int count, *pinned = pinnedInts();
  cudaMemcpyAsync(device, host.data(), BYTES, UP, stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this asynchronous copy is staged by the host, because it comes from pageable memory; pin that memory to overlap it [cuda-pageable-async-copy]
  cudaMemcpyAsync(pinned, device, BYTES, DOWN, stream);
  cudaMemcpyAsync(unknown, device, BYTES, DOWN, stream);
  cudaMemcpyAsync(&count, device, sizeof count, DOWN, stream);
  cudaStreamSynchronize(stream);
}

void refill(int *batch);

void refilledOutOfSight(int *device, cudaStream_t stream) {
  std::vector<int> host(N);
  cudaMemcpyAsync(device, host.data(), BYTES, UP, stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this asynchronous copy is staged by the host, because it comes from pageable memory; pinning it is safe only if a wait comes ahead of the host's next use [cuda-pageable-async-copy]
  refill(host.data());
  cudaStreamSynchronize(stream);
}

static int aheadOfHostWork(int n) {
  int *d = deviceInts(), h[N], other[N];
  cudaMemcpyAsync(h, d, BYTES, DOWN);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this asynchronous copy blocks the host, because it goes to pageable memory; pin that memory to overlap it [cuda-pageable-async-copy]
  work(other);
  cudaDeviceSynchronize();
  return h[0] + other[0];
}

static int setsUp(int n) {
  int *d = deviceInts(), h[N] = {}, other[N];
  cudaMemcpyAsync(d, h, BYTES, UP);
  work(other);
  cudaDeviceSynchronize();
  return other[0];
}

static int nothingToOverlap(int n) {
  int *d = deviceInts(), h[N];
  cudaMemcpyAsync(h, d, BYTES, DOWN);
  cudaDeviceSynchronize();
  return h[0];
}

static int registered(int n) {
  int *d = deviceInts(), h[N], other[N];
  cudaHostRegister(h, BYTES, 0);
  cudaMemcpyAsync(h, d, BYTES, DOWN);
  work(other);
  cudaDeviceSynchronize();
  return h[0] + other[0];
}

void configure(cudaStream_t *);

static int onlyStreamIsFromElsewhere(int n) {
  cudaStream_t stream;
  configure(&stream);
  int *d = deviceInts(), h[N] = {};
  cudaMemcpyAsync(d, h, BYTES, UP, stream);
  fill<<<1, N, 0, stream>>>(d);
  return cudaStreamSynchronize(stream);
}

static int streamForEachPart(int n) {
  int *d = deviceInts(), *h = new int[2 * N]();
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  for (int i = 0; i < 2; ++i)
    cudaMemcpyAsync(d + i * n, h + i * n, n, UP, streams[i]);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this asynchronous copy is staged by the host, because it comes from pageable memory; pin that memory to overlap it [cuda-pageable-async-copy]
  for (int i = 0; i < 2; ++i)
    fill<<<1, 1, 0, streams[i]>>>(d + i * n);
  for (int i = 0; i < 2; ++i)
    cudaMemcpyAsync(h + i * n, d + i * n, n, DOWN, streams[i]);
  return cudaDeviceSynchronize();
}

int main(int n, char **) {
  switch (n) {
  case 1: return aheadOfHostWork(n);
  case 2: return nothingToOverlap(n);
  case 3: return registered(n);
  case 4: return onlyStreamIsFromElsewhere(n);
  case 5: return streamForEachPart(n);
  case 6: return setsUp(n);
  }
}
