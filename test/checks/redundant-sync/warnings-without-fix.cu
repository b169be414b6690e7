// RUN: %check_cuda_tidy %s
#include "common.h"
#include <nvtx3/nvToolsExt.h>

// The analysed build needs none of these waits, but each fix is in doubt.

static int keepForOtherBuild(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:1: note: there is no fix: memory that the device may still use is accessed here ('p'; in a build that takes '#ifdef VERBOSE')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
#ifdef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(d);
}

static int keepForProfilerRange(int n) {
  int *d = deviceInts();
  nvtxRangePushA("fill");
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: a clock is read here (the edge of a profiler range)
  // CHECK-REFUSED: :[[@LINE-3]]:3: [clock-read]
  nvtxRangePop();
  return download(d);
}

void keepForUnseenCaller(int *d) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:1: note: there is no fix: the function returns here, to callers that the analysis cannot see ('keepForUnseenCaller' may have unseen callers)
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-callers]
}

static int seenCaller(int n) {
  int *d = deviceInts();
  keepForUnseenCaller(d);
  return download(d);
}

static int keepForPlaceOfReport(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  puts("filled");
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

// This build needs the wait, so there is no warning.
static int keepTimingFence(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  n = clock();
  return n + download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return keepForOtherBuild(rand());
  case 2: return keepForProfilerRange(rand());
  case 3: return seenCaller(rand());
  case 4: return keepForPlaceOfReport(rand());
  case 5: return keepTimingFence(rand());
  }
}
