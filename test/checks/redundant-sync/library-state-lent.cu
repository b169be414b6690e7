// RUN: %check_cuda_tidy %s
#include "common.h"
#include <cublas_v2.h>
#include <iostream>

struct Stamping : std::streambuf {
  int overflow(int c) override { return printf("%ld %c", clock(), c); }
};

static int printedByC(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  puts("done");
  return download(d);
}

static int keepPrintedThroughOwnBuffer(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  std::cout << "done";
  return download(d);
}

static char setting[BYTES] = "LEVEL=1";

static int keepChangedEnvironment(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(setting + 6, d, 1, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  int other[N] = {atoi(getenv("LEVEL"))};
  work(other);
  return other[0];
}

static int waitForScalarOnDevice(cublasHandle_t handle) {
  float *x, alpha = 2;
  cudaMalloc(&x, BYTES);
  cublasSscal(handle, N, &alpha, x, 1);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  alpha = 3;
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  return alpha;
}

int main(int n, char **) {
  std::cout.rdbuf(new Stamping);
  putenv(setting);
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cudaDeviceSynchronize();
  switch (n) {
  case 1: return printedByC(n);
  case 2: return keepPrintedThroughOwnBuffer(n);
  case 3: return keepChangedEnvironment(n);
  case 4: return waitForScalarOnDevice(handle);
  }
}
