#include "common.h"

#define DOWNLOAD(to, from) CHECK(cudaMemcpy(to, from, sizeof(int), cudaMemcpyDeviceToHost))

static void logged(int *state, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    if (step % 25 == 0) {
      // For the log.
      DOWNLOAD(&energy, state);
      printf("%d\n", energy);
    }
  }
  printf("%d\n", download(state));
}

static void unbracedAndNested(int *state, int steps, bool verbose) {
  for (int step = 0; step < steps; ++step) {
    int energy;
    fill<<<1, N>>>(state);
    if (verbose) {
      if (step % 25 == 0) {
        DOWNLOAD(&energy, state);
        printf("%d\n", energy);
      }
    }
  }
  printf("%d\n", download(state));
}

static void skipsTheRest(int *state, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    if (step % 25 != 0)
      continue;
    DOWNLOAD(&energy, state);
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
    if (step % 25 == 1)
      printf("%d\n", history[step - 1]);
  }
  printf("%d\n", download(state));
}

static void keepAheadOfKernel(int *state, int steps) {
  int energy;
  for (int step = 0; step < steps; ++step) {
    DOWNLOAD(&energy, state);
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
    if (step % 25 == 0)
      printf("%d\n", energy);
  }
  puts("done");
}

static void uploads(int *state, int *input, const int *table, int steps) {
  for (int step = 0; step < steps; ++step) {
    const float time = 0.5f * step;
    CHECK(cudaMemcpy(input, &time, sizeof time, cudaMemcpyHostToDevice));
    add<<<1, N>>>(state, input);
  }
  for (int step = 0; step < 4; ++step) {
    CHECK(cudaMemcpyAsync(input, table + step, sizeof(int), cudaMemcpyHostToDevice));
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
