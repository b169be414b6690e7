// RUN: %check_cuda_tidy %s
#include "common.h"
#include <cassert>
#include <cstdarg>
#include <stdexcept>

#define BRACED(call) { if ((call) != cudaSuccess) abort(); }
#define OVER_TEMPLATE(call) verify((call), #call, __LINE__)

template <typename T> void verify(T result, const char *text, int line) {
  if (result) {
    fprintf(stderr, "%d: %s\n", line, text);
    exit(1);
  }
}

static void raise(cudaError_t result) {
  if (result != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(result));
}

static int braceMacro(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  BRACED(cudaDeviceSynchronize())
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other);
  return p[0] + other[0];
}

static int macroOverTemplate(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  OVER_TEMPLATE(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other);
  return p[0] + other[0];
}

static int throwingFunction(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  raise(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other);
  return p[0] + other[0];
}

static int statusVariable(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  cudaError_t result = cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  if (result != cudaSuccess)
    return 1;
  work(other);
  return p[0] + other[0];
}

static int keepStatusThatIsPrinted(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaError_t result = cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unclear-status]
  printf("%s\n", cudaGetErrorString(result));
  return download(d);
}

static int keepAssertion(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix: this part of its statement does not always run
  // CHECK-REFUSED: :[[@LINE-3]]:3: [conditional-call]
  return download(d);
}

static int keepCheckThatGuardsEarlierResults(int n) {
  int *d = deviceInts(), early[N], late[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(early, d, BYTES, cudaMemcpyDeviceToHost);
  fill<<<1, N>>>(d);
  cudaMemcpy(late, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  // CHECK-MESSAGES: common.h:{{[0-9:]+}} note: there is no fix: results would be used here with a fault unreported
  // CHECK-REFUSED: :[[@LINE-3]]:3: [fault-at-use]
  CHECK(cudaGetLastError());
  work(early);
  return early[0] + late[0];
}

static int keepCheckAheadOfElapsedTime(int n) {
  int *d = deviceInts(), host[N];
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  fill<<<1, N>>>(d);
  cudaEventRecord(stop);
  CHECK(cudaEventSynchronize(stop));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+5]]:3: note: there is no fix: a time would be taken here with a fault unreported
  // CHECK-MESSAGES: :[[@LINE-5]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [fault-at-timer]
  cudaMemcpy(host, d, BYTES, cudaMemcpyDeviceToHost);
  float elapsed;
  cudaEventElapsedTime(&elapsed, start, stop);
  return download(d) + elapsed;
}

static int keepOnlyCheckOfItsDevice(int n) {
  int *d = deviceInts(), host[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(host, d, BYTES, cudaMemcpyDeviceToHost);
  cudaSetDevice(1);
  fill<<<1, N>>>(deviceInts());
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-change]
  cudaSetDevice(0);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+96]]:11: note: there is no fix: the program would end here with a fault unreported
  // CHECK-REFUSED: :[[@LINE-3]]:3: [fault-at-exit]
  cudaMemcpy(host, d, BYTES, cudaMemcpyDeviceToHost);
  return 0;
}

static void fail(const char *format, ...) {
  char text[128];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  throw std::runtime_error(text);
}

static void raiseFormatted(cudaError_t result) {
  if (result != cudaSuccess)
    fail("%d: %s", result, cudaGetErrorString(result));
}

void throwsToUnseenCallers(int *d, int n) {
  raiseFormatted(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: callers or unseen code may have left work on a stream that this does not follow ('throwsToUnseenCallers' may have unseen callers)
  // CHECK-MESSAGES: :[[@LINE-145]]:1: note: the callers of this function may have left work
  fill<<<1, N>>>(d);
  raiseFormatted(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(d);
    raiseFormatted(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  }
  fill<<<1, N>>>(d);
  raiseFormatted(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-callers]
}

static void raiseStatus(cudaError_t result) {
  if (result != cudaSuccess)
    throw result;
}

void keepAheadOfAnotherCallThatThrows(int *p, int **more) {
  raiseStatus(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: there is no fix: callers or unseen code may have left work on a stream that this does not follow ('keepAheadOfAnotherCallThatThrows' may have unseen callers)
  // CHECK-MESSAGES: :[[@LINE-168]]:1: note: the callers of this function may have left work
  int *allocated;
  fill<<<1, N>>>(p);
  raiseStatus(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: an exception may leave from here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [exception]
  raiseStatus(cudaMalloc(&allocated, BYTES));
  fill<<<1, N>>>(allocated);
  raiseStatus(cudaDeviceSynchronize());
  *more = allocated;
}

static void report(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}

static int variadicLog(int n) {
  int *d = deviceInts();
  report("%d", n);
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  puts("launched");
  return download(d);
}

static int keepVariadicLogOfTheResult(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  report("%s", reinterpret_cast<char *>(p));
  return download(deviceInts());
}

int main(int n, char **) {
  switch (n) {
  case 1: return braceMacro(n);
  case 2: return macroOverTemplate(n);
  case 3: return throwingFunction(n);
  case 4: return statusVariable(n);
  case 5: return keepStatusThatIsPrinted(n);
  case 6: return keepAssertion(n);
  case 7: return keepCheckThatGuardsEarlierResults(n);
  case 8: return keepCheckAheadOfElapsedTime(n);
  case 9: return keepOnlyCheckOfItsDevice(n);
  case 10: return variadicLog(n);
  case 11: return keepVariadicLogOfTheResult(n);
  }
}
