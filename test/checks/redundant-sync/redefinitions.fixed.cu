// A wait leaves its loop only if its macros mean the same behind the loop.
#include "common.h"

#define CODE 2

static void sinks(int *d) {
  for (int step = 0; step < 1000; ++step) {
    fill<<<1, N>>>(d);
  }
  if (cudaDeviceSynchronize() != cudaSuccess)
    exit(CODE);
}

static void keepAheadOfRedefinition(int *d) {
  for (int step = 0; step < 1000; ++step) {
    fill<<<1, N>>>(d);
    if (cudaDeviceSynchronize() != cudaSuccess)
      exit(CODE);
#undef CODE
#define CODE 3
  }
}

int main() {
  int *d = deviceInts();
  sinks(d);
  printf("%d\n", download(d));
  keepAheadOfRedefinition(d);
  printf("%d\n", download(d));
}
