//===- Launch.h - What a program under test sees of the oracle ------------===//
//
// Programs are built as plain C++: kernels become functions, and the harness
// respells `k<<<Config>>>(Args)` as `oracle::launch(k, Config)(Args)`.
//
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_INCLUDE_ORACLE_LAUNCH_H
#define GSOHC_TEST_DIFFERENTIAL_INCLUDE_ORACLE_LAUNCH_H

#include <cuda_runtime.h>

namespace oracle {

/// The built-in variables of the kernel thread that is running.
struct ThreadPosition {
  uint3 Thread, Block, BlockSize;
};
ThreadPosition &threadPosition();

/// Only the x dimension is modelled.
struct LaunchConfig {
  unsigned Blocks;
  unsigned Threads;
  cudaStream_t Stream;
};

void enqueueKernel(LaunchConfig Config, void (*RunThread)(void *),
                   void *Closure);

template <typename... Params> struct ConfiguredKernel {
  void (*Kernel)(Params...);
  LaunchConfig Config;

  void operator()(Params... Args) const {
    auto Bound = [Kernel = Kernel, Args...] { Kernel(Args...); };
    using Closure = decltype(Bound);
    // Never freed: a reused address would look like a race.
    enqueueKernel(
        Config, [](void *Self) { (*static_cast<Closure *>(Self))(); },
        new Closure(Bound));
  }
};

template <typename... Params>
ConfiguredKernel<Params...> launch(void (*Kernel)(Params...), dim3 Grid,
                                   dim3 Block, size_t /*SharedBytes*/ = 0,
                                   cudaStream_t Stream = nullptr) {
  return {Kernel, {Grid.x, Block.x, Stream}};
}

constexpr int NoProgram = -1;

/// Says whose globals are constructed from now on, and returns \p Number.
int enterProgram(int Number);

using EntryPoint = int (*)(int, char **);

/// Answers the requests on standard input, each by one run of one of
/// \p Programs in a process of its own.
int serve(const EntryPoint *Programs);

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_INCLUDE_ORACLE_LAUNCH_H
