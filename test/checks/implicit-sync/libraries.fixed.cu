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
    thrust::transform(thrust::cuda::par_nosync, x, x + n, x, thrust::negate<float>());
  }
  if (steps > 0) {
    if (const cudaError_t sync_status = cudaStreamSynchronize(0)) {
      throw thrust::system_error(sync_status, thrust::cuda_category());
    }
  }
}

static void inRun(float *x, int *order, int n, int steps, cudaStream_t stream) {
  for (int step = 0; step < steps; ++step) {
    thrust::sequence(thrust::cuda::par_nosync.on(stream), order, order + n);
    thrust::fill(thrust::cuda::par_nosync.on(stream), x, x + n, 1.0f);
    if (const cudaError_t sync_status = cudaStreamSynchronize(stream)) {
      throw thrust::system_error(sync_status, thrust::cuda_category());
    }
    mix<<<1, 32, 0, stream>>>(x, x);
  }
}

static void keepWaits(float *x, float *shared, int n, int steps, cudaStream_t stream) {
  for (int step = 0; step < steps; ++step) {
    mix<<<1, 32>>>(x, x);
    if (cudaGetLastError() != cudaSuccess)
      return;
    thrust::fill(thrust::device, x, x + n, 1.0f);
  }
  for (int step = 0; step < steps; ++step) {
    thrust::fill(thrust::device, x, x + n, 1.0f);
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
  {
    thrust::device_vector<float> scratch;
    for (int step = 0; step < steps; ++step) {
      scratch.clear();
      scratch.resize(n, 1.0f);
      mix<<<1, 32>>>(x, thrust::raw_pointer_cast(scratch.data()));
    }
  }
}

static void keepTemporary(float *x, int n, int steps, cudaStream_t other) {
  for (int step = 0; step < steps; ++step) {
    thrust::device_vector<float> scratch(n);
    mix<<<1, 32, 0, other>>>(x, thrust::raw_pointer_cast(scratch.data()));
  }
}

float byElement(thrust::device_vector<float> &values, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += values[i];
  for (int i = 0; i < n; ++i)
    values[i] = i;
  for (int i = 0; i < 4; ++i)
    sum += values[i];
  return sum;
}

float solve(cublasHandle_t blas, float *x, float *p, int n, float limit) {
  float dot, norm = 1;
  while (norm > limit) {
    cublasSdot(blas, n, p, 1, p, 1, &dot);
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
