// A launch on the default stream joins two others only if it is accepted.
#include "common.h"

static __global__ void __launch_bounds__(128) bounded(int *out) { *out = 1; }

static void acceptedShape(int *d, int *e, cudaStream_t a, cudaStream_t b) {
  fill<<<1, N, 0, a>>>(d);
  bounded<<<dim3(1, 65535), 128>>>(e);
  fill<<<1, N, 0, b>>>(d);
}

static void keepAheadOfTallGrid(int *d, int *e, cudaStream_t a,
                                cudaStream_t b) {
  fill<<<1, N, 0, a>>>(d);
  cudaStreamSynchronize(a);
  bounded<<<dim3(1, 65536), 128>>>(e);
  fill<<<1, N, 0, b>>>(d);
}

static void keepAheadOfLargeBlock(int *d, int *e, cudaStream_t a,
                                  cudaStream_t b) {
  fill<<<1, N, 0, a>>>(d);
  cudaStreamSynchronize(a);
  bounded<<<1, 256>>>(e);
  fill<<<1, N, 0, b>>>(d);
}

static void keepAheadOfSharedMemory(int *d, int *e, cudaStream_t a,
                                    cudaStream_t b) {
  fill<<<1, N, 0, a>>>(d);
  cudaStreamSynchronize(a);
  bounded<<<1, 128, 40 << 10>>>(e);
  fill<<<1, N, 0, b>>>(d);
}

static void keepAheadOfPointer(int *d, int *e, cudaStream_t a, cudaStream_t b) {
  const auto kernel = bounded;
  fill<<<1, N, 0, a>>>(d);
  cudaStreamSynchronize(a);
  kernel<<<1, 256>>>(e);
  fill<<<1, N, 0, b>>>(d);
}

#ifdef HOPPER
__cluster_dims__(2, 1, 1)
#endif
static __global__ void clustered(int *out) { *out = 1; }

static void keepAheadOfCluster(int *d, int *e, cudaStream_t a, cudaStream_t b) {
  fill<<<1, N, 0, a>>>(d);
  cudaStreamSynchronize(a);
  clustered<<<1, 128>>>(e);
  fill<<<1, N, 0, b>>>(d);
}

int main() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  acceptedShape(d, e, a, b);
  printf("%d\n", download(d));
  keepAheadOfTallGrid(d, e, a, b);
  printf("%d\n", download(d));
  keepAheadOfSharedMemory(d, e, a, b);
  printf("%d\n", download(d));
  keepAheadOfCluster(d, e, a, b);
  printf("%d\n", download(d));
  keepAheadOfPointer(d, e, a, b);
  printf("%d\n", download(d));
  keepAheadOfLargeBlock(d, e, a, b);
  printf("%d\n", download(d));
}
