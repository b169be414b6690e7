// RUN: %check_cuda_tidy %s
#include "common.h"

// If the last launch is empty then so is the copy, which waits for none of the
// earlier launches, and reports none of their faults. So one wait has to stay.

static int resultOfEarlierLaunch(int n) {
  int *d = deviceInts(), *p = pinnedInts(), h[N];
  for (;; --n) {
    fill<<<n, N>>>(p);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    if (n == 0)
      break;
  }
  cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost);
  return p[0];
}

static int resultBehindFullCopy(int n) {
  int *d = deviceInts(), *p = pinnedInts(), h[N];
  for (;; --n) {
    fill<<<n, N>>>(p);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    if (n == 0)
      break;
  }
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return p[0];
}

static int faultOfEarlierLaunch(int n) {
  int *d = deviceInts(), h[N] = {};
  for (int pass = 0; pass < 2; ++pass) {
    n -= pass;
    fill<<<n, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
  }
  CHECK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  return puts("done");
}

static int faultBehindFullCopy(int n) {
  int *d = deviceInts(), h[N] = {};
  for (int pass = 0; pass < 2; ++pass) {
    n -= pass;
    fill<<<n, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  }
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return puts("done");
}

int main(int n, char **) {
  switch (n) {
  case 1: return resultOfEarlierLaunch(rand());
  case 2: return resultBehindFullCopy(rand());
  case 3: return faultOfEarlierLaunch(rand());
  case 4: return faultBehindFullCopy(rand());
  }
}
