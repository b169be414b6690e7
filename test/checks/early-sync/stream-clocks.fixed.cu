// A kernel or a host function may take the time too.
#include "common.h"

static void CUDART_CB mark(void *now) { *static_cast<clock_t *>(now) = clock(); }
static __global__ void stamp(long long *now) { *now = clock64(); }
static __global__ void count(long long *calls) { ++*calls; }
static __global__ void addConstant(int *out, const int *in) { *out += *in; }

static int keepWorkBetweenCallbacks(int *d) {
  static clock_t start, stop;
  int h[N] = {};
  fill<<<1, N>>>(d);
  cudaLaunchHostFunc(0, mark, &start);
  cudaDeviceSynchronize();
  work(h);
  cudaLaunchHostFunc(0, mark, &stop);
  cudaDeviceSynchronize();
  return h[0] + stop - start;
}

static int keepUploadBetweenStamps(int *d) {
  int *in = deviceInts(), h[N] = {};
  long long *times = reinterpret_cast<long long *>(deviceInts());
  for (int step = 0; step < 40; ++step) {
    stamp<<<1, 1>>>(times);
    cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
    stamp<<<1, 1>>>(times + 1);
    addConstant<<<1, 1>>>(d, in);
  }
  return download(d);
}

static int uploadBetweenOtherKernels(int *d) {
  int *in = deviceInts(), h[N] = {};
  long long *calls = reinterpret_cast<long long *>(deviceInts());
  cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
  for (int step = 0; step < 40; ++step) {
    count<<<1, 1>>>(calls);
    count<<<1, 1>>>(calls + 1);
    addConstant<<<1, 1>>>(d, in);
  }
  return download(d);
}

int main(int n, char **) {
  int *d = deviceInts();
  switch (n) {
  case 1: return keepWorkBetweenCallbacks(d);
  case 2: return keepUploadBetweenStamps(d);
  case 3: return uploadBetweenOtherKernels(d);
  }
}
