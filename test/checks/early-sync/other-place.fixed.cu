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

static int checkPlain(int *h, int *d) {
  int w[N] = {};
  work(w);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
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
  return checkPlain(h, d);
}

static int keepMacroType(int *h) {
  REAL *d = (REAL *)deviceInts();
  fill<<<1, N>>>((int *)d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return checkMacroType(h);
}

static int keepIncompleteType(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, sizeof(Result), cudaMemcpyDeviceToHost);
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
  work(w);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  CHECK(cudaGetLastError());
  cudaDeviceEnablePeerAccess(1, 0);
  return h[0] + w[0];
}

static void keepOutOfBareBranch(int *h) {
  int *d = deviceInts();
  for (int step = 0; step < 40; ++step) {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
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
