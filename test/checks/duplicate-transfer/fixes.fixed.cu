#include "common.h"
#include <chrono>
#include <vector>

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static __device__ int twice(int *p) { return 2 * *p; }
static __device__ void bump(int &x) { ++x; }
static __global__ void readsThroughHelper(int *out, int *in) {
  int *own = in + threadIdx.x;
  *out = twice(own);
}
static __global__ void writesThroughHelper(int *out, int *in) {
  int *own = in + threadIdx.x;
  bump(*own);
}
static __global__ void writesInOtherBuild(int *out, int *in) {
#ifdef COUNTING
  atomicAdd(in, 1);
#endif
  *out = *in;
}

static void upload(int *to, const std::vector<int> &from) {
  CHECK(cudaMemcpy(to, from.data(), from.size() * sizeof(int), UP));
}

static int repeatedThroughWrapper(int n) {
  int *d = deviceInts(), *out = deviceInts();
  std::vector<int> h(n);
  upload(d, h);
  readsThroughHelper<<<1, N>>>(out, d);
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepWhatTheKernelChanged(int n) {
  int *d = deviceInts(), *out = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, BYTES, UP);
  writesThroughHelper<<<1, N>>>(out, d);
  cudaMemcpy(d, h, BYTES, UP);
  writesInOtherBuild<<<1, N>>>(out, d);
  cudaMemcpy(d, h, BYTES, UP);
  add<<<1, N>>>(out, d);
  return download(out);
}

static int roundTrip(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, n * sizeof(int), DOWN);
  const int first = h[0];
  fill<<<1, N>>>(d);
  return first + download(d);
}

static int keepChangedOnOnePath(int n) {
  int *d = deviceInts(), h[N];
  cudaMemcpy(h, d, BYTES, DOWN);
  if (n > 5)
    h[n] = 0;
  cudaMemcpy(d, h, BYTES, UP);
  fill<<<1, N>>>(d);
  return download(d);
}

static int keepLongerCopy(int n) {
  int *d = deviceInts(), *out = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, n, UP);
  add<<<1, N>>>(out, d);
  n *= 2;
  cudaMemcpy(d, h, n, UP);
  add<<<1, N>>>(out, d);
  return download(out);
}

static int oneOfTwoStays(int n) {
  int *d = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, BYTES, UP);
  fill<<<1, N>>>(d);
  return download(d);
}

static int overwritten(int n) {
  int *d = deviceInts(), h[N] = {};
  (void)&h;
  cudaMemset(d, 0, BYTES);
  fill<<<1, N>>>(d);
  return download(d);
}

static int keepPartlyOverwritten(int n) {
  int *d = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, BYTES, UP);
  cudaMemset(d, 0, BYTES / 2);
  fill<<<1, N>>>(d);
  return download(d);
}

static int waitStays(int n) {
  int *d = deviceInts(), *p = pinnedInts(), h[N];
  cudaMemcpy(h, d, BYTES, DOWN);
  add<<<1, N>>>(p, d);
  n += h[1];
  cudaStreamSynchronize(0);
  return p[0] + h[0] + n;
}

static int keepTimedCopy(int n) {
  int *d = deviceInts(), h[N] = {};
  cudaMemcpy(d, h, BYTES, UP);
  n = clock();
  cudaMemcpy(d, h, BYTES, UP);
  n -= clock();
  fill<<<1, N>>>(d);
  return n + download(d);
}

static int invariant(int n) {
  int *a = deviceInts(), *b = deviceInts(), *out = deviceInts(), h[N] = {};
  if (n > 0) {
    // The tables.
    CHECK(cudaMemcpy(a, h, BYTES, UP));
    CHECK(cudaMemcpy(b, h, BYTES, UP));
  }
  for (int i = 0; i < n; ++i) {
    add<<<1, N>>>(out, a);
    add<<<1, N>>>(out, b);
  }
  return download(out);
}

static int invariantInWhile(int n) {
  int *d = deviceInts(), *out = deviceInts(), h[N] = {};
  if (n < 100) {
    cudaMemcpy(d, h, BYTES, UP);
  }
  while (n < 100) {
    add<<<1, N>>>(out, d);
    n += download(out);
  }
  return n;
}

