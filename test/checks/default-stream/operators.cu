// RUN: %check_cuda_tidy %s --checks=cuda-default-stream
// Functions whose callers have work on the stream, and on the buffers.
#include "common.h"
#include <cublas_v2.h>
#include <unordered_map>

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static void bump(int *data) { fill<<<1, N>>>(data); }

void callsHelperWithoutStream(int *data, cudaStream_t stream) {
  bump(data);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void waitsBeforeHelper(int *data, cudaStream_t stream) {
  CHECK(cudaStreamSynchronize(stream));
  bump(data);
}

int downloadsInput(const int *count, cudaStream_t stream) {
  int value;
  cudaMemcpy(&value, count, sizeof value, DOWN);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  return value;
}

int *uploadsToFreshBuffer(const int *host, cudaStream_t stream) {
  int *device = deviceInts();
  CHECK(cudaMemcpy(device, host, BYTES, UP));
  return device;
}

struct Options {
  int blocks;
  cudaStream_t stream;
};

void waitsForOtherStream(int *data, const Options &options) {
  fill<<<options.blocks, N>>>(data);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  CHECK(cudaStreamSynchronize(options.stream));
}

namespace at {
struct Tensor {
  int *data() const;
};
} // namespace at

struct Tensor {
  int *data() const;
};

#define DISPATCH(...) [&] { __VA_ARGS__(); }()

void ignoresCurrentStream(const at::Tensor &input) {
  fill<<<1, N>>>(input.data());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void dispatchesOnType(const at::Tensor &input) {
  DISPATCH([&] { fill<<<1, N>>>(input.data()); });
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void takesOtherTensor(const Tensor &input) { fill<<<1, N>>>(input.data()); }

static __global__ void clear(float *out) { out[threadIdx.x] = 0; }

class Scaler {
public:
  explicit Scaler(cudaStream_t first);
  void usesNewStream(float *data, cudaStream_t stream);
  void usesFirstStream(float *data);

private:
  cudaStream_t first;
  cublasHandle_t handle;
  float factor;
};

Scaler::Scaler(cudaStream_t first) : first(first) {
  cublasCreate(&handle);
  cublasSetStream(handle, first);
}

void Scaler::usesNewStream(float *data, cudaStream_t stream) {
  clear<<<1, N, 0, stream>>>(data);
  cublasSscal(handle, N, &factor, data, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the stream of an earlier call, because its handle is given a stream only when it is created; set the stream each time [cuda-default-stream]
}

void Scaler::usesFirstStream(float *data) {
  clear<<<1, N, 0, first>>>(data);
  cublasSscal(handle, N, &factor, data, 1);
}

struct Lanes {
  cudaStream_t stream() const { return streams[current]; }
  cublasHandle_t ofLane() {
    if (!handles[current]) {
      cublasCreate(&handles[current]);
      cublasSetStream(handles[current], stream());
    }
    return handles[current];
  }
  cublasHandle_t ofAllLanes() {
    if (!shared) {
      cublasCreate(&shared);
      cublasSetStream(shared, stream());
    }
    return shared;
  }
  cudaStream_t streams[4];
  cublasHandle_t handles[4], shared;
  int current;
};

void usesHandleOfLane(Lanes &lanes, float *data, const float *factor) {
  cublasSscal(lanes.ofLane(), N, factor, data, 1);
}

void usesSharedHandle(Lanes &lanes, float *data, const float *factor) {
  cublasSscal(lanes.ofAllLanes(), N, factor, data, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the stream of an earlier call, because its handle is given a stream only when it is created; set the stream each time [cuda-default-stream]
}

void usesHandleOfStream(cudaStream_t stream, float *data, const float *factor) {
  static std::unordered_map<cudaStream_t, cublasHandle_t> handles;
  cublasHandle_t &handle = handles[stream];
  if (!handle) {
    cublasCreate(&handle);
    cublasSetStream(handle, stream);
  }
  cublasSscal(handle, N, factor, data, 1);
}

void launchesAcrossDirective(int *data, const int *host) {
  CHECK(cudaMemcpy(data, host, BYTES, UP));
  fill<<<1, N
#ifdef WITH_SHARED_MEMORY
         , BYTES
#endif
         >>>(data
#ifdef WITH_SHARED_MEMORY
             + 1
#endif
  );
}

void waitsForDefault(int *data, cudaStream_t stream) {
  fill<<<1, N, 0, stream>>>(data);
  cudaStreamSynchronize(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for the default stream, in code that works on another; it does not wait for a non-blocking one [cuda-default-stream]
}

void waitsForBoth(int *data, cudaStream_t stream) {
  fill<<<1, N, 0, stream>>>(data);
  cudaStreamSynchronize(stream);
  cudaStreamSynchronize(0);
}
