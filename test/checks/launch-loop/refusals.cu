// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --option cuda-launch-loop.Fix=true --option cuda-launch-loop.Cooperative=true
#include <cstdlib>

__global__ void plain(float *x, float t) { x[threadIdx.x] += x[0] + t; }
__global__ void returns(float *x, int t) {
  if (threadIdx.x > t)
    return;
  x[threadIdx.x] += x[0];
}
__global__ void cached(float *x, int t) { x[threadIdx.x] += __ldg(x + t); }
__device__ float first(const float *__restrict__ x) { return *x; }
__global__ void restricted(float *x, int t) { x[t] += first(x); }
__global__ void assembly(float *x, int t) {
  x[t] += x[0];
  asm volatile("exit;");
}
__global__ void configured(float *x, int t) {
#ifdef __CUDA_ARCH__
  x[0] = __ldg(x + 1);
#endif
  x[t] += x[0];
}
template <int N> __global__ void generic(float *x, int t) { x[t] += x[N]; }
__global__ void unseen(float *x, int t);
__global__ void below(float *x, int t);

void kernels(float *x, int n) {
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'returns' returns early
    returns<<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'cached' may read through a cache that only a launch refreshes
    cached<<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'restricted' may read through a cache that only a launch refreshes
    restricted<<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'assembly' runs code that cannot be seen
    assembly<<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'configured' runs code that cannot be seen
    configured<<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'generic' is a template
    generic<1><<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as a kernel's body is not visible
    unseen<<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'below' is not defined above, in this file and namespace
    below<<<4, 32>>>(x, t);
}
__global__ void below(float *x, int t) { x[t] += x[0]; }

#define STEP(x, t) plain<<<4, 32>>>(x, t)
int counter;
void counts(cudaError_t status) { counter += status == cudaSuccess; }

void loops(float *x, const float *table, int n, int &alias, float dt) {
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the launches differ in their shape
    plain<<<t + 1, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the shape cannot be computed ahead of the loop
    plain<<<128 / n, 32>>>(x, t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, t * dt + 1);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, table[t]);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, alias + t);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as a macro holds the launch
    STEP(x, t);
  for (int t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, t);
    if (cudaGetLastError() == cudaSuccess && t == 50)
      break;
  }
  for (int t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, counter);
    counts(cudaGetLastError());
  }
  if (n > 9)
    for (int t = 0; t < n; ++t)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    // CHECK-MESSAGES: :[[@LINE-2]]:5: note: there is no fix, as no variable can be declared ahead of the loop
      plain<<<4, 32>>>(x, t);
  for (int t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the preprocessor has a part in the loop
    plain<<<4, 32>>>(x, t);
#ifdef DEBUG
    cudaDeviceSynchronize();
#endif
  }
}

template <typename Count> void generically(float *x, Count n) {
  for (Count t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop is in a template
    plain<<<4, 32>>>(x, t);
}
template void generically(float *, int);
template void generically(float *, long);

struct Inline {
  void run(float *x, int n) {
    for (int t = 0; t < n; ++t)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    // CHECK-MESSAGES: :[[@LINE-2]]:5: note: there is no fix, as no kernel can stand ahead of this function
      plain<<<4, 32>>>(x, t);
  }
};

void inOneBuild(float *x, int n) {
#ifndef SKIP
  n *= 2;
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the preprocessor has a part in the loop
    plain<<<4, 32>>>(x, t);
#endif
}

void withItsOwnMacro(float *x, int n) {
#define LAST (n - 1)
  n *= 2;
  for (int t = 0; t < LAST; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the preprocessor has a part in the loop
    plain<<<4, 32>>>(x, t);
}

void bump() { ++counter; }
void bumps(cudaError_t) { bump(); }
cudaError_t expires(int t) { return t > 50 ? cudaErrorUnknown : cudaGetLastError(); }

// The host's loop and the device's would take different steps.
void partWays(float *x, int n, int t, cudaError_t earlier) {
  while (t < n)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, t++);
  while (t < 2 * n) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, t);
    if (cudaGetLastError() == cudaSuccess)
      ++t;
    t += 2;
  }
  for (t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, t);
    if (earlier != cudaSuccess)
      break;
  }
  for (t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, t);
    if (expires(t) != cudaSuccess)
      break;
  }
  for (t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the loop does more than launch, swap and compute with integers and pointers
    plain<<<4, 32>>>(x, counter);
    bumps(cudaGetLastError());
  }
}

template <int N> __device__ void stage(float *x) {
  __shared__ float tile[N];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] += tile[0];
}
__global__ void wide(float *x) { stage<8000>(x); }
__global__ void wider(float *x) { stage<9000>(x); }
__global__ void named(float *x, int t) { x[t] += __func__[t]; }

void bodies(float *x, int n) {
  for (int t = 0; t < n; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the kernels' shared memory does not fit in one
    wide<<<4, 32>>>(x);
    wider<<<4, 32>>>(x + t);
  }
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as 'named' uses its own name
    named<<<4, 32>>>(x, t);
}

void forgetsItsStream(float *x, int n, cudaStream_t stream) {
  cudaMemsetAsync(x, 0, 128, stream);
  for (int t = 0; t < n; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix, as the launches name no stream, in a function that uses one
    plain<<<4, 32>>>(x, t);
}
