#include "common.h"
#include <cassert>

static void quit(bool isHarmless) {
  if (isHarmless)
    exit(0);
  exit(1);
}

static void dump(const int *state) {
  fwrite(state, sizeof(int), 1, stdout);
  exit(1);
}

static int sameAbort(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    abort();
  return h[0];
}

static int keepOtherArgument(int n) {
  int *d = deviceInts(), h[N] = {};
  const bool isOptional = n < 2, isSpare = n > 2;
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
    quit(isOptional);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    quit(isSpare);
  return h[0];
}

static int keepOppositeCondition(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
    if (n)
      return 2;
    return 0;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    if (!n)
      return 2;
    return 0;
  }
  return h[0];
}

static int keepFlush(int n) {
  int *d = deviceInts(), h[N] = {};
  puts("so far");
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
    fflush(stdout);
    abort();
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    abort();
  return h[0];
}

static int keepOtherDump(int n) {
  int *d = deviceInts(), h[N] = {};
  const int before[] = {1}, after[] = {2};
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
    dump(before);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    dump(after);
  return h[0];
}

// A fault would end the program by a signal, and not with status 1.
static int keepAheadOfAbort(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  if (n < 2)
    abort();
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

static int keepAheadOfAssertion(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  assert(n > 1);
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return sameAbort(rand());
  case 2: return keepOtherArgument(rand());
  case 3: return keepOppositeCondition(rand());
  case 4: return keepFlush(rand());
  case 5: return keepOtherDump(rand());
  case 6: return keepAheadOfAbort(rand());
  case 7: return keepAheadOfAssertion(rand());
  }
}
