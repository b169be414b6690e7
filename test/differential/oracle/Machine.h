//===- Machine.h - A host thread and two devices --------------------------===//
//
// The state of one run. The CUDA entry points, the C library stand-ins and the
// compiler's instrumentation all act on it.
//
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_MACHINE_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_MACHINE_H

#include "DeviceMemory.h"
#include "FaultInjector.h"
#include "Memory.h"
#include "RaceDetector.h"
#include "Scheduler.h"
#include <array>
#include <cuda_runtime_api.h>
#include <string>

namespace oracle {

struct RunOptions {
  Schedule Policy = Schedule::Earliest;
  unsigned Seed = 0;
  bool PerThreadDefaultStream = false;
  Fault Injected = Fault::None;
  /// Which launch, allocation or copy fails, counting from zero.
  unsigned FaultyCall = 0;
  /// Time is the number of finished kernels, on any thread, and the order of
  /// readings is free. That is all that a fix which overlaps timers keeps.
  bool HasKernelClock = false;
};

/// The oracle's notion of time. No part of it depends on the schedule.
struct Instant {
  long HostStores = 0;
  /// Kernels and host functions.
  long Issued = 0;
  long Finished = 0;
  /// Counted apart, and without a duration, since a fix may drop duplicates.
  long Copies = 0;
  long UnfinishedCopies = 0;
  /// Hardware waits for most uploads anyway, so a fix that waits for one more
  /// of them changes no measurement.
  long UnfinishedBlockingCopies = 0;

  long microseconds() const {
    return HostStores + 10 * Issued + 100 * Finished;
  }
  std::string describe() const;
};

class Machine {
public:
  static constexpr int DeviceCount = 2;

  explicit Machine(const RunOptions &Options);

  const RunOptions Options;
  Scheduler Work;
  AllocationTable Allocations;
  DeviceMemory Usage;
  int CurrentDevice = 0;
  cudaError_t LastError = cudaSuccess;

  Stream &resolve(cudaStream_t Handle);
  void enqueue(Stream &Target, OperationKind Kind, std::function<void()> Body);
  void launch(Stream &Target, std::function<void()> Body);
  /// Whether one of the next \p Count launches is to be rejected.
  bool rejectsAnyOf(unsigned Count) const {
    return Options.Injected == Fault::Launch &&
           Options.FaultyCall >= Launches &&
           Options.FaultyCall < Launches + Count;
  }
  /// These note a call that can fail, and say whether it does.
  bool allocationFails(size_t Size, MemoryKind Kind, bool FromPool);
  bool copyFails(Range Destination, MemoryKind To, MemoryKind From);
  cudaError_t waitFor(const OperationSet &Operations, int Device);
  /// What a call on \p Device returns: its sticky error, once the host has to
  /// know of it.
  cudaError_t status(int Device);
  cudaError_t status() { return status(CurrentDevice); }

  /// Notes an access by the running operation or, if none runs, by the host.
  void access(const void *Address, size_t Size, Access Mode);
  /// Notes an access that follows \p After and ends within the current call.
  void accessAfter(const OperationSet &After, Range Bytes, Access Mode);
  /// Notes a load or store in the program's own code.
  void programAccess(const void *Address, size_t Size, Access Mode);
  void popStack(const void *FrameTop);
  /// Frees memory at once, whatever device work still needs it.
  void release(void *Address, size_t Size);
  /// Frees memory as soon as the work that is already queued is done with it.
  void releaseAfterQueuedWork(void *Address, size_t Size);

  void print(std::string_view Text);
  void flushDeviceOutput();

  /// The time at which exactly \p Finished is known to be complete.
  Instant instant(const OperationSet &Finished) const;
  /// What a program is told of \p Time. A failure changes how much work is
  /// done, so in a run with one, the clocks stand still.
  long microseconds(const Instant &Time) const {
    return Options.Injected == Fault::None ? Time.microseconds() : 0;
  }
  /// The host's stores up to the wait that found the kernels in \p Operations
  /// finished.
  long hostStoresUntilFinished(const OperationSet &Operations) const;
  [[noreturn]] void exit(std::string_view Outcome) const;

private:
  struct FinishedWait {
    OperationSet Awaited;
    long HostStores;
  };

  void await(const OperationSet &Operations);
  bool fails(Fault Kind, std::string_view Name, const std::string &Operands);
  bool detectsRaces() const { return Options.Policy == Schedule::Earliest; }
  bool inKernel() const;
  void checkHostMayTouch(const void *Address) const;

  RaceDetector Races;
  std::array<Stream *, DeviceCount> LegacyStreams{};
  std::array<Stream *, DeviceCount> PerThreadStreams{};
  FaultInjector Faults;
  std::string DeviceOutput;
  /// Stack below this belongs to the running operation.
  const void *OperationFrame = nullptr;
  std::vector<FinishedWait> Waits{{}};
  unsigned Launches = 0;
  /// The calls so far of the kind that is to fail.
  unsigned Candidates = 0;
  long HostStores = 0;
  uint64_t KernelInputDigest = 0;
  bool KernelOutstanding = false;
};

/// Only a forked run has a machine; the server that forks it does not.
void startMachine(const RunOptions &Options);
bool hasMachine();
Machine &machine();

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_MACHINE_H
