// RUN: %check_cuda_tidy %s
#include "common.h"
#include <cassert>

static void quit(bool isHarmless) {
  if (isHarmless)
    exit(0);
  exit(1);
}

static void dump(const int *state) {
  fwrite(state, sizeof(int), 1, stdout);
  exit(1);
}

static int sameAbort(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    abort();
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    abort();
  return h[0];
}

static int keepOtherArgument(int n) {
  int *d = deviceInts(), h[N] = {};
  const bool isOptional = n < 2, isSpare = n > 2;
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    quit(isOptional);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    quit(isSpare);
  return h[0];
}

static int keepOppositeCondition(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+7]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    if (n)
      return 2;
    return 0;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    if (!n)
      return 2;
    return 0;
  }
  return h[0];
}

static int keepFlush(int n) {
  int *d = deviceInts(), h[N] = {};
  puts("so far");
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+6]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    fflush(stdout);
    abort();
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    abort();
  return h[0];
}

static int keepOtherDump(int n) {
  int *d = deviceInts(), h[N] = {};
  const int before[] = {1}, after[] = {2};
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    dump(before);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    dump(after);
  return h[0];
}

// A fault would end the program by a signal, and not with status 1.
static int keepAheadOfAbort(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:5: note: there is no fix: the program would end here with a fault unreported
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [fault-at-exit]
  if (n < 2)
    abort();
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

static int keepAheadOfAssertion(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: there is no fix: the program would end here with a fault unreported
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [fault-at-exit]
  assert(n > 1);
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return sameAbort(rand());
  case 2: return keepOtherArgument(rand());
  case 3: return keepOppositeCondition(rand());
  case 4: return keepFlush(rand());
  case 5: return keepOtherDump(rand());
  case 6: return keepAheadOfAbort(rand());
  case 7: return keepAheadOfAssertion(rand());
  }
}
