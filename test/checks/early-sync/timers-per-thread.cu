// RUN: %check_cuda_tidy %s --unchanged --option cuda-early-sync.OverlapTimers=true
#include "common.h"
#include <sys/time.h>

#ifdef THREADS
#define PER_THREAD thread_local
#else
#define PER_THREAD
#endif

static PER_THREAD double base;

static double seconds() {
  timeval now;
  gettimeofday(&now, nullptr);
  return now.tv_sec + now.tv_usec * 1e-6;
}

int main() {
  int *device = deviceInts(), expected[N] = {};
  base = seconds();
  const double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  const double end = seconds() - base;
  work(expected);
  printf("%f %d\n", end - start, expected[0]);
}
