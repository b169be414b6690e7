// RUN: %check_cuda_tidy %s --crlf --tabs
#include "common.h"

static int comments(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);

  // Fetch the result.
  CHECK(cudaMemcpy(h, d, BYTES, // All of it.
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
      cudaMemcpyDeviceToHost)); // Blocks.

  // Compute the reference.
  work(other); // Slow.
  return h[0] + other[0];
}

static int unbracedBody(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (n > 1)
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  else
    puts("");
  return download(d);
}

static int unbracedLoop(int n) {
  int *p = pinnedInts();
  if (n > 1)
    for (int i = 0; i < n; ++i) {
      fill<<<1, N>>>(p);
      cudaDeviceSynchronize();
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    }
  return p[0];
}

static int oneLine(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d); cudaDeviceSynchronize(); fill<<<1, N>>>(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static int keepShadowedName(int n) {
  int *d = deviceInts(), h[N], other[N];
  {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [work-depends]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [shares-name]
    int *d = other;
    work(d);
  }
  return h[0];
}

#define EMPTY

static int commentThatStartsEarlier(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  /* fill<<<1, N>>>(d);
  /* Download. */
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other) EMPTY;
  return h[0] + other[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return comments(n);
  case 2: return unbracedBody(n);
  case 3: return unbracedLoop(n);
  case 4: return oneLine(n);
  case 5: return keepShadowedName(n);
  case 6: return commentThatStartsEarlier(n);
  }
}
