#include "common.h"
#include <cublas_v2.h>
#include <iostream>

struct Stamping : std::streambuf {
  int overflow(int c) override { return printf("%ld %c", clock(), c); }
};

static int printedByC(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  puts("done");
  return download(d);
}

static int keepPrintedThroughOwnBuffer(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  std::cout << "done";
  return download(d);
}

static char setting[BYTES] = "LEVEL=1";

static int keepChangedEnvironment(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaMemcpy(setting + 6, d, 1, cudaMemcpyDeviceToHost);
  int other[N] = {atoi(getenv("LEVEL"))};
  work(other);
  return other[0];
}

static int waitForScalarOnDevice(cublasHandle_t handle) {
  float *x, alpha = 2;
  cudaMalloc(&x, BYTES);
  cublasSscal(handle, N, &alpha, x, 1);
  cudaDeviceSynchronize();
  alpha = 3;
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
