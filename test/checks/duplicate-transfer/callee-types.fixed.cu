// An argument stands for its parameter only if no build converts it.
#include "common.h"

#ifdef UNSIGNED_INDEX
typedef unsigned Index;
#else
typedef int Index;
#endif

static void takesInt(int *out, int *in, int *h, int n) {
  cudaMemcpy(in, h + N + (n - 8), BYTES, cudaMemcpyHostToDevice);
  add<<<1, n + !h>>>(out, in);
}

static void takesIndex(int *out, int *in, int *h, Index n) {
  add<<<1, n + !h>>>(out, in);
}

static int keepForConversion(int *h, Index n) {
  int *out = deviceInts(), *in = deviceInts();
  for (int step = 0; step < 100; ++step) {
    takesInt(out, in, h, n);
  }
  return download(out);
}

static int sameAlias(int *h, Index n) {
  int *out = deviceInts(), *in = deviceInts();
  cudaMemcpy(in, h + N + (n - 8), BYTES, cudaMemcpyHostToDevice);
  for (int step = 0; step < 100; ++step) {
    takesIndex(out, in, h, n);
  }
  return download(out);
}

int main(int n, char **) {
  static int h[4 * N];
  return n == 1 ? keepForConversion(h, n) : sameAlias(h, n);
}
