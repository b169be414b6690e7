#include "common.h"

static int usedInOtherBuild(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
#ifdef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(d);
}

static int keepUsedInThisBuild(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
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
