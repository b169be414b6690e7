// RUN: %check_cuda_tidy %s --checks=cuda-broad-sync
#include "common.h"

static cudaStream_t left, right, both;

static void forkAndJoin(int *a, int *b, int steps) {
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N, 0, left>>>(a);
    fill<<<1, N, 0, right>>>(b);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits here again and again, only to order work on different streams; let one stream wait for an event of the other [cuda-broad-sync]
    add<<<1, N, 0, both>>>(a, b);
    cudaStreamSynchronize(both);
  }
}

static void fineOnce(int *a, int *b) {
  fill<<<1, N, 0, left>>>(a);
  fill<<<1, N, 0, right>>>(b);
  cudaDeviceSynchronize();
  add<<<1, N, 0, both>>>(a, b);
  cudaDeviceSynchronize();
}

static int fineForTheHost(int *a, int *pinned, int steps) {
  int sum = 0;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N, 0, left>>>(a);
    fill<<<1, N, 0, right>>>(pinned);
    cudaDeviceSynchronize();
    add<<<1, N, 0, right>>>(a, a);
    sum += *pinned;
    cudaDeviceSynchronize();
    sum += clock();
  }
  return sum;
}

int main(int n, char **) {
  cudaStreamCreate(&left);
  cudaStreamCreate(&right);
  cudaStreamCreate(&both);
  forkAndJoin(deviceInts(), deviceInts(), 9 * n);
  fineOnce(deviceInts(), deviceInts());
  return fineForTheHost(deviceInts(), pinnedInts(), 9 * n);
}
