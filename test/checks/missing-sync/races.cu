// RUN: %check_cuda_tidy %s --checks=cuda-missing-sync
// RUN: %check_cuda_tidy %s --checks=cuda-missing-sync --suffix=STRICT --option cuda-missing-sync.StrictMode=true
#include "common.h"
#include <chrono>
#include <curand.h>
#include <memory>
#include <vector>

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;
extern "C" int MPI_Send(const void *, int, int, int, int, int);

static cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

static int first(const int *values) { return *values; }
static void launch(int *out) { fill<<<1, N>>>(out); }

static int readThroughHelpers(int n) {
  int *m = managedInts();
  launch(m);
  return first(m);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: the host reads 'm' here, which the device may still be writing [cuda-missing-sync]
}

static int readOfWhatTheKernelReads(int n) {
  int *m = managedInts(), *d = deviceInts();
  add<<<1, N>>>(d, m);
  return m[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host uses managed memory here while a kernel may be running, which faults on Windows, WSL and Jetson [cuda-missing-sync]
}

static int stagingBufferRefilled(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  for (int i = 0; i < n; ++i) {
    p[0] = i;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host writes 'p' here, which the device may still be using [cuda-missing-sync]
    cudaMemcpyAsync(d, p, BYTES, UP);
  }
  return 0;
}

static int otherHalf(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(p, d, BYTES / 2, DOWN);
  return p[N / 2];
}

static int vectorGoesOutOfScope(int n) {
  int *d = deviceInts();
  {
    std::vector<int> h(n);
    cudaMemcpyAsync(d, h.data(), BYTES, UP);
  }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'h' is freed, or goes out of scope, here while the device may still be using it [cuda-missing-sync]
  return 0;
}

static int freed(int n) {
  int *d = deviceInts(), *pooled;
  cudaMallocAsync(&pooled, BYTES, 0);
  add<<<1, N>>>(pooled, d);
  cudaFree(pooled);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'pooled' is freed, or goes out of scope, here while the device may still be using it [cuda-missing-sync]
  fill<<<1, N>>>(d);
  return cudaFree(d);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:10: warning: 'd' is freed, or goes out of scope, here while the device may still be using it [cuda-missing-sync]
}

static int wrongStream(int n) {
  int *p = pinnedInts();
  cudaStream_t a = newStream(), b = newStream();
  fill<<<1, N, 0, a>>>(p);
  cudaStreamSynchronize(b);
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int unorderedStreams(int n) {
  int *d = deviceInts();
  fill<<<1, N, 0, newStream(cudaStreamNonBlocking)>>>(d);
  return download(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this uses 'd', which work on another stream may still be using [cuda-missing-sync]
}

static int orderedByEvent(int n) {
  int *d = deviceInts();
  cudaStream_t a = newStream(), b = newStream();
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<1, N, 0, a>>>(d);
  cudaEventRecord(done, a);
  cudaStreamWaitEvent(b, done);
  fill<<<1, N, 0, b>>>(d);
  return 0;
}

static int waitsUnderTheSameCondition(int n) {
  int *p = pinnedInts();
  if (n > 3)
    fill<<<1, N>>>(p);
  if (n > 3)
    cudaDeviceSynchronize();
  return p[0];
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int conditionsExcludeEachOther(int n) {
  int *p = pinnedInts();
  if (n > 3)
    fill<<<1, N>>>(p);
  if (n <= 3)
    work(p);
  return 0;
}

static int waitsInALoop(int n) {
  int *p = pinnedInts();
  std::vector<cudaStream_t> streams(n);
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  for (cudaStream_t stream : streams)
    fill<<<1, N, 0, stream>>>(p);
  for (cudaStream_t stream : streams)
    cudaStreamSynchronize(stream);
  return p[0];
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int handedToMpi(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  return MPI_Send(d, N, 0, 0, 0, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'd' is handed to MPI here while the device may still be using it [cuda-missing-sync]
}

static int elapsedTime(int n) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float elapsed;
  cudaEventRecord(start);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&elapsed, start, stop);
  cudaEventRecord(stop);
  return cudaEventElapsedTime(&elapsed, start, stop);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this takes the time of an event that may not have happened yet [cuda-missing-sync]
}

static int timer(int n) {
  int *d = deviceInts();
  const auto start = std::chrono::steady_clock::now();
  fill<<<1, N>>>(d);
  const auto stop = std::chrono::steady_clock::now();
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: this stops a timer while the kernel that it times may still be running [cuda-missing-sync]
  return printf("%ld\n", (stop - start).count());
}

static int warmUpBeforeTimer(int n) {
  int *d = deviceInts();
  n = clock();
  fill<<<1, N>>>(d);
  const long start = clock();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  return clock() - start + n;
}

int throughParameters(int *host, const int *device, cudaStream_t stream) {
  cudaMemcpyAsync(host, device, BYTES, DOWN, stream);
  return host[1];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'host' here, which the device may still be writing [cuda-missing-sync]
}

int otherParameter(int *host, int *other, int *device, cudaStream_t stream) {
  cudaMemcpyAsync(host, device, BYTES, DOWN, stream);
  return other[1];
}

static int hiddenByFree(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaFree(d);
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int pinnedMemoryFreed(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(d, p, BYTES, UP);
  return cudaFreeHost(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: 'p' is freed, or goes out of scope, here while the device may still be using it [cuda-missing-sync]
}

static int waitsInAnotherBuild(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
#ifdef DEBUG
  cudaDeviceSynchronize();
#endif
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

int blockingCopies(int *host, int *device) {
  cudaMemcpy(device, host, BYTES, UP);
  host[0] = 1;
  cudaMemcpy(host, device, BYTES, DOWN);
  return host[1];
}

static __global__ void nothing() {}

static int launchLatency(int n) {
  const clock_t start = clock();
  nothing<<<1, 1>>>();
  return printf("%ld\n", clock() - start);
}

static int hiddenByUpload(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaMemcpy(d, &n, sizeof n, UP);
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int waitsOnOnePath(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  if (n > 5)
    cudaDeviceSynchronize();
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int otherManagedMemory(int n) {
  int *m = managedInts(), *d = deviceInts();
  fill<<<1, N>>>(d);
  return m[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host uses managed memory here while a kernel may be running, which faults on Windows, WSL and Jetson [cuda-missing-sync]
}

static int pageableRoundTrip(int n) {
  int host[N] = {}, *d = deviceInts();
  cudaMemcpyAsync(d, host, BYTES, UP);
  cudaMemcpyAsync(host, d, BYTES, DOWN);
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: this copy may touch 'd' ahead of its turn in the stream, while the device is still using it [cuda-missing-sync]
  cudaDeviceSynchronize();
  return host[0];
}

static int timesOneOfTwoStreams(int n) {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t timed = newStream(), other = newStream();
  const clock_t start = clock();
  fill<<<1, N, 0, other>>>(d);
  fill<<<1, N, 0, timed>>>(e);
  cudaStreamSynchronize(timed);
  return printf("%ld\n", clock() - start);
}

static int generatorOnTheHost(int n) {
  curandGenerator_t generator;
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  float numbers[N];
  const clock_t start = clock();
  curandSetPseudoRandomGeneratorSeed(generator, n);
  curandGenerateUniform(generator, numbers, N);
  printf("%ld %f\n", clock() - start, numbers[0]);
  return curandDestroyGenerator(generator);
}

static int waitsIfFlagged(int n) {
  int *p = pinnedInts();
  bool pending = false;
  fill<<<1, N>>>(p);
  pending = true;
  if (pending)
    cudaDeviceSynchronize();
  return p[0];
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int waitsOnEitherPath(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  if (n > 5)
    cudaDeviceSynchronize();
  if (n <= 5)
    cudaStreamSynchronize(0);
  return p[0];
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int readsOnlyAfterTheWait(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  if (n > 5)
    cudaDeviceSynchronize();
  return n > 7 ? p[0] : 0;
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:18: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int waitsUnlessEmpty(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(p, d, n, DOWN);
  if (n > 0)
    cudaDeviceSynchronize();
  return p[0];
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int independentConditions(int n, int mode) {
  int *p = pinnedInts();
  if (n > 3)
    fill<<<1, N>>>(p);
  if (mode > 3)
    return p[0];
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
  return 0;
}

static int waitsInALoopThatMayNotRun(int n, int mode) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  for (int i = 0; i < mode; ++i) {
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
  }
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int waitsWhereTheDeviceNeedsIt(int n) {
  int *m = managedInts(), *d = deviceInts(), concurrent;
  cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, 0);
  fill<<<1, N>>>(d);
  if (!concurrent)
    cudaDeviceSynchronize();
  return m[0];
  // CHECK-MESSAGES-STRICT: :[[@LINE-1]]:3: warning: the host uses managed memory here while a kernel may be running, which faults on Windows, WSL and Jetson [cuda-missing-sync]
}

static int uploadsWhatIsBeingDownloaded(int n) {
  int host[N], *d = deviceInts(), *e = deviceInts();
  cudaMemcpyAsync(host, d, BYTES, DOWN);
  cudaMemcpyAsync(e, host, BYTES, UP);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy may touch 'host' ahead of its turn in the stream, while the device is still using it [cuda-missing-sync]
  return cudaDeviceSynchronize();
}

static int pinnedRelay(int n) {
  int *p = pinnedInts(), *d = deviceInts(), *e = deviceInts();
  cudaMemcpyAsync(p, d, BYTES, DOWN);
  cudaMemcpyAsync(e, p, BYTES, UP);
  return cudaDeviceSynchronize();
}

struct OnDevice {
  explicit OnDevice(int device) {
    cudaGetDevice(&previous);
    cudaSetDevice(device);
  }
  ~OnDevice() { cudaSetDevice(previous); }
  int previous;
};

static int waitsForAnotherDevice(int n) {
  int *p = pinnedInts();
  {
    OnDevice second(1);
    fill<<<1, N>>>(p);
  }
  cudaDeviceSynchronize();
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int waitsForItsOwnDevice(int n) {
  int *p = pinnedInts();
  {
    OnDevice second(1);
    fill<<<1, N>>>(p);
  }
  OnDevice again(1);
  cudaDeviceSynchronize();
  return p[0];
}

struct Progress {
  int done, total;
};
static void countDone(void *data) {
  auto *progress = static_cast<Progress *>(data);
  progress->done += progress->total > 0;
}

static int hostFunction(int n) {
  Progress progress{0, n};
  cudaLaunchHostFunc(0, countDone, &progress);
  n = progress.total;
  return progress.done + n;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'progress' here, which the device may still be writing [cuda-missing-sync]
}

static __global__ void fillFirst(int **table) { table[0][threadIdx.x] = 1; }

static int throughATable(int n) {
  int *p = pinnedInts(), **table;
  cudaMalloc(&table, sizeof p);
  cudaMemcpy(table, &p, sizeof p, UP);
  fillFirst<<<1, N>>>(table);
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

int *exportedResults;

static int throughAnExportedPointer(int n) {
  exportedResults = pinnedInts();
  fill<<<1, N>>>(exportedResults);
  return first(exportedResults);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: the host reads 'exportedResults' here, which the device may still be writing [cuda-missing-sync]
}

static int throughAFunctionPointer(int n) {
  int *p = pinnedInts(), (*read)(const int *) = first;
  fill<<<1, N>>>(p);
  return read(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int timerAndThenARace(int n) {
  int *p = pinnedInts();
  const clock_t start = clock();
  fill<<<1, N>>>(p);
  printf("%ld\n", clock() - start);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: this stops a timer while the kernel that it times may still be running [cuda-missing-sync]
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static std::vector<int> startDownload(int n) {
  std::vector<int> h(n);
  cudaMemcpyAsync(h.data(), deviceInts(), BYTES, DOWN);
  return h;
}

static int vectorIsReturned(int n) {
  const std::vector<int> h = startDownload(n);
  cudaStreamSynchronize(0);
  return h[0];
}

static int returnedVectorIsRead(int n) {
  const std::vector<int> h = startDownload(n);
  return h[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'h' here, which the device may still be writing [cuda-missing-sync]
}

static int returnedVectorIsKept(int n) {
  std::vector<int> h;
  h = startDownload(n);
  cudaStreamSynchronize(0);
  return h[0];
}

static int temporaryIsUploaded(int n) {
  int *d = deviceInts();
  cudaMemcpyAsync(d, std::vector<int>(n).data(), BYTES, UP);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: a buffer is freed, or goes out of scope, here while the device may still be using it [cuda-missing-sync]
  return 0;
}

static int buffersChangeOwners(int n) {
  int *d = deviceInts(), *raw;
  std::vector<int> moved, swapped;
  {
    std::vector<int> first(n), second(n);
    std::unique_ptr<int[]> third(new int[n]);
    cudaMemcpyAsync(d, first.data(), BYTES, UP);
    cudaMemcpyAsync(d, second.data(), BYTES, UP);
    cudaMemcpyAsync(d, third.get(), BYTES, UP);
    moved = std::move(first);
    swapped.swap(second);
    raw = third.release();
  }
  cudaStreamSynchronize(0);
  delete[] raw;
  return 0;
}

struct Pair {
  __device__ int load() const { return in[threadIdx.x]; }
  int *in, *out;
};
static __global__ void copyPair(Pair pair) { *pair.out = pair.load(); }

static int sharedInputInAStruct(int n) {
  int *in = deviceInts();
  copyPair<<<1, N, 0, newStream()>>>({in, deviceInts()});
  copyPair<<<1, N, 0, newStream()>>>({in, deviceInts()});
  return 0;
}

static int sharedOutputInAStruct(int n) {
  int *out = deviceInts();
  copyPair<<<1, N, 0, newStream()>>>({deviceInts(), out});
  copyPair<<<1, N, 0, newStream()>>>({deviceInts(), out});
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses a buffer, which work on another stream may still be using [cuda-missing-sync]
  return 0;
}

static __global__ void lookUp(int *out, Pair *table) { *out = *table->in; }

static int sharedTable(int n) {
  Pair pair{deviceInts()}, *table;
  cudaMallocManaged(&table, sizeof pair);
  *table = pair;
  lookUp<<<1, N, 0, newStream()>>>(deviceInts(), table);
  lookUp<<<1, N, 0, newStream()>>>(deviceInts(), table);
  return 0;
}

static __device__ void bump(int &counter) { atomicAdd(&counter, 1); }
static __global__ void count(int *total) { bump(total[1]); }

static int sharedCounter(int n) {
  int *total = pinnedInts();
  count<<<1, N, 0, newStream()>>>(total);
  count<<<1, N, 0, newStream()>>>(total);
  return *total;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'total' here, which the device may still be writing [cuda-missing-sync]
}

static int counterIsOverwritten(int n) {
  int *total = deviceInts();
  count<<<1, N, 0, newStream()>>>(total);
  fill<<<1, N, 0, newStream()>>>(total);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'total', which work on another stream may still be using [cuda-missing-sync]
  return 0;
}

static int fillsThePartAhead(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(p + N, d, BYTES, DOWN);
  for (int i = 0; i < N; ++i)
    p[i] = i;
  return 0;
}

static int fillsTheOtherHalf(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(p, d, n * sizeof *d, DOWN);
  for (int i = 0; i < n; ++i)
    p[n + i] = i;
  work(p + n);
  return 0;
}

static int halvesOverlap(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(p, d, n * sizeof *d, DOWN);
  for (int i = n - 1; i < 2 * n; ++i)
    p[i] = i;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host writes 'p' here, which the device may still be using [cuda-missing-sync]
  return 0;
}

struct Array {
  enum Home { None, Device, Managed } home = None;
  int *data = nullptr;

  void create(Home where) {
    home = where;
    data = home == Device ? deviceInts() : managedInts();
    if (home != Managed)
      fill<<<1, N>>>(data);
  }
};

static int placedOnTheHost(int n) {
  Array array;
  array.create(Array::Managed);
  return *array.data;
}

static int placedByTheInput(int n) {
  Array array;
  array.create(Array::Home(n));
  return array.home == Array::Managed ? *array.data : 0;
}

static int fieldAllowsTheLaunch(int n) {
  struct {
    bool launches = false;
  } options;
  int *p = pinnedInts();
  options.launches = true;
  if (options.launches)
    fill<<<1, N>>>(p);
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int oneWaitIsMissing(int n) {
  int *p = pinnedInts(), *q = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(p, d, BYTES, DOWN);
  cudaMemcpyAsync(q, d, BYTES, DOWN);
  for (int i = 0; i < N; ++i)
    n += p[i];
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
  return n + q[0];
}

static int twoWaitsAreMissing(int n) {
  int *p = pinnedInts(), *q = pinnedInts(), *d = deviceInts();
  cudaMemcpyAsync(p, d, BYTES, DOWN, newStream());
  cudaMemcpyAsync(q, d, BYTES, DOWN, newStream());
  n = p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
  return n + q[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'q' here, which the device may still be writing [cuda-missing-sync]
}

static int downloadMayBeEmpty(int n) {
  int *d = deviceInts(), *p = pinnedInts(), h[N];
  fill<<<1, N>>>(p);
  cudaMemcpy(h, d, n, DOWN);
  return p[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

static int downloadsWholeProblem(int n) {
  int *d = deviceInts(), *p = pinnedInts(), *h = new int[n];
  fill<<<1, N>>>(p);
  cudaMemcpy(h, d, n * sizeof(int), DOWN);
  return p[0];
}

static int initializesArrayOnTheWay(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  const int first[N] = {1};
  if (n > 0)
    cudaDeviceSynchronize();
  return p[0] + first[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'p' here, which the device may still be writing [cuda-missing-sync]
}

int main(int, char **argv) {
  const int n = atoi(argv[2]);
  switch (atoi(argv[3])) {
  case 1: return readThroughHelpers(n);
  case 2: return readOfWhatTheKernelReads(n);
  case 3: return stagingBufferRefilled(n);
  case 4: return otherHalf(n);
  case 5: return vectorGoesOutOfScope(n);
  case 6: return freed(n);
  case 7: return wrongStream(n);
  case 8: return unorderedStreams(n);
  case 9: return orderedByEvent(n);
  case 10: return waitsUnderTheSameCondition(n);
  case 11: return conditionsExcludeEachOther(n);
  case 12: return waitsInALoop(n);
  case 13: return handedToMpi(n);
  case 14: return elapsedTime(n);
  case 15: return timer(n);
  case 16: return warmUpBeforeTimer(n);
  case 17: return hiddenByFree(n);
  case 18: return pinnedMemoryFreed(n);
  case 19: return waitsInAnotherBuild(n);
  case 20: return launchLatency(n);
  case 21: return hiddenByUpload(n);
  case 22: return waitsOnOnePath(n);
  case 23: return otherManagedMemory(n);
  case 24: return pageableRoundTrip(n);
  case 25: return timesOneOfTwoStreams(n);
  case 26: return generatorOnTheHost(n);
  case 27: return waitsIfFlagged(n);
  case 28: return waitsOnEitherPath(n);
  case 29: return readsOnlyAfterTheWait(n);
  case 30: return waitsUnlessEmpty(n);
  case 31: return independentConditions(n, atoi(argv[1]));
  case 32: return waitsInALoopThatMayNotRun(n, atoi(argv[1]));
  case 33: return waitsWhereTheDeviceNeedsIt(n);
  case 34: return uploadsWhatIsBeingDownloaded(n);
  case 35: return pinnedRelay(n);
  case 36: return waitsForAnotherDevice(n);
  case 37: return waitsForItsOwnDevice(n);
  case 38: return hostFunction(n);
  case 39: return throughATable(n);
  case 40: return throughAnExportedPointer(n);
  case 41: return throughAFunctionPointer(n);
  case 42: return timerAndThenARace(n);
  case 43: return vectorIsReturned(n);
  case 44: return returnedVectorIsRead(n);
  case 45: return buffersChangeOwners(n);
  case 46: return returnedVectorIsKept(n);
  case 47: return temporaryIsUploaded(n);
  case 48: return sharedInputInAStruct(n);
  case 49: return sharedOutputInAStruct(n);
  case 50: return sharedTable(n);
  case 51: return sharedCounter(n);
  case 52: return counterIsOverwritten(n);
  case 53: return fillsThePartAhead(n);
  case 54: return fillsTheOtherHalf(n);
  case 55: return halvesOverlap(n);
  case 56: return placedOnTheHost(n);
  case 57: return placedByTheInput(n);
  case 58: return fieldAllowsTheLaunch(n);
  case 59: return oneWaitIsMissing(n);
  case 60: return twoWaitsAreMissing(n);
  case 61: return downloadMayBeEmpty(atoi(argv[4]));
  case 62: return downloadsWholeProblem(n);
  case 63: return initializesArrayOnTheWay(n);
  }
}
