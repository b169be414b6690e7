// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --option cuda-launch-loop.Fix=true
#include "common.h"

// Lets the device repeat a step for as long as a flag says so, in a CUDA graph.
#include "flag-loop.h"

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static __global__ void relax(int *x, void *flag, int limit) {
  if (++x[threadIdx.x] < limit)
    *static_cast<char *>(flag) ^= 1;
}
static __global__ void talk(int *x, int *flag) { *flag = printf("%d", ++*x); }

static void uploaded(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download in every iteration, just to decide whether to go on; test less often, or let the device decide, in a CUDA graph with a 'WHILE' node [cuda-launch-loop]
    more = 0;
    CHECK(cudaMemcpy(again, &more, sizeof more, UP));
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more != 0);
}

static bool untilDone(int *x, int *flag) {
  const bool yes = true;
  for (bool done = false; !done;) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
    if (cudaMemcpy(flag, &yes, sizeof(bool), UP) != cudaSuccess)
      return false;
    relax<<<4, N>>>(x, flag, 100);
    if (cudaMemcpy(&done, flag, sizeof(bool), DOWN) != cudaSuccess)
      return false;
  }
  return true;
}

static void step(int *x, int *again) { relax<<<4, N>>>(x, again, 100); }
static void cleared(int *x, int *again) {
  while (true) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
    CHECK(cudaMemset(again, 0, sizeof(int)));
    step(x, again);
    int more;
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
    if (!more)
      break;
  }
}

static void keepCounted(int *x, int *again, int limit) {
  int more, steps = 0;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+3]]:5: note: there is no fix: the loop also does this
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
    ++steps;
  } while (more);
  printf("%d", steps);
}

static void keepArgumentChanges(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+1]]:13: note: there is no fix: its arguments may change here
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
    --limit;
  } while (more);
}

static void keepThreshold(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+3]]:12: note: there is no fix: this does more than test whether the downloaded integer is zero
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more > limit);
}

static void keepReal(int *x, int *again, int limit) {
  float more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+3]]:12: note: there is no fix: this does more than test whether the downloaded integer is zero
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepLowByte(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+3]]:12: note: there is no fix: this does more than test whether the downloaded integer is zero
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (static_cast<char>(more));
}

static void keepSecondTest(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+3]]:12: note: there is no fix: this does more than test whether the downloaded integer is zero
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more && limit);
}

static void keepStartChanges(int *x, int *again, int limit) {
  int more = limit;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: the loop also does this
    CHECK(cudaMemcpy(again, &more, sizeof more, UP));
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepOtherUpload(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: the loop also does this
    more = 0;
    CHECK(cudaMemcpy(x, &more, sizeof more, UP));
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepOtherStream(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: this may use another stream
    relax<<<4, N, 0, cudaStreamPerThread>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepPrinting(int *x, int *again, int limit) {
  int more;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: more device output is queued here, and may overwrite the earlier
    talk<<<limit, N>>>(x, again);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

int main(int n, char **) {
  int *x = deviceInts(), *flag = deviceInts();
  uploaded(x, flag, n);
  untilDone(x, flag);
  cleared(x, flag);
  keepCounted(x, flag, n);
  keepArgumentChanges(x, flag, n);
  keepThreshold(x, flag, n);
  keepReal(x, flag, n);
  keepLowByte(x, flag, n);
  keepSecondTest(x, flag, n);
  keepStartChanges(x, flag, n);
  keepOtherUpload(x, flag, n);
  keepOtherStream(x, flag, n);
  keepPrinting(x, flag, n);
}
