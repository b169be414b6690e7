// Handlers that leave in the same way, and differ in what they leave behind.
#include "common.h"
#include <atomic>
#include <cerrno>
#include <nvtx3/nvToolsExt.h>

static std::atomic<int> Flags{4};

static int sameErrno(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    errno = EIO;
    return -1;
  }
  return 0;
}

static int keepOtherErrno(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
    errno = EIO;
    return -1;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    errno = EFAULT;
    return -1;
  }
  return 0;
}

static int keepOtherAtomic(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
    Flags |= 1;
    return -1;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    Flags &= 1;
    return -1;
  }
  return 0;
}

static int keepClosedRange(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
    nvtxRangePop();
    return -1;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return -1;
  return 0;
}

static int keepOtherDevice(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
    cudaSetDevice(1);
    return -1;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return -1;
  return 0;
}

int main(int n, char **) {
  int *d = deviceInts(), h[N] = {}, code = 0;
  switch (n) {
  case 1: code = sameErrno(d, h); break;
  case 2: code = keepOtherErrno(d, h); break;
  case 3: code = keepOtherAtomic(d, h); break;
  case 4: code = keepClosedRange(d, h); break;
  case 5: code = keepOtherDevice(d, h); break;
  }
  return code ? errno + Flags : h[0];
}
