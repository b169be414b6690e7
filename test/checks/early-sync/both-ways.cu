// RUN: %check_cuda_tidy %s --checks=cuda-early-sync,cuda-redundant-sync
// One run of the fixes does what two could.
#include "common.h"

static int sinkAndHoist(int *d) {
  int first[N] = {}, second[N] = {}, result[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(result, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(first);
  const int seen = result[0];
  work(second);
  return seen + first[1] + second[1];
}

static int keepDependentWork(int *d) {
  int first[N] = {}, result[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(result, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(first);
  first[0] = result[0];
  work(first);
  return first[1];
}

static void fetch(int *to, const int *from) {
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  cudaMemcpy(to, from, BYTES, cudaMemcpyDeviceToHost);
}

static int deleteInAndMoveWrapper(int *d) {
  int other[N] = {}, result[N];
  fill<<<1, N>>>(d);
  fetch(result, d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other);
  return result[0] + other[1];
}

int main(int n, char **) {
  int *d = deviceInts();
  return n > 2 ? sinkAndHoist(d) : n ? keepDependentWork(d) : deleteInAndMoveWrapper(d);
}
