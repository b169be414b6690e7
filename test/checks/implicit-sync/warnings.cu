// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync
#include "common.h"
#include <cub/device/device_reduce.cuh>

struct Buffer {
  explicit Buffer(size_t bytes) { cudaMalloc(&data, bytes); }
  ~Buffer() { cudaFree(data); }
  int *data;
};

static int objectInLoop(int n) {
  for (int i = 0; i < n; ++i) {
    Buffer scratch(i);
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    fill<<<1, N>>>(scratch.data);
  }
  return 0;
}

static int growsOnDemand(int n) {
  int *d = nullptr, capacity = 0;
  for (int i = 0; i < n; ++i) {
    if (i > capacity) {
      cudaFree(d);
      cudaMalloc(&d, capacity = 2 * i);
    }
    fill<<<1, N>>>(d);
  }
  return 0;
}

static int loopOfExperiments(int n) {
  for (int i = 0; i < n; ++i) {
    Buffer data(i);
    fill<<<1, N>>>(data.data);
    printf("%ld\n", clock());
  }
  return 0;
}

static int reconfigures(int n) {
  int *d = deviceInts();
  for (int i = 0; i < n; ++i) {
    cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this sets the cache configuration in every iteration; it does not block the host, but a change may make the next kernel wait for the last [cuda-implicit-sync]
    fill<<<1, N>>>(d);
  }
  return 0;
}

static int betweenStreams(int n) {
  int *a = deviceInts(), *b = deviceInts(), *old = deviceInts();
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  fill<<<1, N, 0, first>>>(a);
  cudaMemset(b, 0, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this does not block the host, but as it is on the default stream, all blocking streams meet here; use the asynchronous form on one stream [cuda-implicit-sync]
  cudaFree(old);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this free waits for every stream; use 'cudaMallocAsync' and 'cudaFreeAsync', or free later [cuda-implicit-sync]
  fill<<<1, N, 0, second>>>(b);
  return 0;
}

static int betweenNonBlockingStreams(int n) {
  int *a = deviceInts(), *b = deviceInts(), *c = deviceInts();
  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  fill<<<1, N, 0, first>>>(a);
  cudaMemset(c, 0, BYTES);
  fill<<<1, N, 0, second>>>(b);
  return 0;
}

static int dwarfedByInnerLoop(int n) {
  for (int size = 1; size < n; ++size) {
    Buffer state(size);
    for (int step = 0; step < n; ++step)
      fill<<<1, N>>>(state.data);
  }
  return 0;
}

static void offload(int *out, const int *in) {
  int *d = deviceInts();
  cudaMemcpy(d, in, BYTES, cudaMemcpyHostToDevice);
  fill<<<1, N>>>(d);
  cudaMemcpy(out, d, BYTES, cudaMemcpyDeviceToHost);
  cudaFree(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
}

static int offloadIsTimed(int n) {
  int in[N] = {}, out[N];
  for (int i = 0; i < n; ++i)
    offload(out, in);
  return clock();
}

static int offloadAdvancesState(int n) {
  int state[N] = {};
  for (int i = 0; i < n; ++i)
    offload(state, state);
  return clock();
}

static int timesEachKernel(int n) {
  clock_t total = 0;
  for (int i = 0; i < n; ++i) {
    Buffer data(i);
    total -= clock();
    fill<<<1, N>>>(data.data);
    cudaDeviceSynchronize();
    total += clock();
  }
  return total;
}

static void countOnDevice(int *count) {
  *count = 0;
  int *d = deviceInts();
  cudaMemcpy(d, count, sizeof(int), cudaMemcpyHostToDevice);
  fill<<<1, 1>>>(d);
  cudaMemcpy(count, d, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
}

static int timedOffloadStartsAfresh(int n) {
  int count;
  for (int i = 0; i < n; ++i)
    countOnDevice(&count);
  return clock();
}

static int timesEachChunk(int n) {
  int *d = nullptr;
  clock_t total = 0;
  fill<<<1, N>>>(deviceInts());
  for (int i = 0; i < n; ++i) {
    if (i > 0)
      cudaFree(d);
    cudaMalloc(&d, i);
    total -= clock();
    fill<<<1, N>>>(d);
    cudaDeviceSynchronize();
    total += clock();
  }
  return total;
}

static __global__ void contender(int *out) { *out = 1; }

static int comparesAllocators(int n) {
  for (int i = 0; i < n; ++i) {
    Buffer data(i);
    contender<<<1, 1>>>(data.data);
  }
  const clock_t half = clock();
  for (int i = 0; i < n; ++i) {
    int *d;
    cudaMallocAsync(&d, i, 0);
    contender<<<1, 1>>>(d);
    cudaFreeAsync(d, 0);
  }
  return clock() - half;
}

static int timedWithoutARival(int n) {
  for (int i = 0; i < n; ++i) {
    Buffer data(i);
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    fill<<<1, N>>>(data.data);
  }
  return clock();
}

static void sumOnDevice(int *data) {
  size_t bytes;
  cub::DeviceReduce::Sum(nullptr, bytes, data, data + N, N);
  Buffer workspace(bytes);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
  cub::DeviceReduce::Sum(workspace.data, bytes, data, data + N, N);
}

static int timesOneLibraryCall(int n) {
  int *d = deviceInts();
  for (int i = 0; i < n; ++i)
    sumOnDevice(d);
  return clock();
}

static int libraryCallAmongKernels(int n) {
  int *d = deviceInts();
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(d);
    sumOnDevice(d);
  }
  return clock();
}

int main(int n, char **) {
  switch (n) {
  case 1: return objectInLoop(n);
  case 2: return growsOnDemand(n);
  case 3: return loopOfExperiments(n);
  case 4: return reconfigures(n);
  case 5: return betweenStreams(n);
  case 6: return betweenNonBlockingStreams(n);
  case 7: return dwarfedByInnerLoop(n);
  case 8: return offloadIsTimed(n);
  case 9: return offloadAdvancesState(n);
  case 10: return timesEachKernel(n);
  case 11: return timedOffloadStartsAfresh(n);
  case 12: return timesEachChunk(n);
  case 13: return comparesAllocators(n);
  case 14: return timedWithoutARival(n);
  case 15: return timesOneLibraryCall(n);
  case 16: return libraryCallAmongKernels(n);
  }
}
