// RUN: %check_cuda_tidy %s
#include "common.h"
#include <stdexcept>

enum Result { Ok, Failed, CopyFailed };
static int steps;

static Result sameCode(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    return Failed;
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return Failed;
  return Ok;
}

static Result keepOtherCode(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    return Failed;
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return CopyFailed;
  return Ok;
}

static cudaError_t sameCleanup(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaError_t result = cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [declares-name]
  if (result != cudaSuccess) {
    fputs("the kernel failed\n", stderr);
    goto done;
  }
  fill<<<1, N>>>(d);
  result = cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (result != cudaSuccess) {
    fputs("the second kernel failed\n", stderr);
    goto done;
  }
  result = cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  if (result != cudaSuccess) {
    fputs("the copy failed\n", stderr);
    goto done;
  }
done:
  cudaFree(d);
  return result;
}

static int keepOtherExitStatus() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: common.h:{{[0-9:]+}} note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    exit(2);
  return download(d);
}

static void keepOtherException(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    throw std::runtime_error("kernel");
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    throw std::logic_error("copy");
}

static int keepFallback(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: common.h:{{[0-9:]+}} note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    work(h);
    printf("%d\n", h[0]);
    exit(1);
  }
  return download(d);
}

static int keepAheadOfOtherCheck() {
  int *d = deviceInts(), *e;
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (cudaMalloc(&e, BYTES) != cudaSuccess)
    exit(3);
  return download(d);
}

static int keepAheadOfOutput() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  remove("results");
  return download(d);
}

static int aheadOfStateThatDies() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  ++steps;
  return download(d);
}

static Result keepAheadOfStateThatLives(int *h) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:3: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
    return Failed;
  ++steps;
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return Failed;
  return Ok;
}

static void keepInFallback() {
  int *d;
  if (cudaMalloc(&d, BYTES) != cudaSuccess) {
    int *m = managedInts();
    fill<<<1, N>>>(m);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [memory-in-use]
    printf("%d\n", m[0]);
    exit(0);
  }
}

static int keepRetry(int *h) {
  int *d = deviceInts();
  if (cudaMemcpy(d, h, BYTES, cudaMemcpyDefault) != cudaSuccess)
    cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [bytes-may-differ]
  fill<<<1, N>>>(d);
  return download(d);
}

static int keepAheadOfCopyThatMayFail(int *h) {
  int *d = deviceInts(), *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return p[0];
  return h[0];
}

static void keepAheadOfEmptyCopy(int *h, int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:3: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: this copy may be empty, and then waits for nothing
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  CHECK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  puts("done");
}

static void sizeIsTested(int *h, int n) {
  if (n <= 0)
    return;
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  CHECK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  puts("done");
}

static void sizeGivesGrid(int *h, int n) {
  int *d = deviceInts();
  const dim3 block(N), grid((n + block.x - 1) / block.x);
  fill<<<grid, block>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  CHECK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  puts("done");
}

static void sizeGivesRoundedGrid(int *h, int n) {
  int *d = deviceInts();
  fill<<<(int)ceil(n / 64.0), N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  CHECK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  puts("done");
}

static void keepIfGridIsNeverEmpty(int *h, int n) {
  int *d = deviceInts();
  fill<<<n / N + 1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:3: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: this copy may be empty, and then waits for nothing
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  CHECK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  puts("done");
}

static void keepIfSizeChanges(int *h, int n) {
  int *d = deviceInts();
  fill<<<(n + N - 1) / N, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+5]]:3: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: this copy may be empty, and then waits for nothing
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  n /= 2;
  CHECK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  puts("done");
}

static void progressLine(int n) {
  int *d = deviceInts();
  for (int step = 0; step < n; ++step) {
    fill<<<1, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    if (step % 100 == 0)
      printf("step %d\n", step);
  }
  puts("done");
}

static void keepLineInEachStep(int n) {
  int *d = deviceInts();
  for (int step = 0; step < n; ++step) {
    fill<<<1, N>>>(d);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+3]]:5: note: there is no fix: this would take effect ahead of the check that guards it
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [guarded-effect]
    printf("step %d\n", step);
  }
}

static int statusVariableGoesToo() {
  int *d = deviceInts();
  cudaError_t result;
  fill<<<1, N>>>(d);
  result = cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (result != cudaSuccess)
    exit(1);
  return download(d);
}

static int parameterStaysUsed(cudaStream_t stream) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static void waitOnce() { CHECK(cudaDeviceSynchronize()); }

static int wrapperStaysUsed() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  waitOnce();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

int main(int argc, char **) {
  int h[N] = {};
  switch (argc) {
  case 1: return sameCode(h);
  case 2: return keepOtherCode(h);
  case 3: return sameCleanup(h);
  case 4: return keepOtherExitStatus();
  case 5: keepOtherException(h); break;
  case 6: return keepFallback(h);
  case 7: return keepAheadOfOtherCheck();
  case 8: return keepAheadOfOutput();
  case 9: return aheadOfStateThatDies();
  case 10: return keepAheadOfStateThatLives(h) + steps;
  case 11: keepInFallback(); break;
  case 12: return keepRetry(h);
  case 13: return keepAheadOfCopyThatMayFail(h);
  case 14: keepAheadOfEmptyCopy(h, rand()); break;
  case 15: sizeIsTested(h, rand()); break;
  case 16: sizeGivesGrid(h, rand()); break;
  case 17: sizeGivesRoundedGrid(h, rand()); break;
  case 18: keepIfGridIsNeverEmpty(h, rand()); break;
  case 19: keepIfSizeChanges(h, rand()); break;
  case 20: progressLine(rand()); break;
  case 21: keepLineInEachStep(rand()); break;
  case 22: return statusVariableGoesToo();
  case 23: return parameterStaysUsed(0);
  case 24: return wrapperStaysUsed();
  }
}
