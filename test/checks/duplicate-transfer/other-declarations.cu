// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer
#include "common.h"

// With -DOTHER, a declaration makes the second upload of each case a needed one.

constexpr auto UP = cudaMemcpyHostToDevice;

#ifdef OTHER
using Slot = int &;
using real = double;
#define OVERRIDABLE virtual
#define LAYOUT union
#define LINKAGE inline
#else
using Slot = int;
using real = float;
#define OVERRIDABLE
#define LAYOUT struct
#define LINKAGE static
#endif

struct Sample {
  real value;
};

static int widerField() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, 4, UP);
  add<<<1, N>>>(out, d);
  cudaMemcpy(d, h, sizeof(Sample), UP);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: its source and its destination may differ here
  add<<<1, N>>>(out, d);
  return download(out);
}

static void increment(Slot slot) { ++slot; }

static int referenceParameter() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, BYTES, UP);
  add<<<1, N>>>(out, d);
  increment(h[1]);
  cudaMemcpy(d, h, BYTES, UP);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here ('Slot' depends on '#ifdef OTHER')
  add<<<1, N>>>(out, d);
  return download(out);
}

static int referenceBoundEarlier() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  Slot slot = h[1];
  cudaMemcpy(d, h, BYTES, UP);
  add<<<1, N>>>(out, d);
  slot = 7;
  cudaMemcpy(d, h, BYTES, UP);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here ('Slot' depends on '#ifdef OTHER')
  add<<<1, N>>>(out, d);
  return download(out);
}

struct Filter {
  OVERRIDABLE void apply(int *) {}
};
struct Clear : Filter {
  void apply(int *data) { data[1] = 7; }
};

static int overriddenMethod() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  Clear clear;
  Filter &filter = clear;
  cudaMemcpy(d, h, BYTES, UP);
  add<<<1, N>>>(out, d);
  filter.apply(h);
  cudaMemcpy(d, h, BYTES, UP);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-15]]:33: note: there is no fix: its source and its destination may differ here (in a build that calls something else for 'apply')
  add<<<1, N>>>(out, d);
  return download(out);
}

LAYOUT Halves {
  int front[N], back[N];
};

static int overlappingFields() {
  int *out = deviceInts(), *d = deviceInts();
  Halves h = {};
  cudaMemcpy(d, h.front, BYTES, UP);
  add<<<1, N>>>(out, d);
  h.back[1] = 7;
  cudaMemcpy(d, h.front, BYTES, UP);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix: the bytes that it copies cannot be followed ('LAYOUT' depends on '#ifdef OTHER')
  add<<<1, N>>>(out, d);
  return download(out);
}
