// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
// Handlers that leave in the same way, and differ in what they leave behind.
#include "common.h"
#include <atomic>
#include <cerrno>
#include <nvtx3/nvToolsExt.h>

static std::atomic<int> Flags{4};

static int sameErrno(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    errno = EIO;
    return -1;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    errno = EIO;
    return -1;
  }
  return 0;
}

static int keepOtherErrno(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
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
