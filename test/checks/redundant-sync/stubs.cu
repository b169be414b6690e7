// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include "common.h"

#ifdef PROFILE
void declared();
void hidden(int level);
#else
inline void declared() {}
#define hidden(level) (level)
#endif

#ifdef PROFILE
#include <no_such_profiler.h>
#endif
#ifndef PROFILE
inline void fromLibrary() {}
#define FROM_LIBRARY() ((void)0)
#endif

inline void emptyInAllBuilds() {}

static int pastEmptyFunction(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  emptyInAllBuilds();
  return download(d);
}

static int keepAheadOfPrototype(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: code that the analysis cannot see runs here ('declared' depends on '#ifdef PROFILE')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
  declared();
  return download(d);
}

static int keepAheadOfMacro(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: code that the analysis cannot see runs here (in a build that changes 'hidden')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
  (void)hidden(1);
  return download(d);
}

static int keepAheadOfLibrary(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: code that the analysis cannot see runs here ('fromLibrary' depends on '#ifndef PROFILE')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
  fromLibrary();
  return download(d);
}

static int keepAheadOfLibraryMacro(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: code that the analysis cannot see runs here (in a build that changes 'FROM_LIBRARY')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
  FROM_LIBRARY();
  return download(d);
}

static int keepInLambda(int *d) {
  auto advance = [](int *p) {
    fill<<<1, N>>>(p);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: note: there is no fix: the function returns here, to callers that the analysis cannot see ('operator()' may have unseen callers)
    // CHECK-REFUSED: :[[@LINE-3]]:5: [unseen-callers]
  };
  advance(d);
  const int first = download(d);
#ifdef SELF_TEST
  int *pinned = pinnedInts();
  advance(pinned);
  printf("%d\n", pinned[0]);
#endif
  return first;
}

int main() {
  int *d = deviceInts();
  int sum = pastEmptyFunction(d);
  sum += keepAheadOfPrototype(d);
  sum += keepAheadOfMacro(d);
  sum += keepAheadOfLibrary(d);
  sum += keepAheadOfLibraryMacro(d);
  return sum + keepInLambda(d);
}
