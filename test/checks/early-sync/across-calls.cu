// RUN: %check_cuda_tidy %s
#include "common.h"

void unseen();

static void waitForAll() { CHECK(cudaDeviceSynchronize()); }

static int wrapper(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  waitForAll();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other);
  return p[0] + other[0];
}

static void launch(int *p) {
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
}

static int outToCallers(int n) {
  int *p = pinnedInts(), other[N];
  launch(p);
  work(other);
  return p[0] + other[0];
}

static int compare(int *result) {
  int other[N];
  work(other);
  return result[0] == other[0];
}

static int intoCallee(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  return compare(h);
}

void keepForUnseenCallers(int *d) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:1: note: there is no fix: the function returns here, to callers that the analysis cannot see ('keepForUnseenCallers' may have unseen callers)
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-callers]
}

static int keepUnseenCallee(int n) {
  int *d = deviceInts();
  keepForUnseenCallers(d);
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  unseen();
  return download(d);
}

template <typename T> static T agreeing(int *d) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

template <bool IsTimed> static long keepDisagreeing(int *d) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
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
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
    work(other);
    return p[0];
  };
  return run();
}

static void recurse(int *d, int depth) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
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
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-meaning-there]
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
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unknown-callers]
  sum = namedInType(h);
  return sum;
}

static int unnamed(int *result, int *) {
  int other[N];
  work(other);
  return result[0] + other[0];
}

static int unnamedParameter(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  return unnamed(h, d);
}

static int keepLambdaWithPointer(int n) {
  int *p = pinnedInts(), other[N];
  auto run = [](int *q) {
    fill<<<1, N>>>(q);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [unseen-callers]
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
  // CHECK-REFUSED: :[[@LINE-1]]:3: [control-flow]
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
