// RUN: %check_cuda_tidy %s --checks=cuda-missing-sync,cuda-default-stream
// Streams, events and buffers that end or come round again too early.
#include "common.h"
#include <cublas_v2.h>

struct Fence {
  ~Fence() {
    if (stream)
      cudaStreamSynchronize(stream);
  }
  cudaStream_t stream;
};

void waitsForDestroyedStream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  Fence fence{stream};
  fill<<<1, N, 0, stream>>>(deviceInts());
  cudaStreamDestroy(stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this destroys a stream that is used later; that call fails or crashes, and orders nothing [cuda-missing-sync]
}

void forgetsDestroyedStream() {
  Fence fence;
  cudaStreamCreate(&fence.stream);
  fill<<<1, N, 0, fence.stream>>>(deviceInts());
  cudaStreamDestroy(fence.stream);
  fence.stream = nullptr;
}

void waitsForDestroyedEvent(cudaStream_t consumer) {
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  cudaEventRecord(done, consumer);
  cudaEventDestroy(done);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this destroys an event that is used later; that call fails or crashes, and orders nothing [cuda-missing-sync]
  cudaStreamWaitEvent(consumer, done);
}

void destroysOnOnePath(bool early) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  if (early)
    cudaStreamDestroy(stream);
  if (!early)
    cudaStreamSynchronize(stream);
}

int readsTooEarly(int rounds) {
  cudaStream_t streams[2];
  int *results[2], sum = 0;
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreate(&streams[i]);
    results[i] = pinnedInts();
  }
  for (int round = 0; round < rounds; ++round) {
    const int lane = round % 2;
    if (round >= 2)
      sum += results[lane][0];
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: the host reads a buffer of 'results' here, which the device may still be writing [cuda-missing-sync]
    fill<<<1, N, 0, streams[lane]>>>(results[lane]);
  }
  cudaDeviceSynchronize();
  return sum;
}

int readsInTime(int rounds) {
  cudaStream_t streams[2];
  int *results[2], sum = 0;
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreate(&streams[i]);
    results[i] = pinnedInts();
  }
  for (int round = 0; round < rounds; ++round) {
    const int lane = round % 2;
    cudaStreamSynchronize(streams[lane]);
    sum += results[lane][0];
    fill<<<1, N, 0, streams[lane]>>>(results[lane]);
  }
  cudaDeviceSynchronize();
  return sum;
}

struct Pool {
  int *idle[8];
  int count = 0;
};

struct Staging {
  explicit Staging(Pool &pool) : pool(pool), data(pinnedInts()) {}
  ~Staging() { pool.idle[pool.count++] = data; }
  Pool &pool;
  int *data;
};

void returnsBufferInUse(Pool &pool, cudaStream_t stream) {
  Staging staging(pool);
  cudaMemcpyAsync(deviceInts(), staging.data, BYTES, cudaMemcpyHostToDevice, stream);
}
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: a buffer of 'staging' is put back for reuse here while the device may still be using it [cuda-missing-sync]

void returnsIdleBuffer(Pool &pool, cudaStream_t stream) {
  Staging staging(pool);
  cudaMemcpyAsync(deviceInts(), staging.data, BYTES, cudaMemcpyHostToDevice, stream);
  cudaStreamSynchronize(stream);
}

static void makeLanes(cublasHandle_t *lanes) {
  for (int i = 0; i < 2; ++i) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cublasCreate(&lanes[i]);
    cublasSetStream(lanes[i], stream);
  }
}

void lanesShareOutput() {
  cublasHandle_t lanes[2];
  float *in = (float *)deviceInts(), *out = (float *)deviceInts(), one = 1;
  makeLanes(lanes);
  for (int batch = 0; batch < 8; ++batch)
    cublasSaxpy(lanes[batch % 2], 8, &one, in + 8 * batch, 1, out, 1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration uses 'out' here on another stream, while earlier ones may still be using it; give each stream its own [cuda-missing-sync]
  cudaDeviceSynchronize();
}

void lanesShareInput() {
  cublasHandle_t lanes[2];
  float *in = (float *)deviceInts(), *out = (float *)deviceInts(), one = 1;
  makeLanes(lanes);
  for (int batch = 0; batch < 8; ++batch)
    cublasSaxpy(lanes[batch % 2], 8, &one, in, 1, out + 8 * batch, 1);
  cudaDeviceSynchronize();
}

static cudaStream_t &current() {
  static cudaStream_t stream = nullptr;
  return stream;
}

int main() {
  cublasHandle_t handle;
  float *data = (float *)deviceInts(), two = 2;
  cublasCreate(&handle);
  cublasSetStream(handle, current());
  cudaStreamCreateWithFlags(&current(), cudaStreamNonBlocking);
  fill<<<1, N, 0, current()>>>((int *)data);
  cublasSscal(handle, N, &two, data, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'data', which work on another stream may still be using [cuda-missing-sync]
  cudaDeviceSynchronize();
}
