#include "common.h"

static int comments(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);

  // Compute the reference.
  work(other); // Slow.
  // Fetch the result.
  CHECK(cudaMemcpy(h, d, BYTES, // All of it.
      cudaMemcpyDeviceToHost)); // Blocks.
  return h[0] + other[0];
}

static int unbracedBody(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  if (n > 1)
    {}
  else
    puts("");
  return download(d);
}

static int unbracedLoop(int n) {
  int *p = pinnedInts();
  if (n > 1) {
    for (int i = 0; i < n; ++i) {
      fill<<<1, N>>>(p);
    }
    cudaDeviceSynchronize();
  }
  return p[0];
}

static int oneLine(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d); fill<<<1, N>>>(d);
  return download(d);
}

static int keepShadowedName(int n) {
  int *d = deviceInts(), h[N], other[N];
  {
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    int *d = other;
    work(d);
  }
  return h[0];
}

#define EMPTY

static int commentThatStartsEarlier(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  work(other) EMPTY;
  /* fill<<<1, N>>>(d);
  /* Download. */
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return h[0] + other[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return comments(n);
  case 2: return unbracedBody(n);
  case 3: return unbracedLoop(n);
  case 4: return oneLine(n);
  case 5: return keepShadowedName(n);
  case 6: return commentThatStartsEarlier(n);
  }
}
