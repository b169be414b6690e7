#include "common.h"

static void raise(cudaError_t result) {
  if (result != cudaSuccess)
    throw result;
}

struct Transaction {
  const bool *isComplete;
  ~Transaction() { puts(*isComplete ? "commit" : "roll back"); }
};

struct Tally {
  const int &count;
  ~Tally() { printf("%d\n", count); }
};

template <typename F> struct OnExit {
  F action;
  ~OnExit() { action(); }
};
template <typename F> OnExit(F) -> OnExit<F>;

static int nothingChangesForGuard(int n) {
  int *d = deviceInts(), h[N] = {};
  try {
    int steps = 0;
    Tally tally{steps};
    fill<<<1, N>>>(d);
    raise(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
    steps = 1;
  } catch (cudaError_t) {
    return 1;
  }
  return h[0];
}

static int keepAheadOfFlagOnHeap(int n) {
  int *d = deviceInts(), h[N] = {};
  try {
    bool *isComplete = new bool(false);
    Transaction transaction{isComplete};
    fill<<<1, N>>>(d);
    raise(cudaDeviceSynchronize());
    *isComplete = true;
    raise(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  } catch (cudaError_t) {
    return 1;
  }
  return h[0];
}

static int keepAheadOfCountedStep(int n) {
  int *d = deviceInts(), h[N] = {};
  try {
    int steps = 0;
    Tally tally{steps};
    fill<<<1, N>>>(d);
    raise(cudaDeviceSynchronize());
    steps = 1;
    raise(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  } catch (cudaError_t) {
    return 1;
  }
  return h[0];
}

static int keepAheadOfCapturedFlag(int n) {
  int *d = deviceInts(), h[N] = {};
  try {
    bool isSaved = false;
    OnExit guard{[&] { puts(isSaved ? "saved" : "lost"); }};
    fill<<<1, N>>>(d);
    raise(cudaDeviceSynchronize());
    isSaved = true;
    raise(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  } catch (cudaError_t) {
    return 1;
  }
  return h[0];
}

static int keepAheadOfWorkThatGuardSees(int n) {
  int *d = deviceInts(), h[N] = {};
  try {
    int other[N] = {};
    Tally tally{other[1]};
    fill<<<1, N>>>(d);
    raise(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
    work(other);
  } catch (cudaError_t) {
    return 1;
  }
  return h[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return nothingChangesForGuard(rand());
  case 2: return keepAheadOfFlagOnHeap(rand());
  case 3: return keepAheadOfCountedStep(rand());
  case 4: return keepAheadOfCapturedFlag(rand());
  case 5: return keepAheadOfWorkThatGuardSees(rand());
  }
}
