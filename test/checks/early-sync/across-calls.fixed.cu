#include "common.h"

void unseen();

static void waitForAll() { CHECK(cudaDeviceSynchronize()); }

static int wrapper(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  work(other);
  waitForAll();
  return p[0] + other[0];
}

static void launch(int *p) {
  fill<<<1, N>>>(p);
}

static int outToCallers(int n) {
  int *p = pinnedInts(), other[N];
  launch(p);
  work(other);
  cudaDeviceSynchronize();
  return p[0] + other[0];
}

static int compare(int *result, int *d) {
  int other[N];
  work(other);
  cudaMemcpy(result, d, BYTES, cudaMemcpyDeviceToHost);
  return result[0] == other[0];
}

static int intoCallee(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  return compare(h, d);
}

void keepForUnseenCallers(int *d) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
}

static int keepUnseenCallee(int n) {
  int *d = deviceInts();
  keepForUnseenCallers(d);
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  unseen();
  return download(d);
}

template <typename T> static T agreeing(int *d) {
  fill<<<1, N>>>(d);
  return download(d);
}

template <bool IsTimed> static long keepDisagreeing(int *d) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  long time = 0;
  if constexpr (IsTimed)
    time = clock();
  return time + download(d);
}

static int templates(int n) {
  int *d = deviceInts();
  return agreeing<int>(d) + agreeing<long>(d) + keepDisagreeing<true>(d) +
         keepDisagreeing<false>(d);
}

static int lambda(int n) {
  int *p = pinnedInts(), other[N];
  auto run = [&] {
    fill<<<1, N>>>(p);
    work(other);
    cudaDeviceSynchronize();
    return p[0];
  };
  return run();
}

static void recurse(int *d, int depth) {
  fill<<<1, N>>>(d);
  if (depth > 0)
    recurse(d, depth - 1);
}

static int recursion(int n) {
  int *d = deviceInts();
  recurse(d, n);
  return download(d);
}

static int hidesSize(int *result) {
  static const size_t BYTES = 4;
  int other[N];
  work(other);
  return result[0] + other[BYTES];
}

static int keepNameHiddenInCallee(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return hidesSize(h);
}

static int namedInType(int *result) {
  int other[N];
  work(other);
  return result[0] + other[0];
}

static int keepParametersOfCallInType(int n) {
  int *d = deviceInts(), h[N];
  decltype(namedInType(h)) sum = 0;
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  sum = namedInType(h);
  return sum;
}

static int unnamed(int *result, int *, int *d) {
  int other[N];
  work(other);
  cudaMemcpy(result, d, BYTES, cudaMemcpyDeviceToHost);
  return result[0] + other[0];
}

static int unnamedParameter(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  return unnamed(h, d, d);
}

static int keepLambdaWithPointer(int n) {
  int *p = pinnedInts(), other[N];
  auto run = [](int *q) {
    fill<<<1, N>>>(q);
    cudaDeviceSynchronize();
  };
  run(p);
  work(other);
  void (*pointer)(int *) = run;
  pointer(p);
  return p[0] + other[0];
}

static void innerStep(int *host) { *host += 1; }
static void outerStep(int *host, int *other) {
  *other += 1;
  innerStep(host);
}

struct Fetcher {
  int *device, *host;
  void fetch(int *other) {
    cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
    outerStep(host, other);
  }
};

static int keepMemberAheadOfNestedWork(int n) {
  int result[N], other[N];
  Fetcher fetcher{deviceInts(), result};
  fill<<<1, N>>>(fetcher.device);
  fetcher.fetch(other);
  return result[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return wrapper(n);
  case 2: return outToCallers(n);
  case 3: return intoCallee(n);
  case 4: return keepUnseenCallee(n);
  case 5: return templates(n);
  case 6: return lambda(n);
  case 7: return recursion(n);
  case 8: return keepNameHiddenInCallee(n);
  case 9: return keepParametersOfCallInType(n);
  case 10: return unnamedParameter(n);
  case 11: return keepLambdaWithPointer(n);
  case 12: return keepMemberAheadOfNestedWork(n);
  }
}
