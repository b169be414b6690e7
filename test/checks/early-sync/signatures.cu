// RUN: %check_cuda_tidy %s
// A call gets another argument only if nothing else changes with it.
#include "common.h"
#include <cassert>
#include <numeric>
using namespace std;

static int asserts(const int *result) {
  int other[N];
  work(other);
  assert(other[0] != 7);
  return result[0] == other[0];
}

static int intoAssertingCallee() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here{{.*}} [cuda-early-sync]
  const int same = asserts(h);
  return same;
}

static int partial_sum(const int *result) {
  int other[N];
  work(other);
  return result[0] == other[0];
}

static int keepAheadOfNamesake() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [fixed-signature]
  const int same = partial_sum(h);
  return same;
}

static int logsItsName(const int *result) {
  int other[N];
  work(other);
  printf("%s: %d\n", __PRETTY_FUNCTION__, result[0]);
  return other[0];
}

static int keepAheadOfPrintedSignature() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [fixed-signature]
  const int same = logsItsName(h);
  return same;
}

static int restricts(const int *result) {
  const int *__restrict__ only = result;
  int other[N];
  work(other);
  return only[0] == other[0];
}

static int keepAheadOfRestrictedPointer() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [takes-no-calls]
  const int same = restricts(h);
  return same;
}

#ifdef ON_DEVICE
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif
ANYWHERE static int runsAnywhere(const int *result) {
  int other = 0;
  for (int i = 0; i < 100000; ++i)
    other = other * 31 + i;
  return result[0] == other;
}

static int keepAheadOfDeviceFunction() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [takes-no-calls]
  const int same = runsAnywhere(h);
  return same;
}

int main() {
  int sum = intoAssertingCallee();
  sum += keepAheadOfNamesake();
  sum += keepAheadOfPrintedSignature();
  sum += keepAheadOfDeviceFunction();
  return sum + keepAheadOfRestrictedPointer();
}
