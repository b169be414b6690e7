// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer,cuda-early-sync --without=unseen-call
// FIXME-WITHOUT: An earlier unseen call keeps the download in `intoBranch`.
// A download that fails leaves the bytes of the one before.
#include "common.h"

static int keepForLaterCheck(int *d) {
  int h[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination is overwritten before anything reads it [cuda-duplicate-transfer]
  // CHECK-MESSAGES: note: there is no fix: after a failed copy, this uses what the last good one delivered
  // CHECK-REFUSED: :[[@LINE-3]]:3: [needed-after-failure]
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  if (cudaGetLastError() != cudaSuccess)
    printf("coarse result %d\n", h[0]);
  return h[0];
}

static int laterCheckGivesUp(int *d) {
  int h[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination is overwritten before anything reads it [cuda-duplicate-transfer]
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration overwrites the last one's copy unread; one copy after the loop is enough [cuda-duplicate-transfer]
    // CHECK-MESSAGES: note: there is no fix: after a failed copy, this uses what the last good one delivered
    // CHECK-REFUSED: :[[@LINE-3]]:5: [needed-after-failure]
      fputs("no copy\n", stderr);
  }
  return h[0];
}

static int failureExits(int *d) {
  int h[N] = {};
  for (int step = 0; step < 40; ++step) {
    fill<<<1, N>>>(d);
    if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration overwrites the last one's copy unread; one copy after the loop is enough [cuda-duplicate-transfer]
      exit(1);
  }
  return h[0];
}

static int keepOutOfBranch(int *d) {
  int h[N] = {};
  for (int step = 0; step < 400; ++step) {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [used-outside-branch]
    if (step % 50 == 0) printf("%d\n", h[0]);
  }
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return cudaGetLastError() != cudaSuccess ? -h[0] : 0;
}

static int intoBranch(int *d) {
  int h[N] = {}, sum = 0;
  for (int step = 0; step < 400; ++step) {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this download stalls every iteration of the loop, but only a branch reads it; download there instead [cuda-early-sync]
    if (step % 50 == 0) sum += h[0];
  }
  return sum + download(d);
}

static int keepForStatusOfStep(int *d) {
  int h[N] = {}, status = 1;
  for (int step = 0; step < 400; ++step) {
    fill<<<1, N>>>(d);
    if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration overwrites the last one's copy unread; one copy after the loop is enough [cuda-duplicate-transfer]
    // CHECK-MESSAGES: note: there is no fix: its arguments may change here
    // CHECK-REFUSED: :[[@LINE-3]]:5: [arguments-change]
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
