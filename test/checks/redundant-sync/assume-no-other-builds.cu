// RUN: %check_cuda_tidy %s --suffix=OFF --unchanged
// RUN: %check_cuda_tidy %s --suffix=ON --option gsohc.AssumeNoOtherBuilds=true
#include "common.h"

static int usedInOtherBuild(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES-OFF: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES-OFF: :[[@LINE+3]]:1: note: there is no fix: memory that the device may still use is accessed here ('p'; in a build that takes '#ifdef VERBOSE')
  // CHECK-MESSAGES-OFF: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-MESSAGES-ON: :[[@LINE-4]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
#ifdef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(d);
}

static int keepUsedInThisBuild(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
#ifndef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return usedInOtherBuild(rand());
  case 2: return keepUsedInThisBuild(rand());
  }
}
