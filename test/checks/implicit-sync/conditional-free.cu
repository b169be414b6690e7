// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync
#include <cstdio>
#include <cstdlib>

// The buffers may outlive their objects.
struct Scratch {
  float *p;
  bool owns;
  Scratch(int n, bool o) : owns(o) { cudaMalloc(&p, n * 4); }
  ~Scratch() {
    if (owns)
      cudaFree(p);
  }
};
__global__ void set(float *p, float v) { *p = v; }
int main(int c, char **) {
  float *keep[100];
  const bool owns = c > 1;
  for (int it = 0; it < 100; ++it) {
    Scratch b(32, owns);
    // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    set<<<1, 1>>>(b.p, it);
    keep[it] = b.p;
  }
  float v = 0;
  if (!owns)
    cudaMemcpy(&v, keep[3], 4, cudaMemcpyDeviceToHost);
  printf("%g\n", v);
}
