// RUN: %check_cuda_tidy %s
#include "common.h"
#include <atomic>
#include <mutex>

extern "C" int MPI_Barrier(int);

static std::atomic<bool> ready;
static std::mutex lock;
static __managed__ int counter;

static __global__ void spin(volatile int *flag) {
  while (!*flag) {
  }
}

static int nobodyWatches(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  return download(d);
}

static int keepAtomic(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-thread]
  ready = true;
  return download(d);
}

static int keepUnlock(int n) {
  int *d = deviceInts();
  {
    std::lock_guard<std::mutex> guard(lock);
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [other-thread]
  }
  return download(d);
}

static int onTheMasterThread() {
  int *d = deviceInts(), first = 0;
#pragma omp master
  {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    first = download(d);
  }
  return first;
}

static int keepOpenMP(int n) {
  int *d = deviceInts();
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [parallel-call]
  }
  return download(d);
}

static int keepMpi(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  MPI_Barrier(0);
  return download(d);
}

static int keepCapture(int n) {
  int *d = deviceInts();
  cudaStream_t s;
  cudaStreamCreate(&s);
  fill<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  fill<<<1, N, 0, s>>>(d);
  cudaGraph_t graph;
  cudaStreamEndCapture(s, &graph);
  return download(d);
}

static int keepGraphics(int n) {
  int *d = deviceInts();
  cudaGraphicsResource_t resource = nullptr;
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  cudaGraphicsUnmapResources(1, &resource);
  return download(d);
}

static int keepAheadOfSpinningKernel(int n) {
  int *d = deviceInts();
  volatile int *flag = pinnedInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-thread]
  spin<<<1, 1>>>(flag);
  *flag = 1;
  return download(d);
}

static int keepManagedVariable(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [managed-memory]
  counter = 1;
  return download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return nobodyWatches(n);
  case 2: return keepAtomic(n);
  case 3: return keepUnlock(n);
  case 4: return keepOpenMP(n);
  case 5: return keepMpi(n);
  case 6: return keepCapture(n);
  case 7: return keepGraphics(n);
  case 8: return keepAheadOfSpinningKernel(n);
  case 9: return keepManagedVariable(n);
  case 10: return onTheMasterThread();
  }
}
