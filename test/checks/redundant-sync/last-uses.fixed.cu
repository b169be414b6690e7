#include "common.h"
#include "last-uses.h"

static const cudaStream_t Lone = 0, Shared = 0;

[[maybe_unused]] static void verify(cudaError_t status) {
  if (status != cudaSuccess)
    exit(1);
}

class Worker {
  cudaStream_t own = 0;

public:
  int run(int *d) {
    fill<<<1, N>>>(d);
    (void)own;
    return download(d);
  }
};

static int privateMember() { return Worker().run(deviceInts()); }

static int staticConstant() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  (void)Lone;
  return download(d);
}

static int constantStillUsed() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  fill<<<1, N, 0, Shared>>>(d);
  return download(d);
}

static int rangeVariable() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStream_t all[2] = {};
  download(d);
  for (cudaStream_t each : all) {
    (void)&each;
    puts("next");
  }
  return download(d);
}

static int localAlias() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  return download(d);
}

static int capture() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStream_t s;
  cudaStreamCreate(&s);
  download(d);
  auto finish = [s] {
    (void)&s;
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
    (void)&s;
    fill<<<1, N>>>(d);
  };
  finish();
  return download(d);
}

static int otherUseIsConditional() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStream_t s = 0;
  (void)&s;
#ifndef BRIEF
  fill<<<1, N, 0, s>>>(d);
#endif
  return download(d);
}

static int otherCallerIsInactive() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  const int first = download(d);
#ifdef BRIEF
  verify(cudaSuccess);
#endif
  return first;
}

static int checkerInHeader() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  (void)require;
  return download(d);
}

static int keepLastJump() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  int h;
  if (cudaDeviceSynchronize() != cudaSuccess)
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
  }
  if (cudaStreamSynchronize(0) != cudaSuccess)
    goto failed;
  return download(d);
failed:
  return -1;
}

static int labelStillUsed() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  int h;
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
    (void)ignore;
  };
  step();
  return download(d);
}

static void awaitDevice() { cudaDeviceSynchronize(); }

static int functionPointer() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  auto *await = &awaitDevice;
  (void)&await;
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
