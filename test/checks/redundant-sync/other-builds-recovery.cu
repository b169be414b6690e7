// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
// A download that fails has waited for nothing, and another build returns then.
#include "common.h"

#ifdef CHECKED
#define VERIFY(call) do { if ((call) != cudaSuccess) return; } while (0)
#else
#define VERIFY(call) (call)
#endif

static void solve(int *d, int *h) {
  fill<<<1, N>>>(d);
  VERIFY(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
}

static void waitAndSolve(int *d, int *h) {
  fill<<<1, N>>>(d);
  VERIFY(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+14]]:3: note: there is no fix: memory that may be managed is accessed here, which faults on some platforms while any kernel runs ('shared')
  VERIFY(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
}

int main(int n, char **) {
  int *d = deviceInts(), *shared = managedInts(), h[N] = {};
  if (n > 1) {
    solve(d, h);
    cudaStreamSynchronize(0);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+4]]:3: note: there is no fix: memory that may be managed is accessed here, which faults on some platforms while any kernel runs ('shared')
  } else {
    waitAndSolve(d, h);
  }
  return shared[0];
}
