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
  cudaMemcpy(d, &frame, BYTES, cudaMemcpyHostToDevice);
  add<<<1, N>>>(sum, d);
  add<<<1, N>>>(sum, d);
}

static void keepFirstMember(int *d, int *sum) {
  Frame frame = {};
  cudaMemcpy(d, &frame, BYTES, cudaMemcpyHostToDevice);
  add<<<1, N>>>(sum, d);
  cudaMemcpy(d, frame.values, BYTES, cudaMemcpyHostToDevice);
  add<<<1, N>>>(sum, d);
}

static void keepOtherStride(int *d, int *sum) {
  const int first[4] = {1}, second[4] = {2};
  void *raw = d;
  CHECK(cudaMemcpy((Cell *)raw + 8, first, 16, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(d + 8, second, 16, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
}

static void keepForWiderMember(int *d, int *sum) {
  union {
    Cell head;
    int words[N + 1];
  } shared = {};
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(d, &shared.words[1], BYTES, cudaMemcpyHostToDevice);
    add<<<1, N>>>(sum, d);
    shared.head = -step;
  }
}

static void keepForSharedBlock(int *d, int *sum) {
  void *block = calloc(2, BYTES);
  Cell *cells = (Cell *)block;
  const int *words = (int *)block + N;
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(d, words, BYTES, cudaMemcpyHostToDevice);
    add<<<1, N>>>(sum, d);
    cells[N - 1] += 1;
  }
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
  case 4: keepForWiderMember(d, sum); break;
  case 5: keepForSharedBlock(d, sum); break;
  case 6: return guardsSignedBound(d, rand() - 1);
  }
  return download(sum);
}
