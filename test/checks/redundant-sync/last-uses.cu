// RUN: %check_cuda_tidy %s --without=unseen-call
// FIXME-WITHOUT: An earlier unseen call keeps the wait in `rangeVariable`.
#include "common.h"
#include "last-uses.h"

static const cudaStream_t Lone = 0, Shared = 0;

static void verify(cudaError_t status) {
  if (status != cudaSuccess)
    exit(1);
}

class Worker {
  cudaStream_t own = 0;

public:
  int run(int *d) {
    fill<<<1, N>>>(d);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this goes to the default stream, in code that works on 'own'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
    cudaStreamSynchronize(this->own);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    return download(d);
  }
};

static int privateMember() { return Worker().run(deviceInts()); }

static int staticConstant() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(Lone);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static int constantStillUsed() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(Shared);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  fill<<<1, N, 0, Shared>>>(d);
  return download(d);
}

static int rangeVariable() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStream_t all[2] = {};
  download(d);
  for (cudaStream_t each : all) {
    cudaStreamSynchronize(each);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
    puts("next");
  }
  return download(d);
}

static int localAlias() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  using Status = cudaError_t;
  Status waited = cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  CHECK(waited);
  return download(d);
}

static int capture() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStream_t s;
  cudaStreamCreate(&s);
  download(d);
  auto finish = [s] {
    cudaStreamSynchronize(s);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
    puts("done");
  };
  finish();
  return download(d);
}

static int enclosingVariable() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStream_t s = 0;
  auto finish = [&] {
    cudaStreamSynchronize(s);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    fill<<<1, N>>>(d);
  };
  finish();
  return download(d);
}

static int otherUseIsConditional() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStream_t s = 0;
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
#ifndef BRIEF
  fill<<<1, N, 0, s>>>(d);
#endif
  return download(d);
}

static int otherCallerIsInactive() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  verify(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  const int first = download(d);
#ifdef BRIEF
  verify(cudaSuccess);
#endif
  return first;
}

static int checkerInHeader() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  require(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static int keepLastJump() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  int h;
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-REFUSED: :[[@LINE-1]]:3: [last-use]
    goto early;
  if (cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost) != cudaSuccess)
    goto late;
  return h;
early:
late:
  return -1;
}

static int lastJumpLeavesLoop() {
  int *d = deviceInts();
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
    if (cudaStreamSynchronize(0) != cudaSuccess)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
      goto failed;
  }
  return download(d);
failed:
  return -1;
}

static int labelStillUsed() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  int h;
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    goto failed;
  if (cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost) != cudaSuccess)
    goto failed;
  return h;
failed:
  return -1;
}

static int helperInLambda() {
  int *d = deviceInts();
  const auto step = [d] {
    fill<<<1, N>>>(d);
    ignore(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  };
  step();
  return download(d);
}

static void awaitDevice() { cudaDeviceSynchronize(); }

static int functionPointer() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  auto *await = &awaitDevice;
  await();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

int main(int n, char **) {
  switch (n) {
  case 0: return privateMember();
  case 1: return staticConstant();
  case 2: return constantStillUsed();
  case 3: return rangeVariable();
  case 4: return localAlias();
  case 5: return capture();
  case 6: return enclosingVariable();
  case 7: return otherUseIsConditional();
  case 8: return otherCallerIsInactive();
  case 9: return checkerInHeader();
  case 10: return keepLastJump();
  case 11: return labelStillUsed();
  case 12: return lastJumpLeavesLoop();
  case 13: return helperInLambda();
  case 14: return functionPointer();
  }
}
