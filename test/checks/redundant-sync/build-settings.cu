// RUN: %check_cuda_tidy %s
#include "common.h"

#ifndef COUNT
#define COUNT 16
#endif
#ifndef OTHER_COUNT
#define OTHER_COUNT 8
#endif
#ifdef QUICK
#define STEPS 0
#define WIDTH 32
#define TIMED false
#else
#define STEPS 10
#define WIDTH 64
#define TIMED false
#endif
#ifdef PROFILE
constexpr bool Profiling = true;
#else
constexpr bool Profiling = false;
#endif

static int repeatOfOneSetting(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, COUNT * sizeof(int), cudaMemcpyDeviceToHost);
  const int first = h[0];
  cudaMemcpy(h, d, COUNT * sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  return first + h[1];
}

static int keepRepeatOfOtherSetting(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, COUNT * sizeof(int), cudaMemcpyDeviceToHost);
  const int first = h[0];
  cudaMemcpy(h, d, OTHER_COUNT * sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: its source and its destination may differ here ('COUNT' depends on '#ifndef COUNT')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  return first + h[1];
}

static int sizeIsNeverZero(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  CHECK(cudaMemcpy(h, d, WIDTH * sizeof(int), cudaMemcpyDeviceToHost));
  return puts("done");
}

static int keepIfSizeMayBeZero(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:10: note: there is no fix: this would take effect ahead of the check that guards it ('COUNT' depends on '#ifndef COUNT')
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: this copy may be empty, and then waits for nothing
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  CHECK(cudaMemcpy(h, d, COUNT * sizeof(int), cudaMemcpyDeviceToHost));
  return puts("done");
}

static int loopThatMayNotRun(int *h) {
  int *d = deviceInts();
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration overwrites the last one's copy unread; one copy after the loop is enough [cuda-duplicate-transfer]
  }
  return h[0];
}

template <bool On> static void lap() {
  if constexpr (On)
    printf("%ld\n", long(clock()));
}
template <bool On> static void fixedLap() {
  if constexpr (On)
    printf("%ld\n", long(clock()));
}

static int keepAheadOfChosenInstance() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE-12]]:5: note: there is no fix: a clock is read here (in a build that changes 'if constexpr (On)')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [clock-read]
  lap<Profiling>();
  return download(d);
}

static int aheadOfFixedInstance() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  fixedLap<TIMED>();
  return download(d);
}

struct RealWatch {
  void stop() { printf("%ld\n", long(clock())); }
};
struct NoWatch {
  void stop() {}
};
#ifdef PROFILE
using Watch = RealWatch;
#else
using Watch = NoWatch;
#endif

template <typename T> static int keepAheadOfChosenClass(T watch) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE-13]]:15: note: there is no fix: memory that may be managed is accessed here, which faults on some platforms while any kernel runs (in a build that calls something else for 'stop')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [managed-memory]
  watch.stop();
  return download(d);
}

#ifdef TRACE
#include "settings.h"
#else
static void mark() {}
#endif
#ifdef ANNOTATE
#include <not_installed.h>
#else
#define annotate(text)
#endif

static int keepAheadOfChosenInclude() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE-13]]:20: note: there is no fix: a clock is read here ('mark' depends on '#ifdef TRACE')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [clock-read]
  mark();
  return download(d);
}

static int keepAheadOfUnreadInclude() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: code that the analysis cannot see runs here (in a build that changes 'annotate')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
  annotate("done");
  return download(d);
}

static int underOneCondition(int *h) {
  int *d = deviceInts();
#ifndef HOST_ONLY
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
#endif
  h[1] = 0;
#if !defined(HOST_ONLY)
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
#endif
  return h[0];
}

static int keepUnderOtherCondition(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
#ifndef HOST_ONLY
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+7]]:3: note: there is no fix: memory that the device may still use is accessed here ('p')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
#endif
#ifndef NO_RESULTS
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
#endif
  return p[0];
}

static int underConstantConditions(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
#if 0
  printf("%d\n", p[0]);
#else
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
#endif
  return p[0];
}

static int spelledForHipToo(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
#ifdef __HIPCC__
  hipMemcpy(h, d, BYTES, hipMemcpyDeviceToHost);
#else
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
#endif
  return p[0];
}

#ifdef DEBUG
#define SAFE(call) CHECK(call)
#else
#define SAFE(call) (call)
#endif

static int checkedAlikeInEachBuild(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  SAFE(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  SAFE(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

static int keepOnlyCheckOfOtherBuild(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  SAFE(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:3: note: there is no fix: results would be used here with a fault unreported
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [fault-at-use]
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return h[0];
}

static cudaError_t verify(cudaError_t result) {
#ifdef DEBUG
  if (result != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(result));
    exit(1);
  }
#endif
  return result;
}

static int checkedByFunctionInOtherBuild(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  verify(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  verify(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

#ifdef SAMPLE
#define BEGIN if (h[1]) {
#define END }
#else
#define BEGIN
#define END
#endif

static int withinHiddenBlock(int *h) {
  int *d = deviceInts();
  BEGIN;
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  END;
  return h[0];
}

static int keepAheadOfHiddenBlock(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+6]]:3: note: there is no fix: memory that the device may still use is accessed here ('p')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
  BEGIN;
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  END;
  return p[0];
}

static int keepAheadOfHiddenJump(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+8]]:3: note: there is no fix: memory that the device may still use is accessed here ('p')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [memory-in-use]
#ifdef NO_RESULTS
  goto done;
#endif
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
done:
  return p[0];
}

static int keepAheadOfOptionalReturn() {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:1: note: there is no fix: code that the analysis cannot see runs here (in a build that takes '#ifndef ZERO_COPY')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
#ifndef ZERO_COPY
  return download(d);
#endif
  return p[0];
}

#ifdef LEGACY
struct Old {
  int namesake() { return clock(); }
};
#endif

static int namesake() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

int main(int argc, char **) {
  int h[N] = {};
  switch (argc) {
  case 1: return repeatOfOneSetting(h);
  case 2: return keepRepeatOfOtherSetting(h);
  case 3: return sizeIsNeverZero(h);
  case 4: return keepIfSizeMayBeZero(h);
  case 5: return loopThatMayNotRun(h);
  case 6: return keepAheadOfChosenInstance();
  case 7: return aheadOfFixedInstance();
  case 8: return keepAheadOfChosenClass(Watch());
  case 9: return keepAheadOfChosenInclude();
  case 10: return keepAheadOfUnreadInclude();
  case 11: return underOneCondition(h);
  case 12: return keepUnderOtherCondition(h);
  case 13: return underConstantConditions(h);
  case 14: return spelledForHipToo(h);
  case 15: return checkedAlikeInEachBuild(h);
  case 16: return keepOnlyCheckOfOtherBuild(h);
  case 17: return checkedByFunctionInOtherBuild(h);
  case 18: return withinHiddenBlock(h);
  case 19: return keepAheadOfHiddenBlock(h);
  case 20: return keepAheadOfHiddenJump(h);
  case 21: return keepAheadOfOptionalReturn();
  case 22: return namesake();
  }
}
