// RUN: %check_cuda_tidy %s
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
    raise(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+3]]:5: note: there is no fix: this would take effect ahead of the check that guards it
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [guarded-effect]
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+3]]:5: note: there is no fix: this would take effect ahead of the check that guards it
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [guarded-effect]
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+3]]:5: note: there is no fix: this would take effect ahead of the check that guards it
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [guarded-effect]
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
    // CHECK-MESSAGES: common.h:{{[0-9:]+}} note: there is no fix: this would take effect ahead of the check that guards it
    // CHECK-REFUSED: :[[@LINE-3]]:5: [guarded-effect]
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
