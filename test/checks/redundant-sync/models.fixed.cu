#include "common.h"
#include <cufft.h>
#include <cusparse.h>

static cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

static cudaGraphExec_t record(int *data) {
  const cudaStream_t stream = newStream();
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
  fill<<<1, N, 0, stream>>>(data);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  return runnable;
}

static int betweenReplays(int n) {
  int *d = deviceInts();
  const cudaGraphExec_t runnable = record(d);
  cudaGraphLaunch(runnable, 0);
  cudaGraphLaunch(runnable, 0);
  return download(d);
}

static int keepAheadOfReplayedResult(int n) {
  int *p = pinnedInts();
  const cudaGraphExec_t runnable = record(p);
  cudaGraphLaunch(runnable, 0);
  cudaStreamSynchronize(0);
  n = p[0];
  cudaDeviceSynchronize();
  return n;
}

void addNodes(cudaGraphExec_t);

static int keepAheadOfChangedGraph(int n) {
  int *d = deviceInts();
  const cudaGraphExec_t runnable = record(d);
  addNodes(runnable);
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
  cudaGraphLaunch(runnable, 0);
  return download(d);
}

static int aheadOfPlainConfiguration(int n) {
  int *d = deviceInts();
  const cudaLaunchConfig_t configuration{1, N};
  fill<<<1, N>>>(d);
  cudaLaunchKernelEx(&configuration, fill, d);
  return download(d);
}

static int keepAheadOfDependentLaunch(int n) {
  int *d = deviceInts();
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{1, N, 0, 0, &early, 1};
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  cudaLaunchKernelEx(&configuration, fill, d);
  return download(d);
}

static void transform(cufftHandle plan, int *data) {
  cufftExecC2C(plan, (cufftComplex *)data, (cufftComplex *)data, CUFFT_FORWARD);
}

static int behindPlanOnDefaultStream(int n) {
  int *d = deviceInts();
  cufftHandle plan;
  cufftPlan1d(&plan, N / 2, CUFFT_C2C, 1);
  transform(plan, d);
  fill<<<1, N>>>(d);
  return download(d);
}

static void scatter(cudaStream_t stream, int *data) {
  cusparseHandle_t handle;
  cusparseSpVecDescr_t from;
  cusparseDnVecDescr_t to;
  cusparseCreate(&handle);
  cusparseSetStream(handle, stream);
  cusparseCreateSpVec(&from, N, N, deviceInts(), deviceInts(),
                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&to, N, data, CUDA_R_32F);
  cusparseScatter(handle, from, to);
}

static int onHandlesStream(int n) {
  int *d = deviceInts();
  const cudaStream_t stream = newStream();
  scatter(stream, d);
  fill<<<1, N, 0, stream>>>(d);
  cudaDeviceSynchronize();
  return download(d);
}

static int keepBehindDescriptor(int n) {
  int *d = deviceInts();
  scatter(newStream(), d);
  cudaDeviceSynchronize();
  fill<<<1, N>>>(d);
  return download(d);
}

int main(int, char **argv) {
  const int n = atoi(argv[2]);
  switch (atoi(argv[1])) {
  case 1: return betweenReplays(n);
  case 2: return keepAheadOfReplayedResult(n);
  case 3: return keepAheadOfChangedGraph(n);
  case 4: return aheadOfPlainConfiguration(n);
  case 5: return keepAheadOfDependentLaunch(n);
  case 6: return behindPlanOnDefaultStream(n);
  case 7: return onHandlesStream(n);
  case 8: return keepBehindDescriptor(n);
  }
}
