// What may throw keeps its order with output, and its handler.
#include "common.h"
#include <stdexcept>
#include <string>
#include <vector>

static int hoistPastOutput(const char *text) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  for (int i = 0; i < 100000; ++i)
    other[i % N] = text[0] * i;
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
  return other[0];
}

static int keepConversionBehindOutput(const std::string &text) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
  for (int i = 0; i < 100000; ++i)
    other[i % N] = std::stoi(text) * i;
  return other[0];
}

static int keepAllocationBehindOutput(int count) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
  std::vector<int> other(count);
  for (int i = 0; i < 100000; ++i)
    other[i % N] += i;
  return other[0];
}

static void require(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error("fault");
}

static void keepInNoexcept(int *p) noexcept {
  fill<<<1, N>>>(p);
  require(cudaDeviceSynchronize());
}

static int catches() {
  int *p = pinnedInts(), other[N];
  try {
    keepInNoexcept(p);
    work(other);
  } catch (const std::exception &) {
    return 2;
  }
  return p[0] + other[0];
}

int main(int argc, char **argv) {
  const std::string text = argv[0];
  int sum = hoistPastOutput(argv[0]);
  sum += keepConversionBehindOutput(text);
  sum += keepAllocationBehindOutput(argc - 2);
  return sum + catches();
}
