// RUN: %check_cuda_tidy %s
#include "common.h"

static int nested(int n) {
  int *p = pinnedInts();
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      fill<<<1, N>>>(p);
      CHECK(cudaDeviceSynchronize());
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    }
  }
  return p[0];
}

static int keepUseInLoop(int n) {
  int *p = pinnedInts(), sum = 0;
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(p);
    CHECK(cudaDeviceSynchronize());
    // CHECK-REFUSED: :[[@LINE-1]]:5: [memory-in-use]
    sum += p[0];
  }
  return sum;
}

static int lastErrorStaysAndIsCopied(int n) {
  int *p = pinnedInts();
  while (n--) {
    fill<<<1, N>>>(p);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    CHECK(cudaGetLastError());
  }
  return p[0];
}

// With no trips, the clock must not come after the first launch has finished.
static int guarded(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  for (int i = 0; i < n - 1; ++i) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
  }
  return clock();
}

static int sureToRun(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  for (int i = 0; i < 100; ++i) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
  }
  return clock();
}

static int keepUnguardable(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  for (int i = 0; i < n; ++i, --n) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [disturbs-clock]
  }
  return clock();
}

static int keepWorkBehindTheLastWait(int n) {
  int *d = deviceInts();
  for (int i = 0; i < 100; ++i) {
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [disturbs-clock]
    fill<<<1, N>>>(d);
  }
  return clock();
}

static int keepTimerInLoop(int n) {
  int *d = deviceInts(), total = 0;
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [clock-read]
    total += clock();
  }
  return total;
}

static int earlyReturn(int n) {
  int *p = pinnedInts();
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(p);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    if (i == 7)
      return p[1];
  }
  return p[0];
}

static int keepWithoutDevice(int n) {
  int *p = n > 9 ? pinnedInts() : nullptr;
  for (int i = 0; i < 100; ++i)
    if (p && i % 2) {
      fill<<<1, N>>>(p);
      CHECK(cudaDeviceSynchronize());
      // CHECK-REFUSED: :[[@LINE-1]]:7: [no-device]
    }
  return clock();
}

static int keepStreamOfSkippedIndex(int n) {
  int *p = pinnedInts();
  cudaStream_t s[2];
  cudaStreamCreate(&s[0]);
  cudaStreamCreate(&s[1]);
  const int last = n - 2;
  for (int i = 0; i < 100; ++i)
    if (last >= 0) {
      fill<<<1, N, 0, s[last]>>>(p);
      cudaStreamSynchronize(s[last]);
      // CHECK-REFUSED: :[[@LINE-1]]:7: [invalid-arguments]
    }
  return p[0];
}

static int keepMovingBound(int n) {
  int *d = deviceInts(), h[N], *p = h, *end = h + n;
  fill<<<1, N>>>(d);
  for (int i = 0; i < end - p; ++i, ++p) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [disturbs-clock]
  }
  return clock();
}

static int downloadMayBeEmpty(int n) {
  int *d = deviceInts(), host[N];
  fill<<<1, N>>>(d);
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
  }
  cudaMemcpy(host, d, n, cudaMemcpyDeviceToHost);
  return clock();
}

int unseenClock();

static int keepAheadOfUnseenClock(int n) {
  int *d = deviceInts();
  for (int i = 0; i < 9; ++i) {
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+4]]:10: note: there is no fix: code that the analysis cannot see runs here ('unseenClock')
    // CHECK-REFUSED: :[[@LINE-3]]:5: [disturbs-clock]
    fill<<<1, N>>>(d);
  }
  return unseenClock();
}

static int keepInTimedCopies(int n) {
  int *d = deviceInts(), *h = pinnedInts();
  const clock_t start = clock();
  for (int i = 0; i < 9; ++i) {
    cudaMemcpyAsync(d + i, h + i, 4, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    // CHECK-REFUSED: :[[@LINE-1]]:5: [times-its-calls]
  }
  return clock() - start;
}

int main(int n, char **) {
  switch (n) {
  case 1: return nested(n);
  case 2: return keepUseInLoop(n);
  case 3: return lastErrorStaysAndIsCopied(n);
  case 4: return guarded(n);
  case 5: return keepUnguardable(n);
  case 6: return keepWorkBehindTheLastWait(n);
  case 7: return keepTimerInLoop(n);
  case 8: return earlyReturn(n);
  case 9: return keepWithoutDevice(n);
  case 10: return keepStreamOfSkippedIndex(n);
  case 11: return keepMovingBound(n);
  case 12: return sureToRun(n);
  case 13: return downloadMayBeEmpty(n);
  case 14: return keepAheadOfUnseenClock(n);
  case 15: return keepInTimedCopies(n);
  }
}
