// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      fprintf(stderr, "%s\n", cudaGetErrorString(status));                     \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

__global__ void relax(float *x) { x[threadIdx.x] += x[0]; }
__global__ void stage(float *x, int j, int k) { x[threadIdx.x] += x[j ^ k]; }
template <typename T> __global__ void sweep(T *out, const T *in) {
  out[threadIdx.x] = in[threadIdx.x + 1];
}
__global__ void unseen(float *x);
__device__ float field[64];
__global__ void advance() { field[threadIdx.x] += field[0]; }

void invariant(float *a, float *b, int n) {
  for (int t = 0; t < 5000; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 5000 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<4, 32>>>(a);
  for (int t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    sweep<<<4, 32>>>(b, a);
    CHECK(cudaGetLastError());
    sweep<<<4, 32>>>(a, b);
    if (cudaPeekAtLastError() != cudaSuccess)
      return;
  }
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    for (int colour = 0; colour < 2; ++colour)
      stage<<<4, 32>>>(a, colour, 0);
  while (n--)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    advance<<<1, 64>>>();
}

void changing(float *a, float *b, float **both, int n) {
  for (int k = 2; k <= n; k *= 2)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    for (int j = k / 2; j > 0; j /= 2)
      stage<<<4, 32>>>(a, j, k);
  for (int t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    sweep<<<4, 32>>>(b, a);
    std::swap(a, b);
  }
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    sweep<<<4, 32>>>(both[t % 2], both[1 - t % 2]);
  for (int t = 1; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    sweep<<<4, 32>>>(a + t * 128, a + (t - 1) * 128);
  for (int d = 1; d < n; ++d) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    dim3 grid((d + 31) / 32);
    stage<<<grid, 32>>>(a, d, 0);
  }
}

struct Solver {
  float *now, *next;
  cudaStream_t stream;
  void step() {
    sweep<<<4, 32, 0, stream>>>(next, now);
    std::swap(now, next);
  }
  void run(int n) {
    for (int t = 0; t < n; ++t)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
      step();
  }
};

void kernelElsewhere(std::vector<float *> &arrays, int n) {
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: the gain is large only if 'unseen' runs for a few microseconds
    unseen<<<4, 32>>>(arrays[0]);
}

void work();
void hostTakesPart(float *a, float *h, volatile int *flag, int *done, int n) {
  for (float error = 1; n--; printf("%f", error)) {
    relax<<<4, 32>>>(a);
    CHECK(cudaMemcpy(&error, a, 4, cudaMemcpyDeviceToHost));
  }
  for (int t = 0; t < n; ++t) {
    relax<<<4, 32>>>(a);
    CHECK(cudaDeviceSynchronize());
  }
  for (int t = 0; t < n; ++t) {
    relax<<<4, 32>>>(a);
    work();
  }
  for (int t = 0; t < n; ++t) {
    relax<<<4, 32>>>(a);
    h[t] = t;
  }
  for (int t = 0; t < n && !*flag; ++t)
    relax<<<4, 32>>>(a);
  while (!*done)
    relax<<<4, 32>>>(a);
}

void noBarriers(float *a, float *b, float *c, cudaStream_t *streams, int n) {
  for (int t = 0; t < 4; ++t)
    relax<<<4, 32>>>(a);
  for (int s = 1; s < n; s *= 2)
    stage<<<4, 32>>>(a, s, 0);
  for (int t = 0; t < n; ++t)
    relax<<<4, 32>>>(a + t * 128);
  for (int t = 0; t < n; ++t)
    relax<<<4, 32, 0, streams[t]>>>(a);
  for (int t = 0; t < n; ++t) {
    sweep<<<4, 32>>>(b, a);
    relax<<<4, 32>>>(b);
    sweep<<<4, 32>>>(c, b);
  }
}

double now() {
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

double timesOneKernel(float *a, int repeat) {
  for (int i = 0; i < 100; ++i)
    relax<<<4, 32>>>(a);
  const double start = now();
  for (int i = 0; i < repeat; ++i)
    relax<<<4, 32>>>(a);
  cudaDeviceSynchronize();
  return now() - start;
}

float averages(float *a, cudaEvent_t start, cudaEvent_t stop, int repeat) {
  cudaEventRecord(start);
  for (int i = 0; i < repeat; ++i)
    stage<<<4, 32>>>(a, i, 0);
  cudaEventRecord(stop);
  float time;
  cudaEventElapsedTime(&time, start, stop);
  return time / repeat;
}

void repeats(float *a, int repeat) {
  for (int i = 0; i < repeat; ++i)
    relax<<<4, 32>>>(a);
}
double callerTimes(float *a) {
  const double start = now();
  repeats(a, 100);
  return now() - start;
}

double timesAnAlgorithm(float *a, int n, int repeat) {
  const double start = now();
  for (int i = 0; i < repeat; ++i)
    for (int k = 0; k < n; ++k)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
      stage<<<4, 32>>>(a, k, 0);
  return (now() - start) / repeat;
}

void captured(float *a, cudaStream_t stream, cudaGraph_t *graph, int n) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int t = 0; t < n; ++t)
    relax<<<4, 32, 0, stream>>>(a);
  cudaStreamEndCapture(stream, graph);
}

