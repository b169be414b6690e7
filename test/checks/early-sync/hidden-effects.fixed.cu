#include "common.h"

static struct Log {
  int values[N];
  ~Log() { printf("%d\n", values[0]); }
} atExit;
static struct Idle {
  int values[N];
  ~Idle() {}
} idle;

static int keepAheadOfExitHandler(int n) {
  int *d = deviceInts(), other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(atExit.values, d, BYTES, cudaMemcpyDeviceToHost);
  if (n < 0)
    exit(2);
  work(other);
  return atExit.values[0] + other[0];
}

static int pastIdleDestructor(int n) {
  int *d = deviceInts(), other[N];
  fill<<<1, N>>>(d);
  if (n < 0)
    exit(2);
  work(other);
  cudaMemcpy(idle.values, d, BYTES, cudaMemcpyDeviceToHost);
  return idle.values[0] + other[0];
}

struct Pair {
  int first[N], second[N], count;
};

static int keepCopyThatMaySpanMembers(int n) {
  int *d = deviceInts();
  Pair pair = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(pair.first, d, n, cudaMemcpyDeviceToHost);
  work(pair.second);
  return pair.first[0];
}

static int copyWithinMember() {
  int *d = deviceInts();
  Pair pair = {};
  fill<<<1, N>>>(d);
  work(pair.second);
  cudaMemcpy(pair.first, d, BYTES, cudaMemcpyDeviceToHost);
  return pair.first[0];
}

static int keepWaitThatTrimsPool() {
  int *scratch;
  cudaMallocAsync(&scratch, BYTES, 0);
  fill<<<1, N>>>(scratch);
  cudaFreeAsync(scratch, 0);
  cudaStreamSynchronize(0);
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  return download(d);
}

static float keepAheadOfHostPhase() {
  int *d = deviceInts(), other[N];
  float elapsed;
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  fill<<<1, N>>>(d);
  cudaEventRecord(start);
  cudaEventSynchronize(start);
  work(other);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&elapsed, start, stop);
  return elapsed + other[0];
}

void unseen();

static int behindUnseenCode() {
  int *d = deviceInts(), h;
  cudaMemset(d, 0, BYTES);
  unseen();
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(d);
  }
  cudaDeviceSynchronize();
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  return h;
}

int main(int argc, char **) {
  switch (argc) {
  case 1: return keepAheadOfExitHandler(rand());
  case 2: return pastIdleDestructor(rand());
  case 3: return keepCopyThatMaySpanMembers(rand());
  case 4: return copyWithinMember();
  case 5: return keepWaitThatTrimsPool();
  case 6: return keepAheadOfHostPhase();
  case 7: return behindUnseenCode();
  }
}
