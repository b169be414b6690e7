// RUN: %check_cuda_tidy %s --checks=cuda-early-sync,cuda-redundant-sync
#include "common.h"
#include <alloca.h>

#ifndef REAL
#define REAL int
#endif

#define INSIST(call)                                                           \
  do {                                                                         \
    if ((call) != cudaSuccess)                                                 \
      throw 1;                                                                 \
  } while (0)

struct Result;

static int checkPlain(int *h) {
  int w[N] = {};
  work(w);
  return h[0] + w[0];
}

static int checkMacroType(int *h) {
  int w[N] = {};
  work(w);
  return h[0] + w[0];
}

static int checkIncomplete(int *h) {
  int w[N] = {};
  work(w);
  return h[0] + w[0];
}

static int checkNoexcept(int *h) noexcept {
  int w[N] = {};
  work(w);
  return h[0] + w[0];
}

struct Result {
  int values[N];
};

static int intoCallee(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  return checkPlain(h);
}

static int keepMacroType(int *h) {
  REAL *d = (REAL *)deviceInts();
  fill<<<1, N>>>((int *)d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unspellable-type]
  return checkMacroType(h);
}

static int keepIncompleteType(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, sizeof(Result), cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [undeclared-there]
  return checkIncomplete(h);
}

static int keepOutOfNoexcept(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  INSIST(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  const int checked = checkNoexcept(h);
  return checked;
}

// The check must not see the failure that the program lets go.
static int workFirst(int *h) {
  int *d = deviceInts(), w[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  CHECK(cudaGetLastError());
  cudaDeviceEnablePeerAccess(1, 0);
  work(w);
  return h[0] + w[0];
}

static void keepOutOfBareBranch(int *h) {
  int *d = deviceInts();
  for (int step = 0; step < 40; ++step) {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [tied-to-place]
#ifndef EVERY_STEP
    if (step % 10 == 0)
#endif
      printf("%d\n", h[0]);
  }
}

static void keepWhileStackLives(int *d) {
  int *h = static_cast<int *>(alloca(BYTES));
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpyAsync(h, d, BYTES, cudaMemcpyDeviceToHost, 0));
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [fault-at-use]
}

int main() {
  int h[6][N], *d = deviceInts();
  printf("%d\n", intoCallee(h[0]));
  printf("%d\n", keepMacroType(h[1]));
  printf("%d\n", keepIncompleteType(h[2]));
  printf("%d\n", keepOutOfNoexcept(h[3]));
  printf("%d\n", workFirst(h[4]));
  keepOutOfBareBranch(h[5]);
  keepWhileStackLives(d);
  return download(d);
}
