// Work on a second stream has to stay on its side of a timed event.
#include "common.h"

static cudaStream_t First, Second;

static float sameStream(int *d, int *other, cudaEvent_t from, cudaEvent_t to) {
  float time;
  cudaEventRecord(from, First);
  fill<<<1, N, 0, First>>>(d);
  cudaEventRecord(to, First);
  fill<<<1, N, 0, First>>>(other);
  cudaDeviceSynchronize();
  cudaEventElapsedTime(&time, from, to);
  return time;
}

static float keepWorkOutside(int *d, int *other, cudaEvent_t from,
                             cudaEvent_t to) {
  float time;
  cudaEventRecord(from, First);
  fill<<<1, N, 0, First>>>(d);
  cudaEventRecord(to, First);
  cudaEventSynchronize(to);
  fill<<<1, N, 0, Second>>>(other);
  cudaDeviceSynchronize();
  cudaEventElapsedTime(&time, from, to);
  return time;
}

static float keepWorkInside(int *d, int *other, cudaEvent_t from,
                            cudaEvent_t to) {
  float time;
  fill<<<1, N, 0, First>>>(d);
  cudaEventRecord(from, First);
  cudaDeviceSynchronize();
  fill<<<1, N, 0, Second>>>(other);
  cudaDeviceSynchronize();
  cudaEventRecord(to, First);
  cudaEventSynchronize(to);
  cudaEventElapsedTime(&time, from, to);
  return time;
}

int main(int n, char **) {
  int *d = deviceInts(), *other = deviceInts();
  cudaEvent_t from, to;
  cudaStreamCreate(&First);
  cudaStreamCreate(&Second);
  cudaEventCreate(&from);
  cudaEventCreate(&to);
  switch (n) {
  case 1: return sameStream(d, other, from, to);
  case 2: return keepWorkOutside(d, other, from, to);
  default: return keepWorkInside(d, other, from, to);
  }
}
