// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer --without=unseen-call
// FIXME-WITHOUT: An earlier unseen call keeps the upload in `macroReads`.
#include "common.h"
#include <cstring>

#define UP(to, from, size) cudaMemcpy(to, from, size, cudaMemcpyHostToDevice)
#define SWAP(a, b) do { int kept = a; a = b; b = kept; } while (0)
#ifdef ADAPTIVE
#define SHOW(x) (void)(x)
#define DECAY(x) x *= 0.9f
#define RESET(size, p) memset(p, 0, size)
#else
#define SHOW(x)
#define DECAY(x)
#define RESET(size, p)
#endif
#ifndef SECOND
#define SECOND first
#endif
#define INTS(n) ((n) * sizeof(int))
#ifndef HEAD
#define HEAD INTS(64)
#endif

static void macroReads(int *d, int *w) {
  float rate = 1;
  UP(w, &rate, sizeof rate);
  add<<<1, N>>>(d, w);
  SHOW(rate);
  UP(w, &rate, sizeof rate);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  add<<<1, N>>>(d, w);
}

static void keepMacroAssigns(int *d, int *w) {
  float rate = 1;
  UP(w, &rate, sizeof rate);
  add<<<1, N>>>(d, w);
  DECAY(rate);
  UP(w, &rate, sizeof rate);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here (in a build that changes 'DECAY')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  // CHECK-REFUSED: :[[@LINE-4]]:3: [depends-on-call]
  add<<<1, N>>>(d, w);
}

static void keepMacroClears(int *d, int *w) {
  int table[N] = {1};
  UP(w, table, BYTES);
  add<<<1, N>>>(d, w);
  RESET(BYTES, table);
  UP(w, table, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here (in a build that changes 'RESET')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  // CHECK-REFUSED: :[[@LINE-4]]:3: [depends-on-call]
  add<<<1, N>>>(d, w);
}

static void keepMacroInInactiveText(int *d, int *w) {
  int low = 1, high = download(d);
  UP(w, &low, sizeof low);
  add<<<1, N>>>(d, w);
#ifdef ADAPTIVE
  SWAP(low, high);
#endif
  UP(w, &low, sizeof low);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-5]]:1: note: there is no fix: its source and its destination may differ here (in a build that takes '#ifdef ADAPTIVE')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  // CHECK-REFUSED: :[[@LINE-4]]:3: [depends-on-call]
  add<<<1, high>>>(d, w);
}

static void keepDefaultNamesAVariable(int *d, int *w) {
  int first[N] = {1};
  UP(w, first, BYTES);
  add<<<1, N>>>(d, w);
  UP(w, SECOND, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix: the bytes that it copies cannot be followed ('SECOND' depends on '#ifndef SECOND')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unclear-copy]
  // CHECK-REFUSED: :[[@LINE-4]]:3: [depends-on-call]
  add<<<1, N>>>(d, w);
}

static void keepDefaultUsesAMacro(int *d, int *w) {
  int table[N] = {1};
  UP(w, table, HEAD);
  add<<<1, N>>>(d, w);
  UP(w, table, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: its source and its destination may differ here ('HEAD' depends on '#ifndef HEAD')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  // CHECK-REFUSED: :[[@LINE-4]]:3: [depends-on-call]
  add<<<1, N>>>(d, w);
}

static void keepRenamedVariable(int *d, int *w) {
  int input[N] = {1}, output[N] = {2};
#ifdef ADAPTIVE
#define output input
#endif
  UP(w, input, BYTES);
  add<<<1, N>>>(d, w);
  output[0] = 9;
  UP(w, input, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here ('output' depends on '#ifdef ADAPTIVE')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  // CHECK-REFUSED: :[[@LINE-4]]:3: [depends-on-call]
  add<<<1, N>>>(d, w);
}

int main(int n, char **) {
  int *d = deviceInts(), *w = deviceInts();
  switch (n) {
  case 1: macroReads(d, w); break;
  case 2: keepMacroAssigns(d, w); break;
  case 3: keepMacroClears(d, w); break;
  case 4: keepMacroInInactiveText(d, w); break;
  case 5: keepDefaultNamesAVariable(d, w); break;
  case 6: keepDefaultUsesAMacro(d, w); break;
  case 7: keepRenamedVariable(d, w); break;
  }
  return download(d);
}
