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
  return first + h[1];
}

static int keepRepeatOfOtherSetting(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, COUNT * sizeof(int), cudaMemcpyDeviceToHost);
  const int first = h[0];
  cudaMemcpy(h, d, OTHER_COUNT * sizeof(int), cudaMemcpyDeviceToHost);
  return first + h[1];
}

static int sizeIsNeverZero(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(h, d, WIDTH * sizeof(int), cudaMemcpyDeviceToHost));
  return puts("done");
}

static int keepIfSizeMayBeZero(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(h, d, COUNT * sizeof(int), cudaMemcpyDeviceToHost));
  return puts("done");
}

static int loopThatMayNotRun(int *h) {
  int *d = deviceInts();
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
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
  lap<Profiling>();
  return download(d);
}

static int aheadOfFixedInstance() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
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
  mark();
  return download(d);
}

static int keepAheadOfUnreadInclude() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  annotate("done");
  return download(d);
}

static int underOneCondition(int *h) {
  int *d = deviceInts();
#ifndef HOST_ONLY
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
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
  SAFE(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

static int keepOnlyCheckOfOtherBuild(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  SAFE(cudaDeviceSynchronize());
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
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  END;
  return h[0];
}

static int keepAheadOfHiddenBlock(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  BEGIN;
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  END;
  return p[0];
}

static int keepAheadOfHiddenJump(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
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
