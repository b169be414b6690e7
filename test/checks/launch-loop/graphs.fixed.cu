#include "common.h"
// Repeats the same launches, from a CUDA graph if they can be captured.
class ReplayedLaunches {
public:
  ~ReplayedLaunches() {
    if (graph_)
      cudaGraphExecDestroy(graph_);
  }

  template <typename Launches> void run(cudaStream_t stream, Launches launches) {
    const bool healthy = cudaPeekAtLastError() == cudaSuccess;
    if (healthy && calls_ < 3 && ++calls_ == 3)
      capture(stream, launches);
    if (!healthy || !graph_ || cudaGraphLaunch(graph_, stream) != cudaSuccess)
      launches(stream);
  }

private:
  template <typename Launches> void capture(cudaStream_t stream, Launches launches) {
    cudaStreamCaptureStatus capturing;
    cudaStream_t own = nullptr;
    cudaGraph_t recorded = nullptr;
    if (cudaStreamIsCapturing(stream, &capturing) == cudaSuccess &&
        capturing == cudaStreamCaptureStatusNone &&
        cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking) == cudaSuccess &&
        cudaStreamBeginCapture(own, cudaStreamCaptureModeThreadLocal) == cudaSuccess) {
      launches(own);
      if (cudaStreamEndCapture(own, &recorded) != cudaSuccess ||
          cudaPeekAtLastError() != cudaSuccess ||
          cudaGraphInstantiateWithFlags(&graph_, recorded, 0) != cudaSuccess)
        graph_ = nullptr;
    }
    if (recorded)
      cudaGraphDestroy(recorded);
    if (own)
      cudaStreamDestroy(own);
    cudaGetLastError();
  }

  cudaGraphExec_t graph_ = nullptr;
  int calls_ = 0;
};

static __global__ void relax(int *x, float weight) { x[threadIdx.x] += weight * x[0]; }

static int converge(int *x, int *norm, int limit) {
  {
    ReplayedLaunches launches;
    for (int i = 1; i <= limit; ++i) {
      launches.run(0, [&](cudaStream_t launch_stream) {
        fill<<<1, 1, 0, launch_stream>>>(norm);
        CHECK(cudaGetLastError());
        relax<<<4, N, 0, launch_stream>>>(x, 0.5f);
      });
      if (cudaGetLastError() != cudaSuccess)
        return -1;
      if (i % 25 == 0 && download(norm) == 0)
        return i;
    }
  }
  return limit;
}

static void keepLaunches(int *x, int limit, float weight, cudaStream_t stream) {
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N, 0, stream>>>(x, weight);
    fill<<<4, N>>>(x);
    if ((i & 31) == 0)
      printf("%d\n", download(x));
  }
  for (int i = 0, since = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, weight);
    if (cudaGetLastError() != cudaSuccess)
      break;
    fill<<<4, N>>>(x);
    if (++since >= 10) {
      since = 0;
      printf("%d\n", download(x));
    }
  }
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, weight);
    if (i % 10 != 9)
      continue;
    weight = download(x);
  }
}

static void step(int *x) { relax<<<4, N>>>(x, 1); }
static void keepHelper(int *x, int limit) {
  for (int i = 0; i < limit; ++i) {
    CHECK(cudaMemsetAsync(x, 0, sizeof(int)));
    step(x);
  }
}

static void flags(int *x, int *again) {
  int flag;
  do {
    flag = 0;
    CHECK(cudaMemcpy(again, &flag, sizeof flag, cudaMemcpyHostToDevice));
    add<<<4, N>>>(again, x);
    fill<<<4, N>>>(x);
    CHECK(cudaMemcpy(&flag, again, sizeof flag, cudaMemcpyDeviceToHost));
  } while (flag);
  for (bool done = false; !done;) {
    relax<<<4, N>>>(x, 1);
    if (download(x) == 0)
      done = true;
  }
}

static void hostIsNeeded(int *x, int limit) {
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, 1);
    if (i % 2 == 0)
      printf("%d\n", download(x));
  }
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, 1);
    if (i % 25 != 0)
      printf("%d\n", download(x));
  }
  for (int size = 1; size != 0; size = download(x))
    relax<<<size, N>>>(x, 1);
}

int main(int limit, char **) {
  int *x = deviceInts(), *norm = deviceInts();
  keepLaunches(x, limit, 1, cudaStreamPerThread);
  keepHelper(x, limit);
  flags(x, norm);
  hostIsNeeded(x, limit);
  return converge(x, norm, limit);
}
