// RUN: %check_cuda_tidy %s
#include "common.h"
#include <functional>

static void touch(int *out) { *out += 1; }
static void timed(int *out) { *out = clock(); }
void unseen(int *out);
void choose(void (**chosen)(int *));

static void apply(void (*step)(int *), int *data) { step(data); }

static int pointerPerContext() {
  int *d = deviceInts(), other[N] = {};
  apply(timed, other);
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  apply(touch, other);
  return download(d) + other[0];
}

static int table(int n) {
  void (*const steps[])(int *) = {touch, work};
  int *d = deviceInts(), other[N] = {};
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  steps[n % 2](other);
  return download(d) + other[0];
}

static int keepTableWithClock(int n) {
  void (*const steps[])(int *) = {touch, timed};
  int *d = deviceInts(), other[N] = {};
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  steps[n % 2](other);
  return download(d) + other[0];
}

static void (*later)(int *) = touch;
static void redirect(int *) { later = timed; }

static int keepPointerThatACalleeSets() {
  int *d = deviceInts(), other[N] = {};
  apply(redirect, other);
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [clock-read]
  later(other);
  return download(d) + other[0];
}

static int keepPointerFromUnseenCode() {
  void (*step)(int *) = touch;
  choose(&step);
  int *d = deviceInts(), other[N] = {};
  cudaDeviceSynchronize();
  clock();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  step(other);
  return download(d) + other[0];
}

static int keepPointerToUnseenCode(int n) {
  void (*step)(int *) = n ? touch : unseen;
  int *d = deviceInts(), other[N] = {};
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  step(other);
  return download(d) + other[0];
}

static int keepLambdaAsPointer() {
  void (*step)(int *) = [](int *out) { *out = clock(); };
  int *d = deviceInts(), other[N] = {};
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  step(other);
  return download(d) + other[0];
}

static int keepFunctionObjectWithClock() {
  const std::function<long()> step = [] { return clock(); };
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [clock-read]
  const long end = step();
  return download(d) + end;
}

template <typename T> static int discardedBranches() {
  int *d = deviceInts();
  if constexpr (sizeof(T) == 1)
    puts("byte");
  else if constexpr (sizeof(T) == 2) {
    for (T i = 0; i < T(3); ++i)
      puts("word");
  }
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

template <typename T> static int branchThatNoInstantiationRuns() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if constexpr (sizeof(T) == 4) {
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  } else {
    puts("unusual");
  }
  return download(d);
}

static void clear(int *out, int count) {
  for (int i = 0; i < count; ++i)
    out[i] = 0;
}

static int longLoopInCallee() {
  static int other[1 << 20];
  int *d = deviceInts(), first;
  fill<<<1, N>>>(d);
  cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  clear(other, 1 << 20);
  return first + other[0];
}

static int keepShortLoopsInCallee() {
  int *d = deviceInts(), first, other[8];
  fill<<<1, N>>>(d);
  cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [control-flow]
  for (int i = 0; i < 8; ++i)
    clear(other, 8);
  return first + other[0];
}

static int pastEventTimer() {
  int *d = deviceInts(), other[N] = {};
  float milliseconds;
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  fill<<<1, N>>>(d);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  cudaEventElapsedTime(&milliseconds, start, stop);
  cudaEventDestroy(start);
  work(other);
  return milliseconds + other[0];
}

static int keepWorkBetweenEvents() {
  int *d = deviceInts(), other[N] = {};
  float milliseconds;
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  fill<<<1, N>>>(d);
  int first;
  cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [timed-event]
  cudaEventRecord(start);
  work(other);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&milliseconds, start, stop);
  return first + milliseconds + other[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return pointerPerContext();
  case 2: return table(n);
  case 3: return keepTableWithClock(n);
  case 4: return keepPointerThatACalleeSets();
  case 5: return keepPointerFromUnseenCode();
  case 6: return keepPointerToUnseenCode(n);
  case 7: return keepLambdaAsPointer();
  case 8: return keepFunctionObjectWithClock();
  case 9: return discardedBranches<char>() + discardedBranches<short>();
  case 10: return branchThatNoInstantiationRuns<int>();
  case 11: return longLoopInCallee();
  case 12: return keepShortLoopsInCallee();
  case 13: return pastEventTimer();
  case 14: return keepWorkBetweenEvents();
  }
}
