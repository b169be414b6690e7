// A download that fails leaves the bytes of the one before.
#include "common.h"

static int keepForLaterCheck(int *d) {
  int h[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  if (cudaGetLastError() != cudaSuccess)
    printf("coarse result %d\n", h[0]);
  return h[0];
}

static int laterCheckGivesUp(int *d) {
  int h[N] = {};
  fill<<<1, N>>>(d);
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  CHECK(cudaGetLastError());
  return h[0];
}

static int keepForLoggedFailure(int *d) {
  int h[N] = {};
  for (int step = 0; step < 40; ++step) {
    fill<<<1, N>>>(d);
    if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
      fputs("no copy\n", stderr);
  }
  return h[0];
}

static int failureExits(int *d) {
  int h[N] = {};
  for (int step = 0; step < 40; ++step) {
    fill<<<1, N>>>(d);
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    exit(1);
  return h[0];
}

static int keepOutOfBranch(int *d) {
  int h[N] = {};
  for (int step = 0; step < 400; ++step) {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    if (step % 50 == 0) printf("%d\n", h[0]);
  }
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return cudaGetLastError() != cudaSuccess ? -h[0] : 0;
}

static int intoBranch(int *d) {
  int h[N] = {}, sum = 0;
  for (int step = 0; step < 400; ++step) {
    fill<<<1, N>>>(d);
    if (step % 50 == 0) {
      cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
      sum += h[0];
    }
  }
  return sum + download(d);
}

static int keepForStatusOfStep(int *d) {
  int h[N] = {}, status = 1;
  for (int step = 0; step < 400; ++step) {
    fill<<<1, N>>>(d);
    if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
      exit(status);
    status = 2;
  }
  return h[0];
}

int main(int n, char **) {
  int *d = deviceInts();
  switch (n) {
  case 1: return keepForLaterCheck(d);
  case 2: return laterCheckGivesUp(d);
  case 3: return keepForLoggedFailure(d);
  case 4: return failureExits(d);
  case 5: return keepOutOfBranch(d);
  case 6: return intoBranch(d);
  case 7: return keepForStatusOfStep(d);
  }
}
