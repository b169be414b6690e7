// RUN: %check_cuda_tidy %s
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
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
#ifdef VERBOSE
  printf("%d\n", n);
#endif
  work(other);
  return p[0] + other[0];
}

static int keepInactiveUse(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:1: note: there is no fix: memory that the device may still use is accessed here ('p'; in a build that takes '#ifdef VERBOSE')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
#ifdef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(deviceInts());
}

static int keepDroppedArgument(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: there is no fix: memory that the device may still use is accessed here ('p'; in a build that changes 'TRACE')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
  TRACE(p[0]);
  return download(deviceInts());
}

static int keepCoverOfOneBuild(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:3: note: there is no fix: memory that the device may still use is accessed here ('p')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
  DEBUG_cudaDeviceSynchronize();
  return p[0];
}

static int keepInactiveReturn(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+102]]:11: note: there is no fix: the program would end here with a fault unreported
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [fault-at-exit]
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: common.h:{{[0-9:]+}} note: there is no fix: nothing else orders this after the work on another stream ('STREAM' depends on '#ifdef VERBOSE')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-stream]
  return download(d);
}

static int keepFlagsOfOtherBuild(int n) {
  int *d = deviceInts();
  const unsigned flags = FLAGS;
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, flags);
  fill<<<1, N, 0, s>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: common.h:{{[0-9:]+}} note: there is no fix: nothing else orders this after the work on another stream
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-stream]
  return download(d);
}

static int keepClassOfOtherBuild(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: code that the analysis cannot see runs here ('Range' depends on '#ifdef VERBOSE')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:1: note: there is no fix: memory that the device may still use is accessed here (in a build that takes '#ifdef VERBOSE')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
#ifdef VERBOSE
  printf("%d\n", p[0]);
#endif
  return download(d);
}

static int keepClauseAndBarrier(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:1: note: there is no fix: memory that the device may still use is accessed here ('p'; in a build that takes '#pragma omp parallel num_threads(p[0])')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
#pragma omp parallel num_threads(p[0])
  n++;
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: code that the analysis cannot see runs here (in a build that changes '_Pragma')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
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
