// Behind its loop, a wait also sees the faults of the last iteration's rest.
#include "common.h"

#define LOG(call) ((call) == cudaSuccess ? 0 : fputs("failed\n", stderr))

static void keepForLogBehind(int *d) {
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    add<<<1, N>>>(d, d);
  }
  LOG(cudaDeviceSynchronize());
}

static void keepForLogInside(int *d) {
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    add<<<1, N>>>(d, d);
    LOG(cudaGetLastError());
  }
  cudaDeviceSynchronize();
}

static void nothingBehindWait(int *d) {
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
  }
  CHECK(cudaDeviceSynchronize());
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
