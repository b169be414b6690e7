// RUN: %check_cuda_tidy %s --checks=cuda-default-stream
#include "common.h"

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static void clear(int *a, cudaStream_t stream = 0) {
  cudaMemsetAsync(a, 0, BYTES, stream);
}
void scale(int *a, cudaStream_t stream = nullptr);

void leavesOutArgument(int *a, cudaStream_t stream) {
  clear(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  clear(a, 0);
  clear(a, stream);
  scale(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void hasNoStream(int *a) { clear(a); }

struct Queue {
  static Queue &none();
  cudaStream_t raw() const;
};
void blur(int *image);
void blur(int *image, Queue &queue);

void picksOverload(int *a, Queue &queue) {
  blur(a, queue);
  blur(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void waitsAheadOfOverload(int *a, Queue &queue) {
  cudaStreamSynchronize(queue.raw());
  blur(a);
}

void isGivenWrapper(int *a, Queue &queue) {
  fill<<<1, N>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

cudaStream_t currentStream();

void fetchesStream(int *a) {
  const cudaStream_t stream = currentStream();
  fill<<<1, N>>>(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void fillsAheadOfGetter(int *a, int *b) {
  cudaMemset(b, 0, BYTES);
  cudaMemset(a, 0, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  fill<<<1, N, 0, currentStream()>>>(a);
}

int downloadsBehindStream(int *a, Queue &queue) {
  fill<<<1, N, 0, queue.raw()>>>(a);
  return download(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

int waitsAheadOfDownload(int *a, Queue &queue, bool waits) {
  fill<<<1, N, 0, queue.raw()>>>(a);
  if (waits)
    cudaStreamSynchronize(queue.raw());
  return download(a);
}

struct Context {
  cudaStream_t stream() const;
  int *output() const;
};

void getsBufferTwice(Context &context) {
  cudaMemset(context.output(), 0, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  fill<<<1, N, 0, context.stream()>>>(context.output());
}

void fillsAheadOfUnseenWork(int *a, cudaStream_t stream) {
  cudaMemset(a, 0, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  scale(a, stream);
}

struct Stage {
  void run(int *a);
  Queue queue;
};

void Stage::run(int *a) {
  scale(a);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  fill<<<1, N, 0, queue.raw()>>>(a);
}

static void release(int *a) { cudaFreeAsync(a, nullptr); }

void freesBehindStream(int **all, int n, cudaStream_t stream) {
  for (int i = 0; i < n; ++i)
    fill<<<1, N, 0, stream>>>(all[i]);
  for (int i = 0; i < n; ++i)
    release(all[i]);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

struct Launch {
  int blocks;
  cudaStream_t stream;
};
static Launch over(int blocks, cudaStream_t stream = 0) { return {blocks, stream}; }
static void start(Launch how, int *a) { fill<<<how.blocks, N, 0, how.stream>>>(a); }

void buildsLaunchWithIt(int *a, cudaStream_t stream) {
  start(over(1, stream), a);
}

void buildsLaunchWithDefault(int *a, cudaStream_t stream) {
  start(over(1), a);
  // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: this goes to the default stream, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}
