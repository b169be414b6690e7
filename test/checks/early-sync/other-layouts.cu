// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
// A count of bytes covers more members in another build.
#include "common.h"

#ifndef BINS
#define BINS 16
#endif
#ifdef NARROW
typedef int Cell;
#else
typedef long Cell;
#endif

struct Fixed { int bins[16], total; };
struct Chosen { int bins[BINS], total, spare[16]; };

static int fixedLayout(int *d) {
  Fixed counts = {};
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpy(&counts, d, 16 * sizeof(int), cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  for (int i = 0; i < 100000; ++i)
    counts.total += i & 1;
  return counts.bins[0] + counts.total;
}

static int keepForLayout(int *d) {
  Chosen counts = {};
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpy(&counts, d, 16 * sizeof(int), cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this depends on the call
  for (int i = 0; i < 100000; ++i)
    counts.total += i & 1;
  return counts.bins[0] + counts.total;
}

static int keepForUntypedPointer(int *d) {
  Cell cells[N] = {};
  void *bytes = cells;
  int sum = 0;
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpy(bytes, d, 64, cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this depends on the call
  for (int i = 0; i < 100000; ++i)
    sum += cells[8] & i;
  return cells[0] + sum;
}

int main(int n, char **) {
  int *d = deviceInts();
  switch (n) {
  case 1: return fixedLayout(d);
  case 2: return keepForUntypedPointer(d);
  default: return keepForLayout(d);
  }
}
