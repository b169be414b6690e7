#include "common.h"

#ifdef VERBOSE
#define TRACE(value) printf("%d\n", value)
#define DEBUG_cudaDeviceSynchronize()
#else
#define TRACE(value)
#define DEBUG_cudaDeviceSynchronize() cudaDeviceSynchronize()
#endif

static int pastUnrelatedText(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
#ifdef VERBOSE
  printf("%d\n", n);
#endif
  work(other);
  cudaDeviceSynchronize();
  return p[0] + other[0];
}

static int keepInactiveUse(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
#ifdef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(deviceInts());
}

static int keepDroppedArgument(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  TRACE(p[0]);
  return download(deviceInts());
}

static int keepCoverOfOneBuild(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  DEBUG_cudaDeviceSynchronize();
  return p[0];
}

static int keepInactiveReturn(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
#ifdef VERBOSE
  return 0;
#endif
  return download(d);
}

#ifdef VERBOSE
#define STREAM s
#define FLAGS cudaStreamNonBlocking
struct Range {
  Range() { clock(); }
};
#else
#define STREAM 0
#define FLAGS 0
struct Range {};
#endif

static int keepStreamOfOtherBuild(int n) {
  int *d = deviceInts();
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  fill<<<1, N, 0, STREAM>>>(d);
  cudaDeviceSynchronize();
  return download(d);
}

static int keepFlagsOfOtherBuild(int n) {
  int *d = deviceInts();
  const unsigned flags = FLAGS;
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, flags);
  fill<<<1, N, 0, s>>>(d);
  cudaDeviceSynchronize();
  return download(d);
}

static int keepClassOfOtherBuild(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  Range range;
  return download(d);
}

struct Pair {
  int *host, *device;
};

static int keepInactiveUseOfBinding(int n) {
  auto [p, d] = Pair{pinnedInts(), deviceInts()};
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
#ifdef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(d);
}

static int keepClauseAndBarrier(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
#pragma omp parallel num_threads(p[0])
  n++;
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  _Pragma("omp barrier");
  return download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return pastUnrelatedText(n);
  case 2: return keepInactiveUse(n);
  case 3: return keepDroppedArgument(n);
  case 4: return keepCoverOfOneBuild(n);
  case 5: return keepInactiveReturn(n);
  case 6: return keepStreamOfOtherBuild(n);
  case 7: return keepFlagsOfOtherBuild(n);
  case 8: return keepClassOfOtherBuild(n);
  case 9: return keepInactiveUseOfBinding(n);
  case 10: return keepClauseAndBarrier(n);
  }
}
