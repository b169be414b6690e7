// RUN: %check_cuda_tidy %s
#include "common.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <string_view>
#include <vector>

static int vectors(int n) {
  int *d = deviceInts();
  std::vector<int> h(N), other(n);
  fill<<<1, N>>>(d);
  cudaMemcpy(h.data(), d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  std::sort(other.begin(), other.end(), [](int a, int b) { return a > b; });
  return std::accumulate(h.begin(), h.end(), other[0]);
}

static int keepSwappedVectors(int n) {
  int *d = deviceInts();
  std::vector<int> h(N), other(N);
  int *target = h.data();
  h.swap(other);
  fill<<<1, N>>>(d);
  cudaMemcpy(target, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [depends-on-call]
  work(other.data());
  return other[0];
}

static int smartPointers(int n) {
  int *d = deviceInts();
  auto h = std::make_unique<int[]>(N);
  auto other = std::make_shared<std::array<int, N>>();
  fill<<<1, N>>>(d);
  cudaMemcpy(h.get(), d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  std::cout << "root " << std::sqrt(n) << std::endl;
  work(other->data());
  return h[0];
}

static int keepPointerInMap(int n) {
  int *d = deviceInts(), h[N];
  std::map<int, int *> buffers;
  buffers[0] = h;
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [depends-on-call]
  work(buffers.begin()->second);
  return h[0];
}

struct Stopwatch {
  ~Stopwatch() { std::cout << clock(); }
};

static int keepTimerInDestructor(int n) {
  int *d = deviceInts();
  {
    auto watch = std::make_unique<Stopwatch>();
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [clock-read]
  }
  return download(d);
}

static int readThroughView(int n) {
  int *d = deviceInts(), other[N];
  char h[BYTES];
  std::string_view view(h, BYTES);
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  std::cout << view;
  work(other);
  return other[0];
}

static int keepWriteToMovedString(int n) {
  int *d = deviceInts(), other[N];
  std::string text(BYTES, 'a');
  const char *source = text.data();
  std::string moved = std::move(text);
  fill<<<1, N>>>(d);
  cudaMemcpy(d, source, BYTES, cudaMemcpyHostToDevice);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  other[0] = moved.assign(BYTES, 'b').size();
  work(other);
  return other[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return vectors(n);
  case 2: return keepSwappedVectors(n);
  case 3: return smartPointers(n);
  case 4: return keepPointerInMap(n);
  case 5: return keepTimerInDestructor(n);
  case 6: return readThroughView(n);
  case 7: return keepWriteToMovedString(n);
  }
}
