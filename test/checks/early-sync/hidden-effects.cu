// RUN: %check_cuda_tidy %s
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
  // CHECK-REFUSED: :[[@LINE-1]]:3: [depends-on-call]
  if (n < 0)
    exit(2);
  work(other);
  return atExit.values[0] + other[0];
}

static int pastIdleDestructor(int n) {
  int *d = deviceInts(), other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(idle.values, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  if (n < 0)
    exit(2);
  work(other);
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
  // CHECK-REFUSED: :[[@LINE-1]]:3: [depends-on-call]
  work(pair.second);
  return pair.first[0];
}

static int copyWithinMember() {
  int *d = deviceInts();
  Pair pair = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(pair.first, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(pair.second);
  return pair.first[0];
}

static int keepWaitThatTrimsPool() {
  int *scratch;
  cudaMallocAsync(&scratch, BYTES, 0);
  fill<<<1, N>>>(scratch);
  cudaFreeAsync(scratch, 0);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [pool-memory]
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
  // CHECK-REFUSED: :[[@LINE-1]]:3: [leaves-timed-region]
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
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
  }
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
