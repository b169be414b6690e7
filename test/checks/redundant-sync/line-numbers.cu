// RUN: %check_cuda_tidy %s
// A line number that becomes a status or a code tells two checks apart.
#include "common.h"

#define FETCH cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost)

struct Failure {
  Failure(int code, int line) : code(code) { fprintf(stderr, "%d", line); }
  int code;
};
static void throwLine(cudaError_t status, int line) { if (status) throw line; }
static void throwAsCode(cudaError_t status, int line) { if (status) throw Failure(line, line); }
static void throwStatus(cudaError_t status, int line) { if (status) throw Failure(status, line); }
static void exitWith(cudaError_t status, int line) { if (status) exit(line); }

#ifdef STRICT
static void exitWithLine(cudaError_t status, int line) { if (status) exit(line); }
static void printLine(cudaError_t status, int line) { if (status) { printf("%d", line); exit(1); } }
#define LINE_IS_STATUS(call) exitWithLine(call, __LINE__)
#define LINE_IS_PRINTED(call) printLine(call, __LINE__)
#else
#define LINE_IS_STATUS(call) (call)
#define LINE_IS_PRINTED(call) (call)
#endif

static int keepThrownLine() {
  int *d = deviceInts(), h[N];
  try {
    fill<<<1, N>>>(d);
    throwLine(cudaStreamSynchronize(0), __LINE__);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+3]]:15: note: there is no fix: a fault would be handled differently here
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [other-handler]
    throwLine(FETCH, __LINE__);
  } catch (int line) {
    return line;
  }
  return h[0];
}

static int keepLineInException() {
  int *d = deviceInts(), h[N];
  try {
    fill<<<1, N>>>(d);
    throwAsCode(cudaStreamSynchronize(0), __LINE__);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+3]]:17: note: there is no fix: a fault would be handled differently here
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [other-handler]
    throwAsCode(FETCH, __LINE__);
  } catch (const Failure &failure) {
    return failure.code;
  }
  return h[0];
}

static int statusInException() {
  int *d = deviceInts(), h[N];
  try {
    fill<<<1, N>>>(d);
    throwStatus(cudaStreamSynchronize(0), __LINE__);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    throwStatus(FETCH, __LINE__);
  } catch (const Failure &failure) {
    return failure.code;
  }
  return h[0];
}

static int keepLineAsExitStatus() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  exitWith(cudaStreamSynchronize(0), __LINE__);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:12: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  exitWith(FETCH, __LINE__);
  return h[0];
}

static int keepLineAsStatusOfOtherBuild() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  LINE_IS_STATUS(cudaStreamSynchronize(0));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix: this part of its statement does not always run ('LINE_IS_STATUS' depends on '#ifdef STRICT')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [conditional-call]
  LINE_IS_STATUS(FETCH);
  return h[0];
}

static int lineInReportOfOtherBuild() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  LINE_IS_PRINTED(cudaStreamSynchronize(0));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  LINE_IS_PRINTED(FETCH);
  return h[0];
}

int main(int n, char **) {
  switch (n) {
  case 0: return keepThrownLine();
  case 1: return keepLineInException();
  case 2: return statusInException();
  case 3: return keepLineAsExitStatus();
  case 4: return keepLineAsStatusOfOtherBuild();
  }
}
