// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include "common.h"
#include <stdexcept>

static void insist(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error("cuda");
}

static void onDevice(int *d) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: memory that may be managed is accessed here, which faults on some platforms while any kernel runs
  insist(cudaMemset(d, 0, 4));
  printf("%d\n", download(d));
}

static void keepForTheHandler(int *d, int *pinned) {
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [exception]
  insist(cudaMemset(d, 0, 4));
  printf("%d\n", download(d));
}

int main() {
  int *d = deviceInts(), *pinned = pinnedInts();
  try {
    onDevice(d);
    keepForTheHandler(d, pinned);
  } catch (const std::exception &) {
    return pinned[0];
  }
}
