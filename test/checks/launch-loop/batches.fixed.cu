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
  {
    LaunchBatches launches;
    for (int step = 0; step < steps; ++step) {
      const dim3 grid(1 + step % 3);
      // The edges come first.
      launches.add(0, [&, grid, next, now, step](cudaStream_t launch_stream) {
        mix<<<grid, N, 0, launch_stream>>>(next, now, step);
        CHECK(cudaGetLastError());
        mix<<<4, N, 0, launch_stream>>>(now, next, steps);
      });
      std::swap(now, next);
      if (step % 50 == 0) {
        launches.flush();
        printf("%d\n", download(now));
      }
    }
  }
}

static void fills(int *state, int *sum, int steps) {
  {
    LaunchBatches launches;
    for (int step = 0; step < steps; ++step) {
      launches.add(0, [&](cudaStream_t launch_stream) {
        CHECK(cudaMemsetAsync(sum, 0, BYTES, launch_stream));
        add<<<1, N, 0, launch_stream>>>(sum, state);
        fill<<<1, N, 0, launch_stream>>>(state);
        cudaMemcpyAsync(state, sum, sizeof(int), cudaMemcpyDeviceToDevice, launch_stream);
      });
      if (step % 10 == 0) {
        launches.flush();
        puts("saving");
        printf("%d\n", download(sum));
      }
    }
  }
}

static int nested(int *now, int *next, int steps) {
  {
    LaunchBatches launches;
    for (int row = 0; row < steps; ++row)
      for (int column = 0; column < steps; ++column) {
        launches.add(0, [&, next, now, row, column](cudaStream_t launch_stream) {
          mix<<<4, N, 0, launch_stream>>>(next, now, row + column);
        });
        if (cudaGetLastError() != cudaSuccess)
          return 1;
        std::swap(now, next);
      }
  }
  return 0;
}

static void halfStep(int *out, int *in, cudaStream_t launch_stream = 0);
static void fullStep(int *now, int *next, cudaStream_t launch_stream = 0) {
  halfStep(next, now, launch_stream);
  halfStep(now, next, launch_stream);
}
static void halfStep(int *out, int *in, cudaStream_t launch_stream) {
  const dim3 block(N);
  add<<<1, block, 0, launch_stream>>>(out, in);
  CHECK(cudaGetLastError());
}
static void helpers(int *now, int *next, int steps) {
  halfStep(now, next);
  {
    LaunchBatches launches;
    for (int step = 0; step < steps; ++step)
      launches.add(0, [&](cudaStream_t launch_stream) {
        fullStep(now, next, launch_stream);
      });
  }
}

static void stepOn(int *state, int by, cudaStream_t queue) {
  mix<<<1, N, 0, queue>>>(state, state, by);
}
static void handedOn(int *state, int steps, cudaStream_t stream) {
  {
    LaunchBatches launches;
    for (int step = 0; step < steps; ++step) {
      launches.add(stream, [&, step](cudaStream_t stream) mutable {
        stepOn(state, step, stream);
        fill<<<1, N, 0, stream>>>(state);
      });
    }
  }
}

static void flag(int *state, int *again) {
  {
    FlagLoop steps(FlagLoop::WhileSet);
    do {
      steps.run(again, 4, nullptr, [&](cudaStream_t launch_stream) {
        add<<<4, N, 0, launch_stream>>>(again, state);
        fill<<<4, N, 0, launch_stream>>>(state);
      });
      int more;
      CHECK(cudaMemcpy(&more, again, sizeof more, cudaMemcpyDeviceToHost));
      if (!more)
        break;
    } while (true);
  }
}

struct Pair {
  Pair(int *now, int *next) : now(now), next(next) {}
  Pair(const Pair &) = delete;
  int *now, *next;
};

static void keepWhatCannotBeCopied(int *now, int *next, int steps) {
  Pair pair(now, next);
  for (int step = 0; step < steps; ++step) {
    mix<<<4, N>>>(pair.next, pair.now, 1);
    std::swap(pair.now, pair.next);
  }
  int weight = 0;
  const int &alias = weight;
  for (int step = 0; step < steps; ++step) {
    mix<<<4, N>>>(now, now, weight + alias);
    ++weight;
  }
  for (int step = 0; step < steps; ++step)
    mix<<<4, N>>>(now, now, ++weight);
}

static int keepLateFailures(int *state, int steps) {
  for (int step = 0; step < steps; ++step) {
    mix<<<steps - step - 1, N>>>(state, state, 1);
    if (cudaGetLastError() != cudaSuccess)
      return step;
  }
  for (int step = 0; step < steps; ++step) {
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
    stepInBackground(state);
  for (int step = 0; step < steps; ++step)
    stepOnce(state);
  // This fill waits.
  for (int step = 0; step < steps; ++step) {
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
