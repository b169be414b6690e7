// Text that this build drops may guard the work, or need the call.
#include "common.h"
#include <cassert>

static int hoists(int count) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  for (int i = 0; i < 100000; ++i)
    other[i % count] = i;
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
  return other[0];
}

static int keepBehindAssertion(int count) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
  assert(h[0] > 0 && count <= N);
  for (int i = 0; i < 100000; ++i)
    other[i % count] = i;
  return other[0];
}

static int keepBehindPragma(int count) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
#pragma GCC diagnostic ignored "-Wsign-compare"
  printf("%d\n", h[0]);
  for (int i = 0; i < 100000u; ++i)
    other[i % count] = i;
  return other[0];
}

static void keepInStep(int *h, int *d) {
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
}

#ifndef PREVIEW
#define PREVIEW 0
#endif
template <bool IsOn> static void preview(int *h, int *d) {
  if constexpr (IsOn) {
    keepInStep(h, d);
    printf("%d\n", h[0]);
  }
}

static int discardsCaller() {
  int *d = deviceInts(), h[N], other[N];
  preview<PREVIEW>(h, d);
  keepInStep(h, d);
  work(other);
  return h[0] + other[0];
}

int main(int argc, char **) {
  int sum = hoists(argc);
  sum += keepBehindAssertion(argc);
  sum += keepBehindPragma(argc);
  return sum + discardsCaller();
}
