#include "common.h"
// Pins host memory while it lives. If that fails, the memory stays pageable.
class ScopedHostPin {
public:
  ScopedHostPin(const void *memory, size_t bytes) {
    if (cudaPeekAtLastError() != cudaSuccess)
      return;
    if (cudaHostRegister(const_cast<void *>(memory), bytes,
                         cudaHostRegisterDefault) == cudaSuccess)
      pinned_ = const_cast<void *>(memory);
    else
      cudaGetLastError();
  }
  ScopedHostPin(const ScopedHostPin &) = delete;
  ~ScopedHostPin() {
    if (pinned_)
      cudaHostUnregister(pinned_);
  }

private:
  void *pinned_ = nullptr;
};

constexpr auto Up = cudaMemcpyHostToDevice;
constexpr auto Down = cudaMemcpyDeviceToHost;
constexpr size_t Large = 1 << 22;

static void frames(int *device, int *in, int *out, int count, int steps) {
  const size_t bytes = count * sizeof(int);
  if (steps > 0) {
    const ScopedHostPin pinned(in, bytes);
    const ScopedHostPin pinned2(out, bytes);
    for (int step = 0; step < steps; ++step) {
      work(in);
      CHECK(cudaMemcpy(device, in, bytes, Up));
      fill<<<(count + N - 1) / N, N>>>(device);
      CHECK(cudaMemcpy(out, device, bytes, Down));
      if (out[0] < 0)
        return;
    }
  }
}

static void keepPageable(int *device, int *host, int steps) {
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(device);
    CHECK(cudaMemcpy(host, device, Large, Down));
    CHECK(cudaMemcpy(device, host + 1, Large, Up));
  }
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(device);
    CHECK(cudaMemcpy(host, device, Large, Down));
    CHECK(cudaMemcpyAsync(device, host, Large, Up));
  }
}

static void fine(int *device, int *host, int *pinned, int count, int steps) {
  const int blocks = (count + N - 1) / N;
  for (int step = 0; step < steps; ++step) {
    fill<<<blocks, N>>>(device);
    CHECK(cudaMemcpy(pinned, device, Large, Down));
    // One sum for each block is little.
    CHECK(cudaMemcpy(host, device, blocks * sizeof(int), Down));
    pinned[0] += host[0];
  }
  for (int step = 0; step < 4; ++step) {
    fill<<<1, N>>>(device);
    CHECK(cudaMemcpy(host, device, Large, Down));
    work(host);
  }
  // A benchmark restores its input.
  for (int step = 0; step < steps; ++step) {
    CHECK(cudaMemcpy(device, host, Large, Up));
    fill<<<1, N>>>(device);
  }
}

int main(int count, char **) {
  int *device = deviceInts(), *in = new int[Large], *out = new int[Large];
  frames(device, in, out, count, 9 * count);
  keepPageable(device, in, 9 * count);
  fine(device, out, pinnedInts(), count, 9 * count);
}
