// RUN: %check_cuda_tidy %s
#include "common.h"

static __global__ void shout() { printf("hello\n"); }

static int nothingPending(int n) {
  int *d = deviceInts();
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  return download(d);
}

static int keepIdleFence(int n) {
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [fence]
  return clock();
}

static int coveredByDownload(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static int keepOnlyCheckedCall(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:3: note: there is no fix: results would be used here with a fault unreported
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [fault-at-use]
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return h[0];
}

static int betweenLaunches(int n) {
  int *d = deviceInts();
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  fill<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  fill<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  return download(d);
}

static int keepEdgeBetweenStreams(int n) {
  int *d = deviceInts();
  cudaStream_t s, t;
  cudaStreamCreate(&s);
  cudaStreamCreate(&t);
  fill<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  fill<<<1, N, 0, t>>>(d);
  return download(d);
}

static int eventSync(int n) {
  int *d = deviceInts();
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<1, N>>>(d);
  cudaEventRecord(done);
  cudaEventSynchronize(done);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static int keepTimedEvent(int n) {
  int *d = deviceInts();
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  fill<<<1, N>>>(d);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [event-pending]
  float time;
  cudaEventElapsedTime(&time, start, stop);
  return download(d);
}

static int keepBeforeOutput(int n) {
  shout<<<1, 1>>>();
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("world");
  return download(deviceInts());
}

static int keepBeforeOtherDevice(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-change]
  cudaSetDevice(1);
  return download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return nothingPending(n);
  case 2: return keepIdleFence(n);
  case 3: return coveredByDownload(n);
  case 4: return keepOnlyCheckedCall(n);
  case 5: return betweenLaunches(n);
  case 6: return keepEdgeBetweenStreams(n);
  case 7: return eventSync(n);
  case 8: return keepTimedEvent(n);
  case 9: return keepBeforeOutput(n);
  case 10: return keepBeforeOtherDevice(n);
  }
}
