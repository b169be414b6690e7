// RUN: %check_cuda_tidy %s
// Without its wait, the host would start on the work ahead of the first event.
#include "common.h"

__attribute__((const)) int heavy(int);

struct Timer {
  cudaEvent_t begin, end;
  Timer() {
    cudaEventCreate(&begin);
    cudaEventCreate(&end);
  }
  float stop() {
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float time;
    cudaEventElapsedTime(&time, begin, end);
    return time;
  }
};

static int keepAheadOfConstCall() {
  int *d = deviceInts();
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [leaves-timed-region]
  const int value = heavy(40);
  return timer.stop() + value;
}

static int keepAheadOfPinning() {
  int *d = deviceInts(), *other;
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [leaves-timed-region]
  cudaMallocHost(&other, 1 << 30);
  return timer.stop();
}

static int keepAheadOfAllocation() {
  int *d = deviceInts(), *other;
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [leaves-timed-region]
  cudaMalloc(&other, 1 << 30);
  return timer.stop();
}

static int keepAheadOfRegistration() {
  int *d = deviceInts(), *other = (int *)malloc(BYTES);
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [leaves-timed-region]
  cudaHostRegister(other, BYTES, 0);
  return timer.stop();
}

static int aheadOfLaunch() {
  int *d = deviceInts(), *other = deviceInts();
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  fill<<<1, N>>>(other);
  return timer.stop();
}

int main(int n, char **) {
  switch (n) {
  case 0: return keepAheadOfConstCall();
  case 1: return keepAheadOfPinning();
  case 2: return keepAheadOfAllocation();
  case 3: return keepAheadOfRegistration();
  case 4: return aheadOfLaunch();
  }
}
