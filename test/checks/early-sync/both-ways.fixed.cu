// One run of the fixes does what two could.
#include "common.h"

static int sinkAndHoist(int *d) {
  int first[N] = {}, second[N] = {}, result[N];
  fill<<<1, N>>>(d);
  work(first);
  work(second);
  cudaMemcpy(result, d, BYTES, cudaMemcpyDeviceToHost);
  const int seen = result[0];
  return seen + first[1] + second[1];
}

static int keepDependentWork(int *d) {
  int first[N] = {}, result[N];
  fill<<<1, N>>>(d);
  work(first);
  cudaMemcpy(result, d, BYTES, cudaMemcpyDeviceToHost);
  first[0] = result[0];
  work(first);
  return first[1];
}

static void fetch(int *to, const int *from) {
  cudaMemcpy(to, from, BYTES, cudaMemcpyDeviceToHost);
}

static int deleteInAndMoveWrapper(int *d) {
  int other[N] = {}, result[N];
  fill<<<1, N>>>(d);
  work(other);
  fetch(result, d);
  return result[0] + other[1];
}

int main(int n, char **) {
  int *d = deviceInts();
  return n > 2 ? sinkAndHoist(d) : n ? keepDependentWork(d) : deleteInAndMoveWrapper(d);
}
