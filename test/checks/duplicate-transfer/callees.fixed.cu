#include "common.h"

static __constant__ int taps[N];
static __device__ int state[N];

static __global__ void filter(int *out) {
  out[threadIdx.x] += taps[threadIdx.x];
}
static __global__ void evolve(int *out) { out[0] += ++state[threadIdx.x]; }

static int constantSymbol() {
  int *out = deviceInts(), host[N] = {1};
  CHECK(cudaMemcpyToSymbol(taps, host, BYTES));
  for (int frame = 0; frame < 100; ++frame) {
    filter<<<1, N>>>(out);
  }
  return download(out);
}

static int keepSymbolThatKernelsWrite() {
  int *out = deviceInts(), host[N] = {1};
  for (int frame = 0; frame < 100; ++frame) {
    CHECK(cudaMemcpyToSymbol(state, host, BYTES));
    evolve<<<1, N>>>(out);
  }
  return download(out);
}

static int keepMovingOffset() {
  int *out = deviceInts(), one = 1;
  for (int frame = 0; frame < N; ++frame) {
    CHECK(cudaMemcpyToSymbol(taps, &one, sizeof one, frame * sizeof one));
    filter<<<1, N>>>(out);
  }
  return download(out);
}

static void convolve(int *sums, int *table, int *source, int &seen) {
  add<<<1, N>>>(sums, table);
  seen += source[0];
}

static int outOfACallee() {
  int *out = deviceInts(), *weights = deviceInts(), host[N] = {1}, seen = 0;
  CHECK(cudaMemcpy(weights, host, BYTES, cudaMemcpyHostToDevice));
  for (int frame = 0; frame < 100; ++frame)
    convolve(out, weights, host, seen);
  return download(out) + seen;
}

static void keepBehindAReturn(int *sums, int *table, int *source, int frame) {
  if (frame < source[1])
    return;
  CHECK(cudaMemcpy(table, source, BYTES, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sums, table);
}

static void keepChangingSource(int *sums, int *table, int *source) {
  CHECK(cudaMemcpy(table, source, BYTES, cudaMemcpyHostToDevice));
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
    CHECK(cudaMemcpy(table, host, BYTES, cudaMemcpyHostToDevice));
    for (int frame = 0; frame < 100; ++frame) {
      advance();
    }
    return download(sums);
  }

private:
  void advance() {
    add<<<1, N>>>(sums, table);
  }

  int *sums = deviceInts(), *table = deviceInts(), host[N] = {1};
};

struct Part {
  void keepForAnotherObject() {
    CHECK(cudaMemcpy(table, host, BYTES, cudaMemcpyHostToDevice));
    add<<<1, N>>>(sums, table);
  }
  int drive(Part &other) {
    for (int frame = 0; frame < 100; ++frame) {
      other.keepForAnotherObject();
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
