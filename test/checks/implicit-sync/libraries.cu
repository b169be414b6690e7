// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync,cuda-fragmented-transfer --option cuda-implicit-sync.Fix=true --without=unseen-call
// FIXME-WITHOUT: An earlier unseen call keeps the vector in `temporary`.
// Thrust takes long to parse, so this also has the case of cuda-fragmented-transfer.
#include <cstdio>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

static __global__ void mix(float *out, const float *in) { out[threadIdx.x] += in[0]; }

static void inLoop(float *x, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
    mix<<<1, 32>>>(x, x);
    thrust::transform(thrust::device, x, x + n, x, thrust::negate<float>());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this Thrust call waits for its stream, although only work on that stream follows; give it the policy 'thrust::cuda::par_nosync' [cuda-implicit-sync]
  }
}

static void inRun(float *x, int *order, int n, int steps, cudaStream_t stream) {
  for (int step = 0; step < steps; ++step) {
    thrust::sequence(thrust::cuda::par.on(stream), order, order + n);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this Thrust call waits for its stream, although only work on that stream follows; give it the policy 'thrust::cuda::par_nosync' [cuda-implicit-sync]
    thrust::fill(thrust::cuda::par.on(stream), x, x + n, 1.0f);
    mix<<<1, 32, 0, stream>>>(x, x);
  }
}

static void keepWaits(float *x, float *shared, int n, int steps, cudaStream_t stream) {
  for (int step = 0; step < steps; ++step) {
    mix<<<1, 32>>>(x, x);
    if (cudaGetLastError() != cudaSuccess)
      return;
    thrust::fill(thrust::device, x, x + n, 1.0f);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this Thrust call waits for its stream, although only work on that stream follows; give it the policy 'thrust::cuda::par_nosync' [cuda-implicit-sync]
    // CHECK-MESSAGES: :[[@LINE-4]]:9: note: there is no fix: a fault would be handled differently here
  }
  for (int step = 0; step < steps; ++step) {
    thrust::fill(thrust::device, x, x + n, 1.0f);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this Thrust call waits for its stream, although only work on that stream follows; give it the policy 'thrust::cuda::par_nosync' [cuda-implicit-sync]
    // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this may use another stream
    mix<<<1, 32>>>(x, x);
    thrust::fill(thrust::cuda::par.on(stream), x, x + n, 2.0f);
  }
  // The host reads the result, and the last call does not wait.
  for (int step = 0; step < steps; ++step) {
    thrust::fill(thrust::device, shared, shared + n, 1.0f);
    shared[0] += 1;
  }
  for (int step = 0; step < steps; ++step)
    thrust::fill(thrust::cuda::par_nosync, x, x + n, 1.0f);
}

static void temporary(float *x, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
    thrust::device_vector<float> scratch(n, 1.0f);
    // CHECK-MESSAGES: :[[@LINE-1]]:34: warning: this allocates device memory in every iteration, and freeing it waits for the device; reuse one buffer [cuda-implicit-sync]
    mix<<<1, 32>>>(x, thrust::raw_pointer_cast(scratch.data()));
  }
}

static void keepTemporary(float *x, int n, int steps, cudaStream_t other) {
  for (int step = 0; step < steps; ++step) {
    thrust::device_vector<float> scratch(n);
    // CHECK-MESSAGES: :[[@LINE-1]]:34: warning: this allocates device memory in every iteration, and freeing it waits for the device; reuse one buffer [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [other-stream]
    mix<<<1, 32, 0, other>>>(x, thrust::raw_pointer_cast(scratch.data()));
  }
}

float byElement(thrust::device_vector<float> &values, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += values[i];
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: each access to an element on the device is a blocking copy of its own; work on a 'thrust::host_vector', and copy all elements at once [cuda-fragmented-transfer]
  for (int i = 0; i < n; ++i)
    values[i] = i;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each access to an element on the device is a blocking copy of its own; work on a 'thrust::host_vector', and copy all elements at once [cuda-fragmented-transfer]
  for (int i = 0; i < 4; ++i)
    sum += values[i];
  return sum;
}

float solve(cublasHandle_t blas, float *x, float *p, int n, float limit) {
  float dot, norm = 1;
  while (norm > limit) {
    cublasSdot(blas, n, p, 1, p, 1, &dot);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits for this result in every iteration, only to send it back; keep it on the device with 'CUBLAS_POINTER_MODE_DEVICE' [cuda-implicit-sync]
    const float alpha = -1 / dot;
    cublasSaxpy(blas, n, &alpha, p, 1, x, 1);
    // The host tests this one.
    cublasSnrm2(blas, n, x, 1, &norm);
    cublasSscal(blas, n, &norm, p, 1);
  }
  return norm;
}

int main(int n, char **) {
  float *x, *shared;
  int *order;
  cudaStream_t stream;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&order, n * sizeof(int));
  cudaMallocHost(&shared, n * sizeof(float));
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  temporary(x, n, 9 * n);
  inLoop(x, n, 9 * n);
  inRun(x, order, n, 9 * n, stream);
  keepWaits(x, shared, n, 9 * n, stream);
  keepTemporary(x, n, 9 * n, stream);
}
