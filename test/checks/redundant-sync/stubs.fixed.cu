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
  emptyInAllBuilds();
  return download(d);
}

static int keepAheadOfPrototype(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  declared();
  return download(d);
}

static int keepAheadOfMacro(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  (void)hidden(1);
  return download(d);
}

static int keepAheadOfLibrary(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  fromLibrary();
  return download(d);
}

static int keepAheadOfLibraryMacro(int *d) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  FROM_LIBRARY();
  return download(d);
}

static int keepInLambda(int *d) {
  auto advance = [](int *p) {
    fill<<<1, N>>>(p);
    CHECK(cudaDeviceSynchronize());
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
