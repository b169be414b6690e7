// RUN: %check_cuda_tidy %s --checks=cuda-fragmented-transfer
// Pieces that are adjacent in this build may be padded in another.
#include "common.h"

#ifdef VECTOR_LOADS
#define WIDE __align__(16)
#define EXPORT __attribute__((visibility("default")))
#else
#define WIDE
#define EXPORT
#endif
#ifndef LINE
#define LINE 4
#endif

struct EXPORT Plain { int x, y, z; };
struct WIDE Led { int x, y, z; };
struct Trailed { int x, y, z; } WIDE;
struct Inner { WIDE int x; int y, z; };
struct alignas(LINE) Sized { int x, y, z; };
#ifndef PORTABLE
#pragma pack(1)
#endif
struct Packed { double x; int y; };
#pragma pack()

static void exported(Plain *d, const Plain *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 12, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
}

static void keepForHead(Led *d, const Led *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 12, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: note: there is no fix: another build may give the elements in this loop another size
}

static void keepForTail(Trailed *d, const Trailed *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 12, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: note: there is no fix: another build may give the elements in this loop another size
}

static void keepForField(Inner *d, const Inner *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 12, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: note: there is no fix: another build may give the elements in this loop another size
}

static void keepForSetting(Sized *d, const Sized *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 12, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: note: there is no fix: another build may give the elements in this loop another size
}

static void keepForPragma(Packed *d, const Packed *h) {
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(d + i, h + i, 12, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: note: there is no fix: another build may give the elements in this loop another size
}

int main(int n, char **) {
  int *d = deviceInts();
  alignas(16) int h[N] = {};
  switch (n) {
  case 1: exported((Plain *)d, (Plain *)h); break;
  case 2: keepForHead((Led *)d, (Led *)h); break;
  case 3: keepForTail((Trailed *)d, (Trailed *)h); break;
  case 4: keepForField((Inner *)d, (Inner *)h); break;
  case 5: keepForSetting((Sized *)d, (Sized *)h); break;
  case 6: keepForPragma((Packed *)d, (Packed *)h); break;
  }
  fill<<<1, N>>>(d);
  return download(d);
}
