// RUN: %check_cuda_tidy %s --checks=cuda-fragmented-transfer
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
  for (int y = 0; y < 16; ++y)
    cudaMemcpy(d + y * 4, image.row(y), 16, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
}

static void keepPadded(int *d, Padded &image) {
  for (int y = 0; y < 16; ++y)
    cudaMemcpy(d + y * 4, image.row(y), 16, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its pieces are not proved to be adjacent
}

static void keepForOperator(int *d, const int *h) {
  for (int i = 0; i UP_TO 15; ++i)
    cudaMemcpy(d + i * 4, h + i * 4, 16, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: this loop does not plainly count up by one
}

static void keepForBound(int *d, const int *h, Count count) {
  for (int i = 0; i < count; ++i)
    cudaMemcpy(d + i * 4, h + i * 4, 16, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: this loop does not plainly count up by one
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
