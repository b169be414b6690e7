// RUN: %check_cuda_tidy %s --checks=cuda-fragmented-transfer
#include <cstdio>
#include <cstdlib>
#include <ctime>

// An alias reads the counter.
namespace merge_counter_alias {
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  int i = 5;
  const int &j = i;
  for (i = 0; i < 16; ++i)
    cudaMemcpy(&(d + j * 32)[0], h + i * 32, 128, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace merge_counter_alias

// The handler reads the counter.
namespace merge_counter_catch {
static __global__ void k(float *p) { p[threadIdx.x] += 1; }
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  int i = -1;
  k<<<1, 32>>>(d);
  try {
    for (i = 0; i < 16; ++i)
      if (cudaMemcpy(h + i * 32, d + i * 32, 128, cudaMemcpyDeviceToHost))
      // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
        throw 1;
  } catch (int) {
    return 10 + i;
  }
  printf("%g\n", h[0]);
  return 0;
}

} // namespace merge_counter_catch

// The code behind the label reads the counter.
namespace merge_counter_goto {
static __global__ void k(float *p) { p[threadIdx.x] += 1; }
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  int i = -1;
  k<<<1, 32>>>(d);
  for (i = 0; i < 32; ++i) {
    if (cudaMemcpy(h + i * 32, d + i * 32, 128, cudaMemcpyDeviceToHost) !=
    // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
        cudaSuccess)
      goto fail;
  }
  printf("%g\n", h[0]);
  return 0;
fail:
  return 10 + i;
}

} // namespace merge_counter_goto

// A variable of the body hides the bound.
namespace merge_hidden_bound {
static int run(int c, char **) {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  int n = 16, cols = 31 + c;
  for (int i = 0; i < n; ++i) {
    const int n = cols;
    cudaMemcpy(d + i * n, h + i * n, n * sizeof(float), cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: a name that it uses may mean something else there
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace merge_hidden_bound

// An enumerator of the body hides the bound.
namespace merge_hidden_bound_enum {
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  const int w = 32;
  int rows = 16;
  for (int i = 0; i < rows; ++i) {
    enum { rows = 3 };
    cudaMemcpy(d + i * w, h + i * w, w * sizeof(float), cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: a name that it uses may mean something else there
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace merge_hidden_bound_enum

// In another build the pieces are not adjacent.
namespace merge_other_stride {
#ifdef DP
typedef double real;
#else
typedef float real;
#endif
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  real h[512] = {1};
  real *q = (real *)d;
  for (int i = 0; i < 16; ++i)
    cudaMemcpy(q + i * 32, h + i * 32, 32 * sizeof(float),
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: another build may give the elements in this loop another size
               cudaMemcpyHostToDevice);
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace merge_other_stride

int main(int c, char **) {
  switch (c) {
  case 1:
    return merge_counter_alias::run();
  case 2:
    return merge_counter_catch::run();
  case 3:
    return merge_counter_goto::run();
  case 4:
    return merge_hidden_bound::run(c, nullptr);
  case 5:
    return merge_hidden_bound_enum::run();
  case 6:
    return merge_other_stride::run();
  }
}
