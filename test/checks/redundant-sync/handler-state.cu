// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
// Handlers that leave in the same way, and differ in what they leave behind.
#include "common.h"
#include <atomic>
#include <cerrno>
#include <nvtx3/nvToolsExt.h>

static std::atomic<int> Flags{4};
static bool Strict, Verbose;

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

static int keepOtherNesting(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+5]]:7: note: there is no fix: a fault would be handled differently here
    if (Strict && Verbose)
      exit(2);
    exit(1);
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    if (Strict || Verbose)
      exit(2);
    exit(1);
  }
  return 0;
}

static void keepOnlyMessage(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
    fprintf(stderr, "the kernel failed\n");
    return;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return;
  h[0] += 1;
}

static int keepOtherHook(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:7: note: there is no fix: a fault would be handled differently here
    _Exit(1);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    quick_exit(1);
  return 0;
}

static int keepOtherThrownObject(int *d, int *h) {
  static const int Soft = 1, Hard = 2;
  try {
    fill<<<1, N>>>(d);
    if (cudaDeviceSynchronize() != cudaSuccess)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+2]]:9: note: there is no fix: a fault would be handled differently here
      throw &Soft;
    if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
      throw &Hard;
  } catch (const int *code) {
    return *code;
  }
  return 0;
}

static int keepOtherRow(int *d, int *h, FILE *table) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
    fprintf(table, "0,skipped\n");
    return -1;
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    fprintf(table, "0,failed\n");
    return -1;
  }
  return 0;
}

#ifdef WIDE
typedef long Cell;
#else
typedef int Cell;
#endif
static Cell Older[N], Newer[N];
static void save(const void *state) { fwrite(state, 1, 16, stdout); }

static int keepOtherSavedArray(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
    save(Older);
    exit(1);
  }
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    save(Newer);
    exit(1);
  }
  return 0;
}

int main(int n, char **) {
  int *d = deviceInts(), h[N] = {}, code = 0;
  Strict = rand();
  Verbose = rand();
  switch (n) {
  case 1: code = sameErrno(d, h); break;
  case 2: code = keepOtherErrno(d, h); break;
  case 3: code = keepOtherAtomic(d, h); break;
  case 4: code = keepClosedRange(d, h); break;
  case 5: code = keepOtherDevice(d, h); break;
  case 6: code = keepOtherNesting(d, h); break;
  case 7: keepOnlyMessage(d, h); break;
  case 8: code = keepOtherHook(d, h); break;
  case 9: code = keepOtherThrownObject(d, h); break;
  case 10: code = keepOtherRow(d, h, fopen("results.csv", "w")); break;
  case 11: code = keepOtherSavedArray(d, h); break;
  }
  return code ? errno + Flags : h[0];
}
