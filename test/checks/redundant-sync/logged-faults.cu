// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
// Behind its loop, a wait also sees the faults of the last iteration's rest.
#include "common.h"

#define LOG(call) ((call) == cudaSuccess ? 0 : fputs("failed\n", stderr))

static void keepForLogBehind(int *d) {
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: note: there is no fix: the program would end here with a fault unreported
    // CHECK-REFUSED: :[[@LINE-3]]:5: [other-handler]
    add<<<1, N>>>(d, d);
  }
  LOG(cudaDeviceSynchronize());
}

static void keepForLogInside(int *d) {
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: note: there is no fix: the program would end here with a fault unreported
    // CHECK-REFUSED: :[[@LINE-3]]:5: [other-handler]
    add<<<1, N>>>(d, d);
    LOG(cudaGetLastError());
  }
  cudaDeviceSynchronize();
}

static void nothingBehindWait(int *d) {
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
  }
  add<<<1, N>>>(d, d);
  LOG(cudaDeviceSynchronize());
}

int main(int n, char **) {
  int *d = deviceInts();
  switch (n) {
  case 1: keepForLogBehind(d); break;
  case 2: keepForLogInside(d); break;
  case 3: nothingBehindWait(d); break;
  }
}