void fallsBack(float *a, void *fused, void **arguments, int n) {
  if (cudaLaunchCooperativeKernel(fused, 4, 32, arguments) == cudaSuccess)
    return;
  for (int t = 0; t < n; ++t)
    relax<<<4, 32>>>(a);
}

double clockElsewhere();
double timedByUnseenClock(float *a, int repeat) {
  const double start = clockElsewhere();
  for (int i = 0; i < repeat; ++i)
    relax<<<4, 32>>>(a);
  return clockElsewhere() - start;
}

double warmsUp(float *a, int repeat) {
  for (int i = 0; i < 100; ++i)
    relax<<<4, 32>>>(a);
  const double start = now();
  for (int i = 0; i < repeat; ++i) {
    cudaMemset(a, 0, 128);
    relax<<<4, 32>>>(a);
  }
  return (now() - start) / repeat;
}

__global__ void tally(int *count) { atomicAdd(count, 1); }
void onlyCounts(int *count, int n) {
  for (int i = 0; i < n; ++i)
    tally<<<4, 32>>>(count);
}

void countsLevels(float *a, int n, int levels) {
  for (int level = 0; level < levels; ++level)
    stage<<<4, 32>>>(a, 1 << level, 0);
  for (int level = levels; level > 0; --level)
    stage<<<4, 32>>>(a, n / std::pow(4.0f, level - 1), 0);
  for (int width = 1; width < n; width *= 2) {
    stage<<<4, 32>>>(a, width, 0);
    stage<<<4, 32>>>(a, width, 1);
    stage<<<4, 32>>>(a, width, 2);
  }
  for (; levels > 0; --levels, n >>= 1)
    stage<<<4, 32>>>(a, n, 0);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: the gain is large only if 'stage' runs for a few microseconds
    stage<<<4, 32>>>(a, 1 << t % 4, 0);
}

__global__ void walk(float *x) {
  for (int i = 0; i < 4096; ++i)
    x[threadIdx.x] += x[i];
}
void longSteps(float *a, int n) {
  const dim3 huge(256, 256), large(64, 64);
  for (int t = 0; t < n; ++t)
    relax<<<huge, 256>>>(a);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<large, 256>>>(a);
  for (int t = 0; t < n; ++t)
    walk<<<64, 256>>>(a);
}

__global__ void column(float *x, int n) {
  for (int i = 0; i < n; ++i)
    x[threadIdx.x] += x[i];
}
__global__ void strided(float *x, int n) {
  for (int i = blockIdx.x; i < n; i += gridDim.x)
    x[i] += x[0];
}
__global__ void stridedTwice(float *x, int n) {
  for (int i = blockIdx.x; i < n; i += gridDim.x)
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      x[i * n + j] += x[0];
}
__global__ void neighbours(float *x, const int *first, int n) {
  for (int i = blockIdx.x; i < n; i += gridDim.x)
    for (int j = first[i]; j < first[i + 1]; ++j)
      x[i] += x[j];
}
void threadsThatLoop(float *a, const int *first, int n) {
  for (int t = 0; t < n; ++t)
    column<<<4, 32>>>(a, n);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    strided<<<4, 32>>>(a, n);
  for (int t = 0; t < n; ++t)
    stridedTwice<<<4, 32>>>(a, n);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    neighbours<<<4, 32>>>(a, first, n);
  for (int t = 0; t < n; ++t) {
    relax<<<4, 32>>>(a);
    column<<<4, 32>>>(a, n);
  }
}

void sizesFromInput(float *a, float *b, int n, int m, int steps) {
  const dim3 plane((n + 15) / 16, std::ceil(m / 16.0)), space(n, m, n / 4);
  const int cells = n * m;
  for (int t = 0; t < steps; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<(n + 255) / 256, 256>>>(a);
  for (int t = 0; t < steps; ++t)
    relax<<<plane, 256>>>(a);
  for (int t = 0; t < steps; ++t) {
    sweep<<<(cells + 255) / 256, 256>>>(b, a);
    std::swap(a, b);
  }
  for (int k = 0; k < n; ++k)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    stage<<<plane, 256>>>(a, k, 0);
  for (int k = 0; k < n; ++k)
    stage<<<space, 256>>>(a, k, 0);
}

double lap(int timer);
double timedByNumberedClock(float *a, int repeat) {
  lap(0);
  for (int i = 0; i < repeat; ++i)
    relax<<<4, 32>>>(a);
  return lap(0);
}

void oneLaunchForEachLevel(float *a, int n) {
  for (; n > 1; n /= 2)
    switch (n) {
    case 2: stage<<<1, 2>>>(a, n, 0); break;
    case 4: stage<<<1, 4>>>(a, n, 0); break;
    default: stage<<<1, 8>>>(a, n, 0);
    }
}
