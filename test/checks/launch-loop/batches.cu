// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --option cuda-launch-loop.Fix=true
#include "common.h"
#include <utility>

// Collects launches, and hands them to the device in batches, as CUDA graphs.
#include "launch-batches.h"
// Lets the device repeat a step for as long as a flag says so, in a CUDA graph.
#include "flag-loop.h"

template <typename T> static __global__ void mix(T *out, const T *in, int by) {
  out[threadIdx.x] += in[threadIdx.x] * by;
}

static void swapped(int *now, int *next, int steps) {
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: in most iterations, this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    const dim3 grid(1 + step % 3);
    // The edges come first.
    mix<<<grid, N>>>(next, now, step);
    CHECK(cudaGetLastError());
    mix<<<4, N, 0, 0>>>(now, next, steps);
    std::swap(now, next);
    if (step % 50 == 0)
      printf("%d\n", download(now));
  }
}

static void fills(int *state, int *sum, int steps) {
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: in most iterations, this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    CHECK(cudaMemset(sum, 0, BYTES));
    add<<<1, N>>>(sum, state);
    fill<<<1, N>>>(state);
    cudaMemcpy(state, sum, sizeof(int), cudaMemcpyDeviceToDevice);
    if (step % 10 == 0) {
      puts("saving");
      printf("%d\n", download(sum));
    }
  }
}

static int nested(int *now, int *next, int steps) {
  for (int row = 0; row < steps; ++row)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    for (int column = 0; column < steps; ++column) {
      mix<<<4, N>>>(next, now, row + column);
      if (cudaGetLastError() != cudaSuccess)
        return 1;
      std::swap(now, next);
    }
  return 0;
}

static void halfStep(int *out, int *in);
static void fullStep(int *now, int *next) {
  halfStep(next, now);
  halfStep(now, next);
}
static void halfStep(int *out, int *in) {
  const dim3 block(N);
  add<<<1, block>>>(out, in);
  CHECK(cudaGetLastError());
}
static void helpers(int *now, int *next, int steps) {
  halfStep(now, next);
  for (int step = 0; step < steps; ++step)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    fullStep(now, next);
}

static void stepOn(int *state, int by, cudaStream_t queue) {
  mix<<<1, N, 0, queue>>>(state, state, by);
}
static void handedOn(int *state, int steps, cudaStream_t stream) {
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    stepOn(state, step, stream);
    fill<<<1, N, 0, stream>>>(state);
  }
}

static void flag(int *state, int *again) {
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download in every iteration, just to decide whether to go on; test less often, or let the device decide, in a CUDA graph with a 'WHILE' node [cuda-launch-loop]
    add<<<4, N>>>(again, state);
    fill<<<4, N>>>(state);
    int more;
    CHECK(cudaMemcpy(&more, again, sizeof more, cudaMemcpyDeviceToHost));
    if (!more)
      break;
  } while (true);
}

struct Pair {
  Pair(int *now, int *next) : now(now), next(next) {}
  Pair(const Pair &) = delete;
  int *now, *next;
};

static void keepWhatCannotBeCopied(int *now, int *next, int steps) {
  Pair pair(now, next);
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: its arguments may change here
    mix<<<4, N>>>(pair.next, pair.now, 1);
    std::swap(pair.now, pair.next);
  }
  int weight = 0;
  const int &alias = weight;
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: its arguments may change here
    mix<<<4, N>>>(now, now, weight + alias);
    ++weight;
  }
  for (int step = 0; step < steps; ++step)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+1]]:11: note: there is no fix: it sets a variable that is read later
    mix<<<4, N>>>(now, now, ++weight);
}

static int keepLateFailures(int *state, int steps) {
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: this may fail in a later iteration, and its check would come too late
    mix<<<steps - step - 1, N>>>(state, state, 1);
    if (cudaGetLastError() != cudaSuccess)
      return step;
  }
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+3]]:13: note: there is no fix: this may fail in a later iteration, and its check would come too late
    fill<<<4, N>>>(state);
    if (step > 100)
      mix<<<1, steps>>>(state, state, 1);
    if (cudaGetLastError() != cudaSuccess)
      return step;
  }
  return 0;
}

static cudaStream_t background;
static void stepInBackground(int *state) { fill<<<1, N, 0, background>>>(state); }
static void stepOnce(int *state) { fill<<<1, N>>>(state); }
void (*stepper)(int *) = stepOnce;

static void keepStreams(int *state, int *pinned, int steps) {
  for (int step = 0; step < steps; ++step)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-7]]:44: note: there is no fix: a caller has no name for a value that it uses
    stepInBackground(state);
  for (int step = 0; step < steps; ++step)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE-10]]:36: note: there is no fix: not all callers of this function are known
    stepOnce(state);
  // This fill waits.
  for (int step = 0; step < steps; ++step) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: the loop would stall in each iteration all the same
    cudaMemset(pinned, 0, BYTES);
    mix<<<1, N>>>(state, state, step);
  }
}

int main(int steps, char **) {
  int *now = deviceInts(), *next = deviceInts();
  CHECK(cudaStreamCreate(&background));
  swapped(now, next, steps);
  fills(now, next, steps);
  helpers(now, next, steps);
  handedOn(now, steps, background);
  flag(now, next);
  keepWhatCannotBeCopied(now, next, steps);
  keepStreams(now, pinnedInts(), steps);
  return nested(now, next, steps) + keepLateFailures(now, steps);
}
