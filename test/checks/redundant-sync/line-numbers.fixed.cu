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
  exitWith(FETCH, __LINE__);
  return h[0];
}

static int keepLineAsStatusOfOtherBuild() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  LINE_IS_STATUS(cudaStreamSynchronize(0));
  LINE_IS_STATUS(FETCH);
  return h[0];
}

static int lineInReportOfOtherBuild() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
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
