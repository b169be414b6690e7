// RUN: %check_cuda_tidy %s
// Two handlers are alike only if they hand the same things to the same code.
#include "common.h"
#include <cstdlib>

void save(const int *);
void complain(const char *, int);

#define THROW(call) do { if ((call) != cudaSuccess) throw 1; } while (0)
#define FETCH cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost)

static int sameArguments(int code) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { complain("lost", code); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (FETCH) { complain("lost", code); exit(1); }
  return h[0];
}

static int keepOtherText(int code) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { complain("lost", code); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { complain("late", code); exit(1); }
  return h[0];
}

static int keepOtherNumber(int code, int other) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { complain("lost", code); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { complain("lost", other); exit(1); }
  return h[0];
}

static int keepOtherArray() {
  int *d = deviceInts(), h[N], early[N] = {}, late[N] = {};
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { save(early); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) { save(late); exit(1); }
  return h[0];
}

static int keepAheadOfWhatIsSaved() {
  int *d = deviceInts(), h[N], state[N] = {};
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { save(state); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  state[0] = 1;
  if (FETCH) { save(state); exit(1); }
  return h[0];
}

static int keepWriteToFile(int step) {
  int *d = deviceInts(), h[N];
  FILE *resume = fopen("resume", "w");
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0)) { fprintf(resume, "%d", step); exit(1); }
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
  if (FETCH) exit(1);
  return h[0];
}

static void fetchOrTerminate(int *h, int *d) noexcept { THROW(FETCH); }

static int keepAheadOfNoexcept() {
  int *d = deviceInts(), h[N];
  try {
    fill<<<1, N>>>(d);
    THROW(cudaStreamSynchronize(0));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE-8]]:57: note: there is no fix: a fault would be handled differently here
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [other-handler]
    fetchOrTerminate(h, d);
  } catch (int) {
    return -1;
  }
  return h[0];
}

static bool tryFetch(int *h, int *d) { return FETCH == cudaSuccess; }

static int keepBehindSurvivedFailure() {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  if (!tryFetch(h, d))
    h[0] = -1;
  THROW(cudaStreamSynchronize(0));
  // CHECK-REFUSED: :[[@LINE-1]]:3: [fault-at-exit]
  return h[0];
}

static int keepAheadOfInactiveTextInBranch(int steps) {
  int *d = deviceInts(), *pinned, total = 0;
  cudaMallocHost(&pinned, BYTES);
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(pinned);
    cudaStreamSynchronize(0);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [memory-in-use]
    if (step % 10 == 0) {
#ifdef FIRST_TOO
      total += pinned[0];
#endif
      total += pinned[1];
    }
  }
  return total + download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return sameArguments(n);
  case 2: return keepOtherText(n);
  case 3: return keepOtherNumber(n, n + 1);
  case 4: return keepOtherArray();
  case 5: return keepAheadOfWhatIsSaved();
  case 6: return keepWriteToFile(n);
  case 7: return keepAheadOfNoexcept();
  case 8: return keepBehindSurvivedFailure();
  case 9: return keepAheadOfInactiveTextInBranch(n);
  }
}
