// RUN: %check_cuda_tidy %s --checks=cuda-early-sync,cuda-redundant-sync
#include "common.h"

#define DOWNLOAD(to, from) CHECK(cudaMemcpy(to, from, sizeof(int), cudaMemcpyDeviceToHost))

static void logged(int *state, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // For the log.
    DOWNLOAD(&energy, state);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this download stalls every iteration of the loop, but only a branch reads it; download there instead [cuda-early-sync]
    if (step % 25 == 0) {
      printf("%d\n", energy);
    }
  }
  printf("%d\n", download(state));
}

static void unbracedAndNested(int *state, int steps, bool verbose) {
  for (int step = 0; step < steps; ++step) {
    int energy;
    fill<<<1, N>>>(state);
    DOWNLOAD(&energy, state);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this download stalls every iteration of the loop, but only a branch reads it; download there instead [cuda-early-sync]
    if (verbose) {
      if (step % 25 == 0)
        printf("%d\n", energy);
    }
  }
  printf("%d\n", download(state));
}

static void skipsTheRest(int *state, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    DOWNLOAD(&energy, state);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this download stalls every iteration of the loop, but only a branch reads it; download there instead [cuda-early-sync]
    if (step % 25 != 0)
      continue;
    printf("%d\n", energy);
  }
  DOWNLOAD(&energy, state);
  printf("%d\n", energy);
}

static void keepForTheEnd(int *state, int steps) {
  int energy = 0;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    DOWNLOAD(&energy, state);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [used-outside-branch]
    if (step % 25 == 0)
      printf("%d\n", energy);
  }
  printf("%d %d\n", energy, download(state));
}

static void keepForTheNextStep(int *state, int steps) {
  int energy = 0;
  for (int step = 0; step < steps; ++step) {
    const int before = energy;
    fill<<<1, N>>>(state);
    DOWNLOAD(&energy, state);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [used-outside-branch]
    if (step % 25 == 0)
      printf("%d\n", energy - before);
  }
  printf("%d\n", download(state));
}

static void keepHistory(int *state) {
  int history[100];
  for (int step = 0; step < 100; ++step) {
    fill<<<1, N>>>(state);
    DOWNLOAD(&history[step], state);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [arguments-change]
    if (step % 25 == 1)
      printf("%d\n", history[step - 1]);
  }
  printf("%d\n", download(state));
}

static void keepAheadOfKernel(int *state, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    DOWNLOAD(&energy, state);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [device-used-again]
    fill<<<1, N>>>(state);
    if (step % 25 == 0)
      printf("%d\n", energy);
  }
  printf("%d\n", download(state));
}

static void keepAsTheWait(int *state, int *shared, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    shared[0] = step;
    add<<<1, N>>>(state, shared);
    DOWNLOAD(&energy, state);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [memory-in-use]
    if (step % 25 == 0)
      printf("%d\n", energy);
  }
  printf("%d\n", download(state));
}

static void keepAsTheCheck(int *state, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    DOWNLOAD(&energy, state);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this download stalls every iteration of the loop, but only a branch reads it; download there instead [cuda-early-sync]
    // CHECK-MESSAGES: :[[@LINE+6]]:3: note: there is no fix: results would be used here with a fault unreported
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [fault-at-use]
    if (step % 25 == 0)
      printf("%d\n", energy);
  }
  puts("done");
}

static void uploads(int *state, int *input, const int *table, int steps) {
  for (int step = 0; step < steps; ++step) {
    const float time = 0.5f * step;
    CHECK(cudaMemcpy(input, &time, sizeof time, cudaMemcpyHostToDevice));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this small upload waits for the kernels in every iteration; pass the values as arguments of a kernel, or copy asynchronously from memory that stays as it is [cuda-early-sync]
    add<<<1, N>>>(state, input);
  }
  for (int step = 0; step < 4; ++step) {
    CHECK(cudaMemcpy(input, table + step, sizeof(int), cudaMemcpyHostToDevice));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this small upload waits for the kernels in every iteration; pass the values as arguments of a kernel, or copy asynchronously from memory that stays as it is [cuda-early-sync]
    add<<<1, N>>>(state, input);
  }
  // This loop stalls anyway, and the next only resets a counter.
  for (int step = 0; step < steps; ++step) {
    CHECK(cudaMemcpy(input, &step, sizeof step, cudaMemcpyHostToDevice));
    add<<<1, N>>>(state, input);
    printf("%d\n", download(state));
  }
  const int zero = 0;
  for (int step = 0; step < steps; ++step) {
    CHECK(cudaMemcpy(state, &zero, sizeof zero, cudaMemcpyHostToDevice));
    fill<<<1, N>>>(state);
  }
  printf("%d\n", download(state));
}

int main(int steps, char **) {
  int *state = deviceInts();
  const int table[] = {3, 1, 4, 1};
  logged(state, steps);
  unbracedAndNested(state, steps, steps > 9);
  skipsTheRest(state, steps);
  keepForTheEnd(state, steps);
  keepForTheNextStep(state, steps);
  keepHistory(state);
  keepAheadOfKernel(state, steps);
  keepAsTheWait(state, pinnedInts(), steps);
  keepAsTheCheck(state, steps);
  uploads(state, deviceInts(), table, steps);
}
