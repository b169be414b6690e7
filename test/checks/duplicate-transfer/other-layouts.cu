// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer --without=unseen-call
// FIXME-WITHOUT: An earlier unseen call keeps the upload in `sameFrame`.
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
  cudaMemcpy(d, &frame, BYTES, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  add<<<1, N>>>(sum, d);
}

static void keepFirstMember(int *d, int *sum) {
  Frame frame = {};
  cudaMemcpy(d, &frame, BYTES, cudaMemcpyHostToDevice);
  add<<<1, N>>>(sum, d);
  cudaMemcpy(d, frame.values, BYTES, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: its source and its destination may differ here
  add<<<1, N>>>(sum, d);
}

static void keepOtherStride(int *d, int *sum) {
  const int first[4] = {1}, second[4] = {2};
  void *raw = d;
  CHECK(cudaMemcpy((Cell *)raw + 8, first, 16, cudaMemcpyHostToDevice));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination is overwritten before anything reads it [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-4]]:24: note: there is no fix: its source and its destination may differ here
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
    CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration overwrites the last one's copy unread; one copy after the loop is enough [cuda-duplicate-transfer]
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
