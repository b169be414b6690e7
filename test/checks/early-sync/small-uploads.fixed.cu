#include "common.h"

static __constant__ int gain;
static __global__ void amplify(int *state) { state[threadIdx.x] *= gain; }

static int tables(int *state, int *input, const int *table, int steps) {
  for (int step = 0; step < steps; ++step) {
    CHECK(cudaMemcpyAsync(input, table + step, sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbolAsync(gain, &table[step + 1], sizeof(int), 0, cudaMemcpyHostToDevice));
    add<<<1, N>>>(state, input);
    amplify<<<1, N>>>(state);
  }
  return download(state);
}

static int keepWrittenBehind(int *state, int *input, int *table, int steps) {
  for (int step = 0; step < steps; ++step) {
    CHECK(cudaMemcpy(input, table + step, sizeof(int), cudaMemcpyHostToDevice));
    add<<<1, N>>>(state, input);
  }
  table[0] = 0;
  return download(state);
}

static int keepOneVariable(int *state, int *input, int steps) {
  for (int step = 0; step < steps; ++step) {
    CHECK(cudaMemcpy(input, &step, sizeof step, cudaMemcpyHostToDevice));
    add<<<1, N>>>(state, input);
  }
  return download(state);
}

static void keepOtherStream(int *state, int *input, const int *table, int steps,
                            cudaStream_t stream) {
  for (int step = 0; step < steps; ++step) {
    CHECK(cudaMemcpy(input, table + step, sizeof(int), cudaMemcpyHostToDevice));
    add<<<1, N, 0, stream>>>(state, input);
  }
  CHECK(cudaDeviceSynchronize());
}

int main(int steps, char **) {
  int *state = deviceInts(), *input = deviceInts(), table[N] = {1, 2, 3};
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  int sum = tables(state, input, table, steps);
  sum += keepWrittenBehind(state, input, table, steps);
  sum += keepOneVariable(state, input, steps);
  keepOtherStream(state, input, table, steps, stream);
  return sum;
}
