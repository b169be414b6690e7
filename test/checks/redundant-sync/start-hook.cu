// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include <cstdio>
#include <cstdlib>

// A kernel is running when main begins.
__global__ void k(float *p) { p[threadIdx.x] += 1; }
static float *m;
static void show() {
  cudaDeviceSynchronize();
  printf("%g\n", *m);
}
__attribute__((constructor)) static void init() {
  cudaMallocManaged(&m, 4096);
  *m = 0;
  k<<<1, 32>>>(m);
}
int main() { show(); }
