// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
#include "common.h"

constexpr auto Down = cudaMemcpyDeviceToHost;

static void saveRaw(int *host, const int *state, size_t count) {
  cudaMemcpy(host, state, count * sizeof(int), Down);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the device idles from this download until a file is written; queue the next steps first, and write while they run [cuda-early-sync]
  FILE *file = fopen("state.bin", "ab");
  fwrite(host, sizeof(int), count, file);
  fclose(file);
}

static void raw(int *host, int *state, size_t count, int steps) {
  for (int step = 0; step < steps; ++step) {
    fill<<<count / N, N>>>(state);
    if (step % 100 == 0)
      saveRaw(host, state, count);
  }
}

static void text(int *host, int *state, size_t count, int steps) {
  for (int step = 0; step < steps; ++step) {
    fill<<<count / N, N>>>(state);
    cudaMemcpy(host, state, count * sizeof(int), Down);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the device idles from this download until a file is written; queue the next steps first, and write while they run [cuda-early-sync]
    FILE *file = fopen("state.txt", "a");
    for (size_t i = 0; i < count; ++i)
      fprintf(file, "%d\n", host[i]);
    fclose(file);
  }
}

static void fineInTheLastStep(int *host, int *state, size_t count, int steps) {
  for (int step = 0; step < steps; ++step) {
    fill<<<count / N, N>>>(state);
    if (step == steps - 1) {
      cudaMemcpy(host, state, count * sizeof(int), Down);
      fwrite(host, sizeof(int), count, stdout);
    }
  }
}

static void fineBehindTheNextStep(int *host, int *state, size_t count, int steps) {
  for (int step = 0; step < steps; ++step) {
    cudaMemcpy(host, state, count * sizeof(int), Down);
    fill<<<count / N, N>>>(state);
    fwrite(host, sizeof(int), count, stdout);
  }
}

static void fineIfSmall(int *host, int *state, int steps) {
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    cudaMemcpy(host, state, BYTES, Down);
    fwrite(host, 1, BYTES, stdout);
  }
}

int main(int n, char **) {
  int *state = deviceInts(), *host = new int[n];
  raw(host, state, n, 9 * n);
  text(host, state, n, 9 * n);
  fineInTheLastStep(host, state, n, 9 * n);
  fineBehindTheNextStep(host, state, n, 9 * n);
  fineIfSmall(host, state, 9 * n);
}
