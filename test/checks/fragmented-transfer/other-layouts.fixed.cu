// Another build changes a stride in a callee, or how the loop counts.
#include "common.h"

#ifndef PAD
#define PAD 0
#endif
#ifdef INCLUSIVE
#define UP_TO <=
typedef double Count;
#else
#define UP_TO <
typedef int Count;
#endif

struct Dense {
  int pixels[16][4];
  int *row(int y) { return pixels[y]; }
};
struct Padded {
  int pixels[16][4 + PAD];
  int *row(int y) { return pixels[y]; }
};

static void dense(int *d, Dense &image) {
  {
    int y = 0;
    if (y < 16) {
      cudaMemcpy(d + y * 4, image.row(y), static_cast<size_t>(16 - y) * 16, cudaMemcpyHostToDevice);
    }
  }
}

static void keepPadded(int *d, Padded &image) {
  for (int y = 0; y < 16; ++y)
    cudaMemcpy(d + y * 4, image.row(y), 16, cudaMemcpyHostToDevice);
}

static void keepForOperator(int *d, const int *h) {
  for (int i = 0; i UP_TO 15; ++i)
    cudaMemcpy(d + i * 4, h + i * 4, 16, cudaMemcpyHostToDevice);
}

static void keepForBound(int *d, const int *h, Count count) {
  for (int i = 0; i < count; ++i)
    cudaMemcpy(d + i * 4, h + i * 4, 16, cudaMemcpyHostToDevice);
}

int main(int n, char **) {
  int *d = deviceInts(), h[N] = {};
  Dense whole = {};
  Padded spaced = {};
  switch (n) {
  case 1: dense(d, whole); break;
  case 2: keepPadded(d, spaced); break;
  case 3: keepForOperator(d, h); break;
  default: keepForBound(d, h, n / 4.0); break;
  }
  fill<<<1, N>>>(d);
  return download(d);
}
