// RUN: %check_cuda_tidy %s --checks=cuda-default-stream,cuda-missing-sync,cuda-illegal-capture
#include "common.h"
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

static const float Two = 2;
static __global__ void bump(float *v) { v[threadIdx.x] += 1; }

static float *deviceFloats() {
  float *pointer;
  cudaMalloc(&pointer, BYTES);
  return pointer;
}

void neverBound(float *x, cudaStream_t stream) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSscal(handle, N, &Two, x, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, because its handle has been given no other, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  cublasSetStream(handle, stream);
  cublasSscal(handle, N, &Two, x, 1);
}

void callersHandle(cublasHandle_t handle, float *x, cudaStream_t stream) {
  bump<<<1, N, 0, stream>>>(x);
  cublasSscal(handle, N, &Two, x, 1);
}

void setsUpAheadOfBinding(float *x, cudaStream_t stream) {
  curandGenerator_t generator;
  cusolverDnHandle_t solver;
  int size;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandSetPseudoRandomGeneratorSeed(generator, 1);
  curandSetStream(generator, stream);
  curandGenerateUniform(generator, x, N);
  cusolverDnCreate(&solver);
  cusolverDnSgetrf_bufferSize(solver, 8, 8, x, 8, &size);
}

void oneOfTwoPlans(cufftComplex *x, cudaStream_t stream) {
  cufftHandle forward, inverse;
  cufftPlan1d(&forward, N, CUFFT_C2C, 1);
  cufftPlan1d(&inverse, N, CUFFT_C2C, 1);
  cufftSetStream(forward, stream);
  cufftExecC2C(forward, x, x, CUFFT_FORWARD);
  cufftExecC2C(inverse, x, x, CUFFT_INVERSE);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, because its handle has been given no other, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void boundOnFirstUse(float *x, cudaStream_t stream) {
  static cublasHandle_t handle;
  if (!handle) {
    cublasCreate(&handle);
    cublasSetStream(handle, stream);
  }
  cublasSscal(handle, N, &Two, x, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the stream of an earlier call, because its handle is given a stream only when it is created; set the stream each time [cuda-default-stream]
}

void boundOnEachUse(float *x, cudaStream_t stream) {
  static cublasHandle_t handle;
  if (!handle)
    cublasCreate(&handle);
  cublasSetStream(handle, stream);
  cublasSscal(handle, N, &Two, x, 1);
}

class Model {
public:
  explicit Model(cudaStream_t given);
  void step(float *x);

private:
  cudaStream_t stream;
  cublasHandle_t dense;
  curandGenerator_t noise;
};

Model::Model(cudaStream_t given) : stream(given) {
  cublasCreate(&dense);
  cublasSetStream(dense, stream);
  curandCreateGenerator(&noise, CURAND_RNG_PSEUDO_DEFAULT);
}

void Model::step(float *x) {
  curandGenerateUniform(noise, x, N);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, because its handle has been given no other, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
  cublasSscal(dense, N, &Two, x, 1);
}

void boundToEarlierStream(float *x, float *y, cudaStream_t first,
                          cudaStream_t second) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, first);
  bump<<<1, N, 0, second>>>(x);
  cublasSscal(handle, N, &Two, x, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'x', which work on another stream may still be using [cuda-missing-sync]
}

void oneHandleForTwoStreams(float *x, float *y, cudaStream_t first,
                            cudaStream_t second) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, first);
  cublasSscal(handle, N, &Two, x, 1);
  cublasSetStream(handle, second);
  cublasSscal(handle, N, &Two, y, 1);
}

void throughDescriptors(cusparseSpMatDescr_t matrix, cudaStream_t first,
                        cudaStream_t second) {
  float *x = deviceFloats(), *y = deviceFloats(), *z = deviceFloats();
  cusparseHandle_t handle;
  cusparseDnVecDescr_t in, out;
  cusparseCreate(&handle);
  cusparseCreateDnVec(&in, N, x, CUDA_R_32F);
  cusparseCreateDnVec(&out, N, y, CUDA_R_32F);
  cusparseSetStream(handle, first);
  cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &Two, matrix, in, &Two,
               out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, nullptr);
  cusparseDestroyDnVec(in);
  cudaMemcpyAsync(z, x, BYTES, cudaMemcpyDeviceToDevice, second);
  bump<<<1, N, 0, second>>>(y);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'y', which work on another stream may still be using [cuda-missing-sync]
}

void sparseResultIsRecorded(cusparseHandle_t handle, cusparseSpVecDescr_t x,
                            cusparseDnVecDescr_t y, cudaStream_t stream,
                            cudaGraph_t *graph) {
  static float product;
  cusparseSetStream(handle, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cusparseSpVV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, x, y, &product,
               CUDA_R_32F, nullptr);
  cudaStreamEndCapture(stream, graph);
}

void resultDuringCapture(cublasHandle_t handle, float *x, cudaStream_t stream,
                         cudaGraph_t *graph) {
  float norm;
  cublasSetStream(handle, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  cublasSscal(handle, N, &Two, x, 1);
  cublasSnrm2(handle, N, x, 1, &norm);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this library call waits for its result during a capture, which fails and invalidates the capture [cuda-illegal-capture]
  cudaStreamEndCapture(stream, graph);
}

float getsVectorEarly(const float *device, cudaStream_t stream) {
  float *host;
  cudaMallocHost(&host, sizeof(float));
  cublasGetVectorAsync(1, sizeof(float), device, 1, host, 1, stream);
  return *host;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'host' here, which the device may still be writing [cuda-missing-sync]
}
