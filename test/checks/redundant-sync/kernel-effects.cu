// RUN: %check_cuda_tidy %s
#include "common.h"
#include "kernels.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda_fp16.h>
#include <new>

static cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

struct Span {
  __device__ explicit Span(int *first) : first(first) {}
  int *first;
};
struct Cache {
  __device__ int get() const { return ++hits + value; }
  int value;
  mutable int hits;
};
struct Pair {
  int *in, *out;
};

#ifdef __CUDA_ARCH__
static __device__ void loud() { printf("device\n"); }
static __device__ int calm() { return 1; }
#else
static __device__ void loud() {}
static __device__ int calm() { return 0; }
#endif

static __global__ void bumpFirst(int **slot) { ++**slot; }

static __global__ void toolkitKernel(int *p) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int sum = cg::reduce(warp, p[threadIdx.x], cg::plus<int>());
  sum = cub::BlockReduce<int, N>().Sum(sum + __shfl_down_sync(~0U, sum, 1));
  atomicAdd(p, __half2int_rn(__float2half(sqrtf(sum + __ldg(p + 1)))));
  cuda::atomic_ref<int>(p[2]).fetch_add(uintptr_t(p) % 16);
}
static int toolkit() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  toolkitKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  toolkitKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void pureLibraryKernel(int *p) {
  *p = vendor::square(*p);
}
static int pureLibrary() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  pureLibraryKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  pureLibraryKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void libraryVariableKernel(int *p) {
  vendor::count();
}
static int keepLibraryVariable() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  libraryVariableKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  libraryVariableKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void libraryVariableOnDeviceKernel(int *p) {
  vendor::countOnDevice();
}
static int keepLibraryVariableOnDevice() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  libraryVariableOnDeviceKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  libraryVariableOnDeviceKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void libraryManagedKernel(int *p) {
  vendor::tally();
}
static int keepLibraryManaged() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  libraryManagedKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  libraryManagedKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void libraryOutputKernel(int *p) {
  vendor::log();
}
static int keepLibraryOutput() {
  int *d = deviceInts();
  libraryOutputKernel<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

static __global__ void libraryOutputOnDeviceKernel(int *p) {
  vendor::logOnDevice();
}
static int keepLibraryOutputOnDevice() {
  int *d = deviceInts();
  libraryOutputOnDeviceKernel<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

static __global__ void quietOnDeviceKernel(int *p) {
  *p = calm();
}
static int quietOnDevice() {
  int *d = deviceInts();
  quietOnDeviceKernel<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  puts("host");
  return download(d);
}

static __global__ void loudOnDeviceKernel(int *p) {
  loud();
}
static int keepLoudOnDevice() {
  int *d = deviceInts();
  loudOnDeviceKernel<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

static __global__ void retryKernel(int *p) {
  int seen = *p, expected;
  do {
    expected = seen;
    seen = atomicCAS(p, expected, expected * 3);
  } while (seen != expected);
}
static int retry() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  retryKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  retryKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void lockKernel(int *p) {
  while (atomicCAS(p, 0, 1) != 0) {
  }
}
static int keepLock() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  lockKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  lockKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void countingLoopKernel(int *p) {
  int i = threadIdx.x;
  while (i < N) {
    atomicAdd(p, i);
    i += blockDim.x;
  }
}
static int countingLoop() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  countingLoopKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  countingLoopKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void spinThroughAVariableKernel(int *p) {
  bool done = false;
  while (!done)
    if (atomicAdd(p, 0) > 0)
      done = true;
}
static int keepSpinThroughAVariable() {
  int *d = deviceInts(), *e = deviceInts();
  cudaStream_t s = newStream(), t = newStream();
  spinThroughAVariableKernel<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  spinThroughAVariableKernel<<<1, N, 0, t>>>(e);
  cudaDeviceSynchronize();
  return clock();
}

static __global__ void localSpanKernel(int **slot, int *p) {
  Span span(p);
  span.first += 1;
  **slot = 0;
}
static int localSpan() {
  int *d = deviceInts(), *e = deviceInts(), h[N], **slot;
  cudaMalloc(&slot, sizeof e);
  cudaMemcpy(slot, &e, sizeof e, cudaMemcpyHostToDevice);
  localSpanKernel<<<1, 1>>>(slot, d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  const int before = h[0];
  bumpFirst<<<1, 1>>>(slot);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  return h[0] - before;
}

static __global__ void placementKernel(int **slot, int *p) {
  new (slot) Span(p);
}
static int keepPlacement() {
  int *d = deviceInts(), *e = deviceInts(), h[N], **slot;
  cudaMalloc(&slot, sizeof e);
  cudaMemcpy(slot, &e, sizeof e, cudaMemcpyHostToDevice);
  placementKernel<<<1, 1>>>(slot, d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  const int before = h[0];
  bumpFirst<<<1, 1>>>(slot);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h[0] - before;
}

static __global__ void storedByLibraryKernel(int **slot, int *p) {
  vendor::remember(slot, p);
}
static int keepStoredByLibrary() {
  int *d = deviceInts(), *e = deviceInts(), h[N], **slot;
  cudaMalloc(&slot, sizeof e);
  cudaMemcpy(slot, &e, sizeof e, cudaMemcpyHostToDevice);
  storedByLibraryKernel<<<1, 1>>>(slot, d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  const int before = h[0];
  bumpFirst<<<1, 1>>>(slot);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h[0] - before;
}

static __global__ void storedAsBytesKernel(int **slot, int *p) {
  memcpy(slot, &p, sizeof p);
}
static int keepStoredAsBytes() {
  int *d = deviceInts(), *e = deviceInts(), h[N], **slot;
  cudaMalloc(&slot, sizeof e);
  cudaMemcpy(slot, &e, sizeof e, cudaMemcpyHostToDevice);
  storedAsBytesKernel<<<1, 1>>>(slot, d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  const int before = h[0];
  bumpFirst<<<1, 1>>>(slot);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h[0] - before;
}

static __global__ void storedAsIntegerKernel(int **slot, int *p) {
  *reinterpret_cast<uintptr_t *>(slot) = uintptr_t(p);
}
static int keepStoredAsInteger() {
  int *d = deviceInts(), *e = deviceInts(), h[N], **slot;
  cudaMalloc(&slot, sizeof e);
  cudaMemcpy(slot, &e, sizeof e, cudaMemcpyHostToDevice);
  storedAsIntegerKernel<<<1, 1>>>(slot, d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  const int before = h[0];
  bumpFirst<<<1, 1>>>(slot);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h[0] - before;
}

static __global__ void storedAtomicallyKernel(int **slot, int *p) {
  cuda::atomic_ref<int *>(*slot).store(p);
}
static int keepStoredAtomically() {
  int *d = deviceInts(), *e = deviceInts(), h[N], **slot;
  cudaMalloc(&slot, sizeof e);
  cudaMemcpy(slot, &e, sizeof e, cudaMemcpyHostToDevice);
  storedAtomicallyKernel<<<1, 1>>>(slot, d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  const int before = h[0];
  bumpFirst<<<1, 1>>>(slot);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h[0] - before;
}

static __global__ void storedOnDeviceKernel(int **slot, int *p) {
#ifdef __CUDA_ARCH__
  *slot = p;
#endif
}
static int keepStoredOnDevice() {
  int *d = deviceInts(), *e = deviceInts(), h[N], **slot;
  cudaMalloc(&slot, sizeof e);
  cudaMemcpy(slot, &e, sizeof e, cudaMemcpyHostToDevice);
  storedOnDeviceKernel<<<1, 1>>>(slot, d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  const int before = h[0];
  bumpFirst<<<1, 1>>>(slot);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h[0] - before;
}

static __global__ void constantKernel(int *out, const int *in) {
  *out = *in;
}
static int constant() {
  int h = {}, *d;
  int *e = deviceInts();
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
  constantKernel<<<1, 1>>>(e, d);
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  return h;
}

static __global__ void constThroughAnIntegerKernel(int *out, const int *in) {
  *reinterpret_cast<int *>(uintptr_t(in)) = 1;
}
static int keepConstThroughAnInteger() {
  int h = {}, *d;
  int *e = deviceInts();
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
  constThroughAnIntegerKernel<<<1, 1>>>(e, d);
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h;
}

static __global__ void mutableMemberKernel(int *out, const Cache *in) {
  *out = in->get();
}
static int keepMutableMember() {
  Cache h = {}, *d;
  int *e = deviceInts();
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
  mutableMemberKernel<<<1, 1>>>(e, d);
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h.hits;
}

static __global__ void readMemberKernel(Pair pair) {
  *pair.out = *pair.in;
}
static int readMember() {
  int h = {}, *d;
  int *e = deviceInts();
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
  readMemberKernel<<<1, 1>>>({d, e});
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  return h;
}

static __global__ void writtenMemberKernel(Pair pair) {
  const Pair swapped{pair.out, pair.in};
  *swapped.out = 1;
}
static int keepWrittenMember() {
  int h = {}, *d;
  int *e = deviceInts();
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
  writtenMemberKernel<<<1, 1>>>({d, e});
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  return h;
}

static __global__ void libraryMacroKernel(int *p) {
  VENDOR_TRACE();
}
static int keepLibraryMacro() {
  int *d = deviceInts();
  libraryMacroKernel<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

static __global__ void libraryFunctionOfTheDeviceKernel(int *p) {
#ifdef __CUDA_ARCH__
  vendor::dump();
#endif
}
static int keepLibraryFunctionOfTheDevice() {
  int *d = deviceInts();
  libraryFunctionOfTheDeviceKernel<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

static __global__ void outputByTargetKernel(int *p) {
  NV_IF_TARGET(NV_IS_DEVICE, (printf("device\n");))
}
static int keepOutputByTarget() {
  int *d = deviceInts();
  outputByTargetKernel<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

int main(int, char **argv) {
  switch (atoi(argv[1])) {
  case 1: return toolkit();
  case 2: return pureLibrary();
  case 3: return keepLibraryVariable();
  case 4: return keepLibraryVariableOnDevice();
  case 5: return keepLibraryManaged();
  case 6: return keepLibraryOutput();
  case 7: return keepLibraryOutputOnDevice();
  case 8: return quietOnDevice();
  case 9: return keepLoudOnDevice();
  case 10: return retry();
  case 11: return keepLock();
  case 12: return countingLoop();
  case 13: return keepSpinThroughAVariable();
  case 14: return localSpan();
  case 15: return keepPlacement();
  case 16: return keepStoredByLibrary();
  case 17: return keepStoredAsBytes();
  case 18: return keepStoredAsInteger();
  case 19: return keepStoredAtomically();
  case 20: return keepStoredOnDevice();
  case 21: return constant();
  case 22: return keepConstThroughAnInteger();
  case 23: return keepMutableMember();
  case 24: return readMember();
  case 25: return keepWrittenMember();
  case 26: return keepLibraryMacro();
  case 27: return keepLibraryFunctionOfTheDevice();
  case 28: return keepOutputByTarget();
  }
}
