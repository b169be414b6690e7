// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
// Callers, clocks and paths that are easy to overlook.
#include "common.h"

extern "C" {
static void keepForAlias(int *data) {
  fill<<<1, N>>>(data);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-callers]
}
static void withoutAlias(int *data) {
  fill<<<1, N>>>(data);
  cudaStreamSynchronize(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
}
void advance_(int *) __attribute__((alias("keepForAlias")));
}

static int keepForAssumedSuccess() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0) != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: a fault would be handled differently here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [other-handler]
    abort();
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    __builtin_unreachable();
  return h[0];
}

#ifdef RECOVER
#define TRY(call)                                                              \
  if ((call) != cudaSuccess)                                                   \
  goto failed
#else
#define TRY(call) call
#endif

static int keepForUnreachedLabel() {
  int *d = deviceInts(), h[N];
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: if this fails, another build goes on with code that this one never runs
  // CHECK-REFUSED: :[[@LINE-3]]:3: [other-recovery]
  TRY(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
failed:
  __attribute__((unused));
  fill<<<1, N, 0, other>>>(d);
  return 0;
}

int main(int n, char **) {
  int *d = deviceInts();
  switch (n) {
  case 1: keepForAlias(d); return download(d);
  case 2: withoutAlias(d); return download(d);
  case 3: return keepForAssumedSuccess();
  case 6: return keepForUnreachedLabel();
  }
}
