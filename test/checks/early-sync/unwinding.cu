// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
#include <cstdio>
#include <cstdlib>

// A destructor reads the bytes while an exception leaves the loop.
__global__ void k(float *p) { p[threadIdx.x] += 1; }
struct Last {
  float *h;
  ~Last() { printf("last %g\n", h[0]); }
};
static void solve(int c) {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  Last l{h};
  for (int it = 0; it < 100; ++it) {
    k<<<1, 32>>>(d);
    cudaMemcpy(h, d, 128, cudaMemcpyDeviceToHost);
    if (it % 10 == 0) {
      printf("%g\n", h[0]);
    }
    if (it == c + 14) {
      cudaMemcpy(e, d, 4, cudaMemcpyDeviceToDevice);
      cudaDeviceSynchronize();
      throw 1;
    }
  }
  cudaMemcpy(h, d, 128, cudaMemcpyDeviceToHost);
}
int main(int c, char **) {
  try {
    solve(c);
  } catch (int) {
  }
}
