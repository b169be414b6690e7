//===- stopwatch.cpp - The time of a program, less that of its context ----===//
///
/// \file
/// predictions.py preloads this. Making and destroying a CUDA context varies by
/// more than most fixes save, so both happen off the clock.
///
//===----------------------------------------------------------------------===//

#include <chrono>
#include <cstdlib>
#include <cuda.h>
#include <string>
#include <unistd.h>

static int Channel;
static std::chrono::steady_clock::time_point Start;

/// Sends a line, and waits for leave to go on.
static void report(const std::string &Text) {
  char Answer = 0;
  if (write(Channel, (Text + '\n').c_str(), Text.size() + 1) < 0 ||
      read(Channel, &Answer, 1) < 0)
    _exit(EXIT_FAILURE);
}

static void stop() {
  const std::chrono::nanoseconds Time =
      std::chrono::steady_clock::now() - Start;
  report(std::to_string(Time.count()));
}

[[gnu::constructor]] static void start() {
  const char *Number = std::getenv("STOPWATCH_CHANNEL");
  CUcontext Context = nullptr;
  if (!Number || cuInit(0) || cuDevicePrimaryCtxRetain(&Context, 0))
    _exit(EXIT_FAILURE);
  Channel = std::stoi(Number);
  unsetenv("LD_PRELOAD");
  report("ready");
  std::atexit(stop);
  Start = std::chrono::steady_clock::now();
}
