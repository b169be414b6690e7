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
  const int value = heavy(40);
  return timer.stop() + value;
}

static int keepAheadOfPinning() {
  int *d = deviceInts(), *other;
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  cudaMallocHost(&other, 1 << 30);
  return timer.stop();
}

static int keepAheadOfAllocation() {
  int *d = deviceInts(), *other;
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  cudaMalloc(&other, 1 << 30);
  return timer.stop();
}

static int keepAheadOfRegistration() {
  int *d = deviceInts(), *other = (int *)malloc(BYTES);
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
  cudaStreamSynchronize(0);
  cudaHostRegister(other, BYTES, 0);
  return timer.stop();
}

static int aheadOfLaunch() {
  int *d = deviceInts(), *other = deviceInts();
  Timer timer;
  fill<<<1, N>>>(d);
  cudaEventRecord(timer.begin);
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
