// RUN: %check_cuda_tidy %s --checks=cuda-missing-sync
#include "common.h"
#include <vector>

constexpr auto DOWN = cudaMemcpyDeviceToHost;

struct Lanes {
  Lanes() : streams(2) {
    for (cudaStream_t &stream : streams)
      cudaStreamCreate(&stream);
    for (cudaEvent_t &event : events)
      cudaEventCreate(&event);
  }
  std::vector<cudaStream_t> streams;
  cudaEvent_t events[2];
  int *d = deviceInts(), *p = pinnedInts();
};

static void twoElements(int n) {
  Lanes l;
  fill<<<1, N, 0, l.streams[0]>>>(l.d);
  fill<<<1, N, 0, l.streams[0]>>>(l.d);
  fill<<<1, N, 0, l.streams[1]>>>(l.d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses a buffer of 'l', which work on another stream may still be using [cuda-missing-sync]
}

static void rightEvent(int n) {
  Lanes l;
  fill<<<1, N, 0, l.streams[0]>>>(l.d);
  cudaEventRecord(l.events[0], l.streams[0]);
  cudaStreamWaitEvent(l.streams[1], l.events[0]);
  fill<<<1, N, 0, l.streams[1]>>>(l.d);
}

static void wrongEvent(int n) {
  Lanes l;
  cudaEventRecord(l.events[1], l.streams[0]);
  fill<<<1, N, 0, l.streams[0]>>>(l.d);
  cudaEventRecord(l.events[0], l.streams[0]);
  cudaStreamWaitEvent(l.streams[1], l.events[1]);
  fill<<<1, N, 0, l.streams[1]>>>(l.d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses a buffer of 'l', which work on another stream may still be using [cuda-missing-sync]
}

static void waitsForTheOtherLane(int n) {
  Lanes l;
  for (int i = 0; i < n; ++i) {
    cudaMemcpyAsync(l.p, l.d, BYTES, DOWN, l.streams[i % 2]);
    cudaStreamSynchronize(l.streams[(i + 1) % 2]);
    printf("%d\n", l.p[0]);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host reads a buffer of 'l' here, which the device may still be writing [cuda-missing-sync]
  }
}

static void waitsForItsOwnLane(int n) {
  Lanes l;
  for (int i = 0; i < n;) {
    cudaMemcpyAsync(l.p, l.d, BYTES, DOWN, l.streams[(i + 1) % 2]);
    ++i;
    cudaStreamSynchronize(l.streams[i % 2]);
    printf("%d\n", l.p[0]);
  }
}

static void startOutNull(int n) {
  cudaStream_t first = nullptr, second = nullptr;
  int *d = deviceInts();
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  fill<<<1, N, 0, first>>>(d);
  fill<<<1, N, 0, second>>>(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'd', which work on another stream may still be using [cuda-missing-sync]
}

static void recordedAgain(int n) {
  Lanes l;
  fill<<<1, N, 0, l.streams[0]>>>(l.p);
  cudaEventRecord(l.events[0], l.streams[0]);
  cudaEventRecord(l.events[0], l.streams[1]);
  cudaEventSynchronize(l.events[0]);
  l.p[0] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host writes a buffer of 'l' here, which the device may still be using [cuda-missing-sync]
}

static void recordedTooLate(int n) {
  Lanes l;
  cudaStreamWaitEvent(l.streams[1], l.events[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for nothing, because its event has not been recorded [cuda-missing-sync]
  cudaEventRecord(l.events[0], l.streams[0]);
}

static void neverRecorded(int n) {
  Lanes l;
  cudaEventSynchronize(l.events[1]);
  fill<<<1, N, 0, l.streams[0]>>>(l.p);
  cudaEventRecord(l.events[0], l.streams[0]);
  cudaEventSynchronize(l.events[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for nothing, because its event has not been recorded [cuda-missing-sync]
  l.p[0] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host writes a buffer of 'l' here, which the device may still be using [cuda-missing-sync]
}

static void submit(Lanes &l) {
  cudaEventSynchronize(l.events[0]);
  l.p[0] = 1;
  fill<<<1, N, 0, l.streams[0]>>>(l.p);
  cudaEventRecord(l.events[0], l.streams[0]);
}

static void firstWaitFindsNothing(int n) {
  Lanes l;
  submit(l);
  submit(l);
}

void oneEventForAll(cudaStream_t *streams, int n, cudaStream_t waiter,
                    cudaEvent_t event) {
  for (int i = 0; i < n; ++i)
    cudaEventRecord(event, streams[i]);
  cudaStreamWaitEvent(waiter, event);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits only for the last of the streams that the event is recorded on [cuda-missing-sync]
}

void oneWaitForEach(cudaStream_t *streams, int n, cudaStream_t waiter,
                    cudaEvent_t event) {
  for (int i = 0; i < n; ++i) {
    cudaEventRecord(event, streams[i]);
    cudaStreamWaitEvent(waiter, event);
  }
}

void oneStagingBuffer(cudaStream_t *streams, int n, int *staging, int *out) {
  for (int i = 0; i < n; ++i) {
    fill<<<1, N, 0, streams[i]>>>(staging);
    cudaMemcpyAsync(out + i * N, staging, BYTES, DOWN, streams[i]);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration uses 'staging' here on another stream, while earlier ones may still be using it; give each stream its own [cuda-missing-sync]
  }
}

void stagingBufferForEach(cudaStream_t *streams, int n, int *all, int *out) {
  for (int i = 0; i < n; ++i) {
    int *own = all + i * N;
    fill<<<1, N, 0, streams[i]>>>(own);
    cudaMemcpyAsync(out + i * N, own, BYTES, DOWN, streams[i]);
  }
}

int onlyProds(int *host, int *device, cudaStream_t stream) {
  cudaMemcpyAsync(host, device, BYTES, DOWN, stream);
  cudaStreamQuery(stream);
  return host[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'host' here, which the device may still be writing [cuda-missing-sync]
}

int polls(int *host, int *device, cudaStream_t stream) {
  cudaMemcpyAsync(host, device, BYTES, DOWN, stream);
  while (cudaStreamQuery(stream) != cudaSuccess) {}
  return host[0];
}

struct Pipeline {
  int wrongMember(), rightMember();
  cudaStream_t compute, transfer;
  int *host, *device;
};

int Pipeline::wrongMember() {
  cudaMemcpyAsync(host, device, BYTES, DOWN, transfer);
  cudaStreamSynchronize(compute);
  return host[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads a buffer here, which the device may still be writing [cuda-missing-sync]
}

int Pipeline::rightMember() {
  const cudaStream_t used = transfer;
  host[0] = 0;
  cudaMemcpyAsync(host, device, BYTES, DOWN, used);
  cudaStreamSynchronize(transfer);
  return host[0];
}

void freshStreamAfterCallers(int *data, cudaStream_t given) {
  cudaStream_t own;
  cudaStreamCreate(&own);
  fill<<<1, N, 0, given>>>(data);
  fill<<<1, N, 0, own>>>(data);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'data', which work on another stream may still be using [cuda-missing-sync]
}

static void launchedWithConfiguration(int n) {
  Lanes l;
  cudaLaunchConfig_t first{1, N, 0, l.streams[0]};
  cudaLaunchKernelEx(&first, add, l.d, l.p);
  n = l.p[0];
  l.p[0] = n;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host writes a buffer of 'l' here, which the device may still be using [cuda-missing-sync]
}

int main(int, char **argv) {
  const int n = atoi(argv[2]);
  switch (atoi(argv[1])) {
  case 1: twoElements(n); break;
  case 2: rightEvent(n); break;
  case 3: wrongEvent(n); break;
  case 4: waitsForTheOtherLane(n); break;
  case 5: waitsForItsOwnLane(n); break;
  case 6: startOutNull(n); break;
  case 7: recordedAgain(n); break;
  case 8: recordedTooLate(n); break;
  case 9: neverRecorded(n); break;
  case 10: firstWaitFindsNothing(n); break;
  case 11: launchedWithConfiguration(n); break;
  }
}
