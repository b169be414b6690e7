// Addresses that are equal, and a loop that always runs, in this build alone.
#include "common.h"

#ifdef WIDE
typedef long Cell;
#else
typedef int Cell;
#endif
#ifdef SIGNED_INDEX
typedef long Index;
#else
typedef size_t Index;
#endif

struct Frame {
#ifdef WITH_HEADER
  int header[4];
#endif
  int values[N];
};

static void sameFrame(int *d, int *sum) {
  Frame frame = {};
  CHECK(cudaMemcpy(d, &frame, BYTES, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
  add<<<1, N>>>(sum, d);
}

static void keepFirstMember(int *d, int *sum) {
  Frame frame = {};
  CHECK(cudaMemcpy(d, &frame, BYTES, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
  CHECK(cudaMemcpy(d, frame.values, BYTES, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
}

static void keepOtherStride(int *d, int *sum) {
  const int first[4] = {1}, second[4] = {2};
  void *raw = d;
  CHECK(cudaMemcpy((Cell *)raw + 8, first, 16, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(d + 8, second, 16, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
}

static int guardsSignedBound(int *d, Index last) {
  int h[N] = {};
  for (Index step = 0; step <= last; ++step) {
    fill<<<1, N>>>(d);
  }
  if (last >= 0) {
    CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  }
  return h[0];
}

int main(int n, char **) {
  int *d = deviceInts(), *sum = deviceInts();
  switch (n) {
  case 1: sameFrame(d, sum); break;
  case 2: keepFirstMember(d, sum); break;
  case 3: keepOtherStride(d, sum); break;
  case 4: return guardsSignedBound(d, rand() - 1);
  }
  CHECK(cudaDeviceSynchronize());
  return download(sum);
}
