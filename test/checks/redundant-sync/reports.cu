// RUN: %check_cuda_tidy %s
// A report may say anything, but a result is no report, and nor is a file.
#include "common.h"

#define FETCH cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost)

FILE *sharedLog, *otherLog;
static FILE *ownLog;
static void openLog() { ownLog = fopen("log", "w"); }
static FILE *currentLog() { return ownLog; }
static void say(FILE *to) { fputs("lost", to); }

static double mean(const int *values) { return (values[0] + values[1]) / 2.0; }
static void verify(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%d", line);
    exit(1);
  }
}
static void require(cudaError_t status, int line, double shown) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%d: %f", line, shown);
    exit(1);
  }
}

static int printsStep() {
  int *d = deviceInts(), h[N], step = rand();
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { printf("step %d", step); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int keepPrintedElement() {
  int *d = deviceInts(), h[N], w[N] = {};
  work(w);
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { printf("%d", w[3]); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int printsSameElement() {
  int *d = deviceInts(), h[N], w[N] = {};
  work(w);
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { printf("%d", w[3]); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (FETCH) { printf("%d", w[3]); exit(1); }
  return h[0];
}

static int keepPrintedDownload() {
  int *d = deviceInts(), h[N], best = 2 * download(d);
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { printf("%d", best); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int keepPrintedMean() {
  int *d = deviceInts(), h[N];
  CHECK(FETCH);
  const double middle = mean(h);
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { printf("%f", middle); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int keepPrintedText() {
  int *d = deviceInts(), h[N];
  char text[16];
  const int best = download(d);
  snprintf(text, sizeof text, "%d", best);
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { puts(text); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int keepResultGivenToChecker() {
  int *d = deviceInts(), h[N];
  const int best = download(d);
  fill<<<1, N>>>(d);
  require(cudaStreamSynchronize(0), __LINE__, best);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:11: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  require(FETCH, __LINE__, 0);
  return h[0];
}

static int resultGivenToCallAlone() {
  int *d = deviceInts(), h[N];
  const int count = download(d);
  fill<<<1, N>>>(d);
  verify(cudaStreamSynchronize(0), __LINE__);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  verify(cudaMemset(d + count, 0, sizeof(int)), __LINE__);
  verify(FETCH, __LINE__);
  return h[0];
}

static int keepWriteToSharedGlobal() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { say(sharedLog); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int keepWriteToOtherGlobal() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { say(sharedLog); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { say(otherLog); exit(1); }
  return h[0];
}

static int writesToSameGlobal() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { say(sharedLog); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (FETCH) { say(sharedLog); exit(1); }
  return h[0];
}

static int writesToSameFile() {
  int *d = deviceInts(), h[N];
  openLog();
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { say(ownLog); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (FETCH) { fputs("lost", ownLog); exit(1); }
  return h[0];
}

static int keepWriteToFileOpenedElsewhere() {
  int *d = deviceInts(), h[N];
  openLog();
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { say(ownLog); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int keepWriteToReturnedFile() {
  int *d = deviceInts(), h[N];
  openLog();
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { fputs("lost", currentLog()); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

static int passesStandardStream() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { say(stderr); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (FETCH) { puts("lost"); exit(1); }
  return h[0];
}

int main(int n, char **) {
  switch (n) {
  case 0: return printsStep();
  case 1: return keepPrintedElement();
  case 2: return printsSameElement();
  case 3: return keepPrintedDownload();
  case 4: return keepPrintedMean();
  case 5: return keepPrintedText();
  case 6: return keepResultGivenToChecker();
  case 7: return resultGivenToCallAlone();
  case 8: return keepWriteToSharedGlobal();
  case 9: return keepWriteToOtherGlobal();
  case 10: return writesToSameGlobal();
  case 11: return writesToSameFile();
  case 12: return keepWriteToFileOpenedElsewhere();
  case 13: return keepWriteToReturnedFile();
  case 14: return passesStandardStream();
  }
}
