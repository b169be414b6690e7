// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer
#include "common.h"

static __constant__ int taps[N];
static __device__ int state[N];

static __global__ void filter(int *out) {
  out[threadIdx.x] += taps[threadIdx.x];
}
static __global__ void evolve(int *out) { out[0] += ++state[threadIdx.x]; }

static int constantSymbol() {
  int *out = deviceInts(), host[N] = {1};
  for (int frame = 0; frame < 100; ++frame) {
    CHECK(cudaMemcpyToSymbol(taps, host, BYTES));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    filter<<<1, N>>>(out);
  }
  return download(out);
}

static int keepSymbolThatKernelsWrite() {
  int *out = deviceInts(), host[N] = {1};
  for (int frame = 0; frame < 100; ++frame) {
    CHECK(cudaMemcpyToSymbol(state, host, BYTES));
    // CHECK-REFUSED: :[[@LINE-1]]:5: [bytes-may-differ]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [depends-on-call]
    evolve<<<1, N>>>(out);
  }
  return download(out);
}

static int keepMovingOffset() {
  int *out = deviceInts(), one = 1;
  for (int frame = 0; frame < N; ++frame) {
    CHECK(cudaMemcpyToSymbol(taps, &one, sizeof one, frame * sizeof one));
    // CHECK-REFUSED: :[[@LINE-1]]:5: [bytes-may-differ]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [depends-on-call]
    filter<<<1, N>>>(out);
  }
  return download(out);
}

static void convolve(int *sums, int *table, int *source, int &seen) {
  CHECK(cudaMemcpy(table, source, BYTES, cudaMemcpyHostToDevice));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
  add<<<1, N>>>(sums, table);
  seen += source[0];
}

static int outOfACallee() {
  int *out = deviceInts(), *weights = deviceInts(), host[N] = {1}, seen = 0;
  for (int frame = 0; frame < 100; ++frame)
    convolve(out, weights, host, seen);
  return download(out) + seen;
}

static void keepBehindAReturn(int *sums, int *table, int *source, int frame) {
  if (frame < source[1])
    return;
  CHECK(cudaMemcpy(table, source, BYTES, cudaMemcpyHostToDevice));
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  add<<<1, N>>>(sums, table);
}

static void keepChangingSource(int *sums, int *table, int *source) {
  CHECK(cudaMemcpy(table, source, BYTES, cudaMemcpyHostToDevice));
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  add<<<1, N>>>(sums, table);
  ++source[0];
}

static int callKeepers() {
  int *out = deviceInts(), *weights = deviceInts(), host[N] = {1, 200};
  for (int frame = 0; frame < 100; ++frame)
    keepBehindAReturn(out, weights, host, frame);
  for (int frame = 0; frame < 100; ++frame)
    keepChangingSource(out, weights, host);
  return download(out);
}

class Solver {
public:
  int run() {
    for (int frame = 0; frame < 100; ++frame) {
      advance();
    }
    return download(sums);
  }

private:
  void advance() {
    CHECK(cudaMemcpy(table, host, BYTES, cudaMemcpyHostToDevice));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    add<<<1, N>>>(sums, table);
  }

  int *sums = deviceInts(), *table = deviceInts(), host[N] = {1};
};

struct Part {
  void keepForAnotherObject() {
    CHECK(cudaMemcpy(table, host, BYTES, cudaMemcpyHostToDevice));
    // CHECK-REFUSED: :[[@LINE-1]]:5: [bytes-may-differ]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [not-portable]
    // CHECK-REFUSED: :[[@LINE-3]]:5: [depends-on-call]
    add<<<1, N>>>(sums, table);
  }
  int drive(Part &other) {
    for (int frame = 0; frame < 100; ++frame) {
      other.keepForAnotherObject();
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
      // CHECK-MESSAGES: :[[@LINE-10]]:5: note: there is no fix: this copy is part of a larger statement or function
    }
    return download(other.sums);
  }

  int *sums = deviceInts(), *table = deviceInts(), host[N] = {1};
};

int main() {
  Part first, second;
  return constantSymbol() + keepSymbolThatKernelsWrite() + keepMovingOffset() +
         outOfACallee() + callKeepers() + Solver().run() + first.drive(second);
}
