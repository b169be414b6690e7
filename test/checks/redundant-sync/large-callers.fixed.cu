#include "common.h"

// Each level doubles the graph, with other pointers for each call.
template <int Depth> static void spread(int **buffers) {
  if constexpr (Depth == 0) {
    cudaMemset(*buffers, 0, BYTES);
  } else {
    spread<Depth - 1>(buffers);
    spread<Depth - 1>(*reinterpret_cast<int ***>(buffers + Depth));
  }
}

static void forward(int *state) {
  fill<<<1, N>>>(state);
}

static void keepForTheCallersClock(int *state) {
  fill<<<1, N>>>(state);
  cudaDeviceSynchronize();
}

template <int Depth> static long train(int **buffers) {
  if constexpr (Depth > 0) {
    return train<Depth - 1>(buffers);
  } else {
    for (int step = 0; step < 100; ++step)
      forward(*buffers);
    keepForTheCallersClock(*buffers);
    return clock();
  }
}

int main() {
  int *buffers[32] = {deviceInts()};
  spread<16>(buffers);
  return train<17>(buffers) + download(*buffers);
}