static int keepUsedBeforeTheCopy(int n) {
  int *d = deviceInts(), *out = deviceInts(), h[N] = {};
  for (int i = 0; i < 100; ++i) {
    add<<<1, N>>>(out, d);
    cudaMemcpy(d, h, BYTES, UP);
  }
  return download(out);
}

static int keepSkippedCopy(int n) {
  int *d = deviceInts(), *out = deviceInts(), h[N] = {};
  for (int i = 0; i < 100; ++i) {
    if (i >= n)
      break;
    cudaMemcpy(d, h, BYTES, UP);
    add<<<1, N>>>(out, d);
  }
  return download(out) + download(d);
}

static int keepMovingWindow(int n) {
  int *d = deviceInts(), *out = deviceInts(), h[2 * N] = {};
  for (int i = 0; i < N; ++i) {
    cudaMemcpy(d, h + i, BYTES, UP);
    add<<<1, N>>>(out, d);
  }
  h[0] = n;
  return download(out);
}

static int uploadInFillLoop(int n) {
  int *d = deviceInts(), h[N];
  for (int i = 0; i < n; ++i) {
    h[i] = i;
  }
  if (n > 0) {
    cudaMemcpy(d, h, BYTES, UP);
  }
  fill<<<1, N>>>(d);
  return download(d);
}

static int keepWrittenAfterTheCopy(int n) {
  int *d = deviceInts(), h[N] = {};
  for (int i = 0; i < N; ++i) {
    cudaMemcpy(d, h, BYTES, UP);
    h[i] = i;
  }
  fill<<<1, N>>>(d);
  return download(d);
}

static int onlyLastDownloadCounts(int n) {
  int *d = deviceInts(), h[N];
  for (int i = 0; i < 100; ++i) {
    fill<<<1, N>>>(d);
  }
  CHECK(cudaMemcpy(h, d, BYTES, DOWN));
  return h[0];
}

static int scratch(int n) {
  int *out = deviceInts();
  int *a, *b = nullptr;
  if (n > 0) {
    CHECK(cudaMalloc(&a, n * BYTES));
    CHECK(cudaMalloc(&b, BYTES));
  }
  for (int i = 0; i < n; ++i) {
    add<<<1, N>>>(a, b);
    add<<<1, N>>>(out, a);
  }
  if (n > 0) {
    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
  }
  return download(out);
}

static int keepGrowingScratch(int n) {
  int *out = deviceInts(), *s;
  for (int i = 1; i < 100; ++i) {
    cudaMalloc(&s, i * BYTES);
    add<<<1, N>>>(out, s);
    cudaFree(s);
  }
  return download(out);
}

static int keepFreeThatIsTheOnlyWait(int n) {
  int *p = pinnedInts(), *s;
  for (int i = 0; i < 100; ++i) {
    cudaMalloc(&s, BYTES);
    add<<<1, N>>>(p, s);
    cudaFree(s);
    n += p[0];
  }
  return n;
}

static int keepScratchThatHidesAName(int n) {
  int *out = deviceInts(), s = n;
  for (int i = 0; i < 100; ++i) {
    int *s;
    cudaMalloc(&s, BYTES);
    add<<<1, N>>>(out, s);
    cudaFree(s);
  }
  return download(out) + s;
}

static int inputBufferTakesTheResult(int n) {
  int *in = deviceInts(), *out = deviceInts(), host[N] = {};
  CHECK(cudaMemcpy(in, host, BYTES, cudaMemcpyHostToDevice));
  for (int i = 0; i < 100; ++i) {
    add<<<1, N>>>(out, in);
  }
  CHECK(cudaMemcpy(host, out, BYTES, cudaMemcpyDeviceToHost));
  return host[0];
}

static int scratchWithItsSize(int n) {
  int *out = deviceInts();
  const int rows = n + 2;
  const size_t bytes = rows * BYTES;
  int *s;
  if (n > 0) {
    CHECK(cudaMalloc(&s, bytes));
  }
  for (int i = 0; i < n; ++i) {
    add<<<rows, N>>>(out, s);
  }
  if (n > 0) {
    CHECK(cudaFree(s));
  }
  return download(out);
}

