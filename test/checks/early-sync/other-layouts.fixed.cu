// A count of bytes covers more members in another build.
#include "common.h"

#ifndef BINS
#define BINS 16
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

int main(int n, char **) {
  int *d = deviceInts();
  switch (n) {
  case 1: return fixedLayout(d);
  default: return keepForLayout(d);
  }
}
