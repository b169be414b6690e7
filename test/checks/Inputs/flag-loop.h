#pragma once

// Stands for the class that an earlier run of cuda-launch-loop.Fix has added.
struct FlagLoop {
  enum Repeats { WhileSet, UntilSet };
  explicit FlagLoop(Repeats) {}
  template <typename Step> void run(const void *, size_t, const void *, Step step) {
    ++steps;
    step(0);
  }
  int steps = 0;
};
