// A name may stay in the text, and still count as unused.
#include "common.h"
#include <cassert>

#define DROP(...) ((void)0)
#define REQUIRE(test) assert(test)
#ifdef QUIET
#define LOG(text) ((void)0)
#else
#define LOG(text) fputs(text, stderr)
#endif

static int droppedArgument(cudaStream_t stream) {
  int *d = deviceInts();
  DROP(stream);
  fill<<<1, N>>>(d);
  (void)stream;
  return download(d);
}

static int wrappedAssertion(cudaStream_t stream) {
  int *d = deviceInts();
  REQUIRE(stream != cudaStreamPerThread);
  fill<<<1, N>>>(d);
  (void)stream;
  return download(d);
}

static int droppedInOtherBuild(const char *name) {
  int *d = deviceInts();
  LOG(name);
  fill<<<1, N>>>(d);
  (void)name;
  return download(d);
}

static int onlyCounted() {
  int *d = deviceInts(), stage = 0, done = 0;
  fill<<<1, N>>>(d);
  ++stage, done += N;
  (void)&stage; (void)&done;
  return download(d);
}

static int countIsUsed() {
  int *d = deviceInts(), stage = 0;
  fill<<<1, N>>>(d);
  const int last = stage++;
  return download(d) + last;
}

static int hiddenByInnerName(int code) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  (void)&code;
  int sum = download(d);
  for (int code = 0; code < 3; ++code)
    sum += code;
  return sum;
}

struct Queue {
  cudaStream_t stream;
  int id;
};

static int binding(Queue queue) {
  int *d = deviceInts();
  const auto [stream, id] = queue;
  fill<<<1, N>>>(d);
  (void)stream;
  return download(d);
}

static int closure(int rank) {
  int *d = deviceInts();
  auto insist = [rank](cudaError_t status) {
    if (status != cudaSuccess) {
      fprintf(stderr, "%d\n", rank);
      exit(1);
    }
  };
  fill<<<1, N>>>(d);
  (void)&insist;
  return download(d);
}

static int defaults[N] = {1, 2};

static int onlyMeasured() {
  int *d = deviceInts(), h[N] = {};
  (void)&defaults;
  CHECK(cudaMemcpy(d, h, sizeof defaults, cudaMemcpyHostToDevice));
  fill<<<1, N>>>(d);
  return download(d);
}

struct Defaults {
  static constexpr int lane = 1;
};

static int namesakes(int n) {
  cudaStream_t lane = n ? cudaStreamLegacy : 0;
  int *d = deviceInts();
  auto twice = [](int lane) { return 2 * lane; };
  fill<<<1, N>>>(d);
  (void)&lane;
  return download(d) + twice(Defaults::lane);
}

static int setInChain(int n) {
  cudaStream_t lane, other;
  other = lane = 0;
  int *d = deviceInts();
  fill<<<1, N, 0, other>>>(d);
  (void)&lane;
  return download(d) + n;
}

int main(int n, char **) {
  switch (n) {
  case 1: return droppedArgument(0);
  case 2: return wrappedAssertion(0);
  case 3: return droppedInOtherBuild("fill");
  case 4: return onlyCounted();
  case 5: return countIsUsed();
  case 6: return hiddenByInnerName(n);
  case 7: return binding({0, 1});
  case 8: return closure(n);
  case 9: return onlyMeasured();
  case 10: return namesakes(n);
  case 11: return setInChain(n);
  }
}
