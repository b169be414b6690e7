// RUN: %check_cuda_tidy %s
#include "common.h"
#include <cublas_v2.h>

#define REQUIRE(condition) if (!(condition)) goto failed

static int jumpWithinNewScope(int n) {
  int *d = deviceInts();
  for (int step = 0; step < 100; ++step) {
    int *t = nullptr;
    cudaMalloc(&t, BYTES);
    add<<<1, N>>>(d, t);
    cudaFree(t);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this free waits for the device in every iteration; allocate the buffer once, outside the loop [cuda-implicit-sync]
  }
  if (n > 9)
    goto done;
  n = download(d);
done:
  switch (n) {
  case 1: puts("one");
  }
  return n;
}

static int keepGotoToNestedLabel(int n) {
  int *d = deviceInts();
  if (n > 9)
    goto failed;
  for (int step = 0; step < 100; ++step) {
    int *t = nullptr;
    cudaMalloc(&t, BYTES);
    add<<<1, N>>>(d, t);
    cudaFree(t);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [jump-past-declaration]
  }
  if (download(d) < 0)
  failed:
    return -1;
  return 0;
}

static int keepGotoInMacro(int n) {
  int *d = deviceInts();
  REQUIRE(n < 9);
  for (int step = 0; step < 100; ++step) {
    int *t = nullptr;
    cudaMalloc(&t, BYTES);
    add<<<1, N>>>(d, t);
    cudaFree(t);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [jump-past-declaration]
  }
  if (download(d) < 0) {
  failed:
    return -1;
  }
  return 0;
}

static int keepGotoInOtherBuild(int n) {
  int *d = deviceInts();
#ifdef STRICT
  goto failed;
#endif
  n = download(d);
  for (int step = 0; step < 100; ++step) {
    int *t = nullptr;
    cudaMalloc(&t, BYTES);
    add<<<1, N>>>(d, t);
    cudaFree(t);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [conditional-call]
  }
  n += download(d);
#ifdef STRICT
failed:
#endif
  return n;
}

static int keepNestedCaseLabel(int n) {
  int *d = deviceInts();
  switch (n) {
  case 1:
    puts("one");
    for (int step = 0; step < 100; ++step) {
      int *t = nullptr;
      cudaMalloc(&t, BYTES);
      add<<<1, N>>>(d, t);
      cudaFree(t);
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
      // CHECK-REFUSED: :[[@LINE-2]]:7: [jump-past-declaration]
    }
    if (download(d) < 0) {
    default:
      puts("other");
    }
  }
  return 0;
}

static int libraryWhileAllocated(cublasHandle_t blas) {
  int *d = deviceInts();
  const float factor = 2;
  for (int step = 0; step < 100; ++step) {
    int *t = nullptr;
    cudaMalloc(&t, BYTES);
    add<<<1, N>>>(d, t);
    cublasSscal(blas, N, &factor, (float *)d, 1);
    cudaFree(t);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this free waits for the device in every iteration; allocate the buffer once, outside the loop [cuda-implicit-sync]
  }
  return download(d);
}

static int keepLibraryAhead(cublasHandle_t blas) {
  int *d = deviceInts();
  const float factor = 2;
  for (int step = 0; step < 100; ++step) {
    cublasSscal(blas, N, &factor, (float *)d, 1);
    int *t = nullptr;
    cudaMalloc(&t, BYTES);
    add<<<1, N>>>(d, t);
    cudaFree(t);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [memory-needed]
  }
  return download(d);
}

static int keepLibraryBehind(cublasHandle_t blas) {
  int *d = deviceInts();
  const float factor = 2;
  for (int step = 0; step < 100; ++step) {
    int *t = nullptr;
    cudaMalloc(&t, BYTES);
    add<<<1, N>>>(d, t);
    cudaFree(t);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [memory-needed]
    cublasSscal(blas, N, &factor, (float *)d, 1);
  }
  return download(d);
}

int main(int n, char **) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  switch (n) {
  case 1: return jumpWithinNewScope(n);
  case 2: return keepGotoToNestedLabel(n);
  case 3: return keepGotoInMacro(n);
  case 4: return keepGotoInOtherBuild(n);
  case 5: return keepNestedCaseLabel(n);
  case 6: return libraryWhileAllocated(blas);
  case 7: return keepLibraryAhead(blas);
  case 8: return keepLibraryBehind(blas);
  }
}
