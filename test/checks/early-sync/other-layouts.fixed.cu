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
  for (int i = 0; i < 100000; ++i)
    counts.total += i & 1;
  CHECK(cudaMemcpy(&counts, d, 16 * sizeof(int), cudaMemcpyDeviceToHost));
  return counts.bins[0] + counts.total;
}

static int keepForLayout(int *d) {
  Chosen counts = {};
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpy(&counts, d, 16 * sizeof(int), cudaMemcpyDeviceToHost));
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
