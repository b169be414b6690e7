#pragma once

// Stands for the class that an earlier run of cuda-launch-loop.Fix has added.
struct LaunchBatches {
  template <typename Launches> void add(cudaStream_t stream, Launches launches) {
    flush();
    launches(stream);
  }
  void flush();
};
