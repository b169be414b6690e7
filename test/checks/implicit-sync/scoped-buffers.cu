// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync
#include "common.h"

namespace {
template <typename T> struct Buffer {
  explicit Buffer(int count) { CHECK(cudaMalloc(&data, count * sizeof(T))); }
  ~Buffer() {
    if (data)
      CHECK(cudaFree(data));
  }
  T *get() const { return data; }
  T *data = nullptr;
};

struct Zeroed : Buffer<int> {
  explicit Zeroed(int count) : Buffer(count) { CHECK(cudaMemset(data, 0, BYTES)); }
};

int made;
struct Counted : Buffer<int> {
  explicit Counted(int count) : Buffer(count) { ++made; }
};
} // namespace

static void hoisted(int *state, int count, int steps) {
  for (int step = 0; step < steps; ++step) {
    // Two halves.
    Buffer<int> left(count);
    // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: this allocates device memory in every iteration, and freeing it waits for the device; reuse one buffer [cuda-implicit-sync]
    Buffer<int> right(2 * count);
    add<<<1, N>>>(left.get(), right.data);
    add<<<1, N>>>(state, left.get());
  }
}

static void keepOwners(int *state, int count, int steps) {
  for (int step = 0; step < steps; ++step) {
    Zeroed scratch(count);
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [mixed-statement]
    add<<<1, N>>>(state, scratch.data);
  }
  for (int step = 0; step < steps; ++step) {
    Counted scratch(count);
    // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [sets-variable]
    add<<<1, N>>>(state, scratch.data);
  }
  for (int step = 0; step < steps; ++step) {
    Buffer<int> scratch(count);
    // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [size-changes]
    add<<<1, N>>>(state, scratch.data);
    count *= 2;
  }
  for (int step = 0; step < steps; ++step) {
    Buffer<int> scratch(N);
    // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [object-changes]
    add<<<1, N>>>(state, scratch.data);
    scratch.data = nullptr;
  }
  for (int step = 0; step < steps; ++step) {
    if (step == count)
      break;
    Buffer<int> scratch(N);
    // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [leaves-loop]
    add<<<1, N>>>(state, scratch.data);
  }
}

static void keepAsTheWait(int *shared, int steps) {
  for (int step = 0; step < steps; ++step) {
    Buffer<int> scratch(N);
    // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [memory-in-use]
    shared[0] = step;
    add<<<1, N>>>(scratch.data, shared);
  }
}

void onEachCall(int *state, cudaStream_t stream) {
  Buffer<int> scratch(N);
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: this scratch buffer is allocated on each call, and its free makes the caller wait for the whole device; use 'cudaMallocAsync' and 'cudaFreeAsync' on the stream [cuda-implicit-sync]
  add<<<1, N, 0, stream>>>(state, scratch.data);
}

void waitsAnyway(int *state, cudaStream_t stream) {
  Buffer<int> scratch(N);
  add<<<1, N, 0, stream>>>(state, scratch.data);
  CHECK(cudaStreamSynchronize(stream));
}

int main(int count, char **) {
  int *state = deviceInts(), *shared = pinnedInts();
  hoisted(state, count, count + 100);
  printf("%d\n", download(state));
  keepOwners(state, count, count + 100);
  keepAsTheWait(shared, count + 100);
  return download(state) + made;
}
