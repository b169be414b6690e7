// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
// What nvcc calls unused, although Clang and GCC do not.
#include "common.h"

struct Context {
  cudaStream_t stream;
};

static void copiedStream(const Context &context, int *d) {
  cudaStream_t stream = context.stream;
  fill<<<1, N, 0, context.stream>>>(d);
  CHECK(cudaStreamSynchronize(stream));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  fill<<<1, N, 0, context.stream>>>(d);
}

static void binding(const Context &context, int *d) {
  auto [stream] = context;
  fill<<<1, N, 0, context.stream>>>(d);
  CHECK(cudaStreamSynchronize(stream));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  fill<<<1, N, 0, context.stream>>>(d);
}

template <class... Parts>
static void pack(int *d, const char *format, Parts... parts) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    fprintf(stderr, format, parts...);
    exit(1);
  }
  fill<<<1, N>>>(d);
}

namespace {
struct Solver {
  void wait() const { CHECK(cudaDeviceSynchronize()); }
};
} // namespace

static void keepLastCallOfMethod(const Solver &solver, int *d) {
  fill<<<1, N>>>(d);
  solver.wait();
  fill<<<1, N>>>(d);
}

int main(int n, char **) {
  int *d = deviceInts();
  Context context;
  CHECK(cudaStreamCreate(&context.stream));
  switch (n) {
  case 1: copiedStream(context, d); break;
  case 2: pack(d, "step %d\n", n); break;
  case 3: binding(context, d); break;
  case 4: keepLastCallOfMethod(Solver(), d); break;
  }
  return download(d);
}
