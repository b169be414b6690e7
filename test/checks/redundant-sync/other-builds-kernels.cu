// RUN: %check_cuda_tidy %s --without=unseen-call
// FIXME-WITHOUT: An earlier unseen call keeps the upload in `readInEveryBuild`.
#include "common.h"

struct Silent { static __device__ void note() {} };
struct Talking { static __device__ void note() { printf("step\n"); } };
struct Idle { static __device__ void rest() {} };
struct Lazy { static __device__ void rest() {} };

#ifdef TRACE
#define STEP traced
#define BLOCK 32
constexpr bool Traces = true;
using Logger = Talking;
using Pause = Lazy;
using Real = double;
using Input = int;
#else
#define STEP fill
#define BLOCK 64
constexpr bool Traces = false;
using Logger = Silent;
using Pause = Idle;
using Real = float;
using Input = const int;
#endif

static __global__ void traced(int *) { printf("step\n"); }
static __global__ void logged(int *) { Logger::note(); }
static __global__ void paused(int *) { Pause::rest(); }
template <bool Prints> __global__ void optional(int *) {
  if constexpr (Prints)
    printf("step\n");
}
template <class T, int Size> __global__ void tiled(int *out, int *in) {
  if constexpr (Size < 64)
    out[1] += in[1];
  out[0] = T(in[0]);
}
template <bool Clears> __global__ void clearing(int *out, int *in) {
  out[0] = in[0];
  if constexpr (Clears)
    in[0] = 0;
}
static __device__ void consume(const int *) {}
static __device__ void consume(int *in) { *in = 0; }
static __global__ void consuming(int *, Input *in) { consume(in); }

static int keepKernelOfMacro() {
  int *d = deviceInts();
  STEP<<<1, 1>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: this output would overtake that of the device
  // CHECK-REFUSED: :[[@LINE-3]]:3: [device-output]
  puts("host");
  return download(d);
}

static int keepSwappedClass() {
  int *d = deviceInts();
  logged<<<1, 1>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

static int quietClasses() {
  int *d = deviceInts();
  paused<<<1, 1>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  puts("host");
  return download(d);
}

static int keepChosenBranch() {
  int *d = deviceInts();
  optional<Traces><<<1, 1>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("host");
  return download(d);
}

static int keepUploadAfterBranch() {
  int *d = deviceInts(), *in = deviceInts(), h[N] = {};
  cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
  clearing<Traces><<<1, 1>>>(d, in);
  cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
  return download(in);
}

static int keepUploadAfterOverload() {
  int *d = deviceInts(), *in = deviceInts(), h[N] = {};
  cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
  consuming<<<1, 1>>>(d, in);
  cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
  return download(in);
}

static int readInEveryBuild() {
  int *d = deviceInts(), *in = deviceInts(), h[N] = {};
  cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
  tiled<Real, BLOCK><<<1, 1>>>(d, in);
  cudaMemcpy(in, h, BYTES, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted
  return download(in);
}

int main(int n, char **) {
  switch (n) {
  case 0: return keepKernelOfMacro();
  case 1: return keepSwappedClass();
  case 2: return quietClasses();
  case 3: return keepChosenBranch();
  case 4: return keepUploadAfterBranch();
  case 5: return keepUploadAfterOverload();
  case 6: return readInEveryBuild();
  }
}