static int keepSizeThatIsUsedUp(int n) {
  int *out = deviceInts();
  for (int i = 0; i < n; ++i) {
    int rows = n + 2;
    int *s;
    CHECK(cudaMalloc(&s, rows * BYTES));
    add<<<--rows, N>>>(out, s);
    CHECK(cudaFree(s));
  }
  return download(out);
}

static int keepSizeThatFollowsTheLoop(int n) {
  int *out = deviceInts(), extra = 0;
  for (int i = 0; i < n; ++i) {
    const int rows = n + extra;
    int *s;
    CHECK(cudaMalloc(&s, rows * BYTES));
    add<<<rows, N>>>(out, s);
    CHECK(cudaFree(s));
    extra += 2;
  }
  return download(out);
}

static int keepSizeThatMayTrap(int n) {
  int *out = deviceInts();
  for (int i = 0; i < n; ++i) {
    const int rows = 4096 / n;
    int *s;
    CHECK(cudaMalloc(&s, rows * BYTES));
    add<<<rows, N>>>(out, s);
    CHECK(cudaFree(s));
  }
  return download(out);
}

static int scratchAroundATimer(int n) {
  int *out = deviceInts();
  std::chrono::nanoseconds total{};
  int *s;
  cudaMalloc(&s, BYTES);
  for (int i = 0; i < 100; ++i) {
    const auto start = std::chrono::steady_clock::now();
    add<<<1, N>>>(out, s);
    cudaDeviceSynchronize();
    const auto stop = std::chrono::steady_clock::now();
    total += stop - start;
  }
  cudaFree(s);
  return total.count();
}

static int keepScratchWithinATimer(int n) {
  int *out = deviceInts();
  std::chrono::nanoseconds total{};
  for (int i = 0; i < 100; ++i) {
    int *s;
    const auto start = std::chrono::steady_clock::now();
    cudaMalloc(&s, BYTES);
    add<<<1, N>>>(out, s);
    cudaDeviceSynchronize();
    const auto stop = std::chrono::steady_clock::now();
    total += stop - start;
    cudaFree(s);
  }
  return total.count();
}

static int keepScratchBetweenLaps(int n) {
  int *out = deviceInts();
  std::chrono::nanoseconds total{};
  std::chrono::steady_clock::time_point last;
  for (int i = 0; i < 100; ++i) {
    int *s;
    cudaMalloc(&s, BYTES);
    const auto start = std::chrono::steady_clock::now();
    total += start - last;
    add<<<1, N>>>(out, s);
    cudaDeviceSynchronize();
    last = std::chrono::steady_clock::now();
    cudaFree(s);
  }
  return total.count();
}

int main(int n, char **) {
  switch (n) {
  case 1: return repeatedThroughWrapper(n);
  case 2: return keepWhatTheKernelChanged(n);
  case 3: return roundTrip(n);
  case 4: return keepChangedOnOnePath(n);
  case 5: return keepLongerCopy(n);
  case 6: return oneOfTwoStays(n);
  case 7: return overwritten(n);
  case 8: return keepPartlyOverwritten(n);
  case 9: return waitStays(n);
  case 10: return keepTimedCopy(n);
  case 11: return invariant(n);
  case 12: return invariantInWhile(n);
  case 13: return keepUsedBeforeTheCopy(n);
  case 14: return keepSkippedCopy(n);
  case 15: return keepMovingWindow(n);
  case 16: return uploadInFillLoop(n);
  case 17: return keepWrittenAfterTheCopy(n);
  case 18: return onlyLastDownloadCounts(n);
  case 19: return scratch(n);
  case 20: return keepGrowingScratch(n);
  case 21: return keepFreeThatIsTheOnlyWait(n);
  case 22: return keepScratchThatHidesAName(n);
  case 23: return inputBufferTakesTheResult(n);
  case 24: return scratchWithItsSize(n);
  case 25: return keepSizeThatIsUsedUp(n);
  case 26: return keepSizeThatFollowsTheLoop(n);
  case 27: return keepSizeThatMayTrap(n);
  case 28: return scratchAroundATimer(n);
  case 29: return keepScratchWithinATimer(n);
  case 30: return keepScratchBetweenLaps(n);
  }
}
