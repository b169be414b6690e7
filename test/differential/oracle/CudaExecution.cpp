//===- CudaExecution.cpp - Launches, streams, events and errors -----------===//
//
// Every call waits for what the CUDA manuals say it must, and for no more.
//
//===----------------------------------------------------------------------===//

#include "CudaGraphs.h"
#include "Machine.h"
#include "Trace.h"
#include "oracle/Launch.h"
#include <algorithm>

using namespace oracle;

namespace {
struct Event {
  /// The work in the stream when the event was last recorded.
  OperationSet Snapshot;
  Instant Recorded;
  int Device = 0;
  bool Destroyed = false;
};
} // namespace

static Event &resolve(cudaEvent_t Handle) {
  Event &Created = *reinterpret_cast<Event *>(Handle);
  if (Created.Destroyed)
    trace::stop("violation", "use of a destroyed event");
  return Created;
}

static cudaError_t synchronize(const OperationSet &Work, int Device) {
  const cudaError_t Status = machine().waitFor(Work, Device);
  machine().flushDeviceOutput();
  machine().Usage.trimPool(machine().Work.awaited());
  return Status;
}

ThreadPosition &oracle::threadPosition() {
  static ThreadPosition Position;
  return Position;
}

void oracle::enqueueKernel(LaunchConfig Config, void (*RunThread)(void *),
                           void *Closure) {
  Machine &M = machine();
  if (Config.Blocks == 0 || Config.Threads == 0) {
    trace::record("rejected", "empty launch");
    M.LastError = cudaErrorInvalidConfiguration;
    return;
  }
  auto Kernel = [=] {
    for (unsigned Block = 0; Block < Config.Blocks; ++Block)
      for (unsigned Thread = 0; Thread < Config.Threads; ++Thread) {
        threadPosition() = {
            {Thread, 0, 0}, {Block, 0, 0}, {Config.Threads, 1, 1}};
        RunThread(Closure);
      }
  };
  Stream &Target = M.resolve(Config.Stream);
  if (!capture(Target, {[=](Stream &Later) { machine().launch(Later, Kernel); },
                        Kernel}))
    M.launch(Target, Kernel);
}

// The toolkit's header names the parameters in its own style.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cudaError_t cudaLaunchHostFunc(cudaStream_t Handle, cudaHostFn_t Function,
                               void *UserData) {
  Machine &M = machine();
  M.enqueue(M.resolve(Handle), OperationKind::HostFunction, [=] {
    machine().flushDeviceOutput();
    Function(UserData);
  });
  return M.status();
}

cudaError_t cudaSetDevice(int Device) {
  if (Device < 0 || Device >= Machine::DeviceCount)
    return cudaErrorInvalidDevice;
  machine().CurrentDevice = Device;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int *Device) {
  *Device = machine().CurrentDevice;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const int Device = machine().CurrentDevice;
  return synchronize(machine().Work.workOfDevice(Device), Device);
}

cudaError_t cudaPeekAtLastError() {
  const cudaError_t Sticky = machine().status();
  return Sticky != cudaSuccess ? Sticky : machine().LastError;
}

cudaError_t cudaGetLastError() {
  const cudaError_t Error = cudaPeekAtLastError();
  machine().LastError = cudaSuccess;
  return Error;
}

/// Asking for an error's text counts as reporting it.
const char *cudaGetErrorString(cudaError_t Error) {
  if (Error == cudaSuccess)
    return "no error";
  trace::record("report", "error " + std::to_string(Error));
  return "error";
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Handle, unsigned Flags) {
  Machine &M = machine();
  const Stream::Kind Ordering = Flags & cudaStreamNonBlocking
                                    ? Stream::Kind::NonBlocking
                                    : Stream::Kind::Blocking;
  *Handle = reinterpret_cast<cudaStream_t>(
      &M.Work.createStream(Ordering, M.CurrentDevice));
  return M.status();
}

cudaError_t cudaStreamCreate(cudaStream_t *Handle) {
  return cudaStreamCreateWithFlags(Handle, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t Handle) {
  machine().resolve(Handle).Destroyed = true;
  return machine().status();
}

cudaError_t cudaStreamSynchronize(cudaStream_t Handle) {
  Machine &M = machine();
  const Stream &Target = M.resolve(Handle);
  return synchronize(M.Work.workOf(Target), Target.Device);
}

/// One query promises no progress, but repeated ones do.
cudaError_t cudaStreamQuery(cudaStream_t Handle) {
  static bool AskedBefore = false;
  Machine &M = machine();
  const Stream &Target = M.resolve(Handle);
  const OperationSet Work = M.Work.workOf(Target);
  AskedBefore = !AskedBefore && (Work & ~M.Work.awaited()).any();
  return AskedBefore ? cudaErrorNotReady : M.waitFor(Work, Target.Device);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t Handle, cudaEvent_t Awaited,
                                unsigned /*Flags*/) {
  Machine &M = machine();
  M.Work.enqueue(
      M.resolve(Handle), OperationKind::Marker, [] {},
      resolve(Awaited).Snapshot);
  return M.status();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Handle, unsigned /*Flags*/) {
  *Handle = reinterpret_cast<cudaEvent_t>(new Event);
  return machine().status();
}

cudaError_t cudaEventCreate(cudaEvent_t *Handle) {
  return cudaEventCreateWithFlags(Handle, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t Handle) {
  resolve(Handle).Destroyed = true;
  return machine().status();
}

cudaError_t cudaEventRecord(cudaEvent_t Recorded, cudaStream_t Handle) {
  Machine &M = machine();
  Stream &Target = M.resolve(Handle);
  M.enqueue(Target, OperationKind::Marker, [] {});
  resolve(Recorded) = {Target.Tail, M.instant(Target.Tail), Target.Device};
  return M.status();
}

cudaError_t cudaEventSynchronize(cudaEvent_t Handle) {
  return synchronize(resolve(Handle).Snapshot, resolve(Handle).Device);
}

cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t StartHandle,
                                 cudaEvent_t EndHandle) {
  const Event &Start = resolve(StartHandle);
  const Event &End = resolve(EndHandle);
  if (((Start.Snapshot | End.Snapshot) & ~machine().Work.awaited()).any())
    trace::stop("violation", "elapsed time of an event that may be pending");

  trace::record("interval",
                Start.Recorded.describe() + " " + End.Recorded.describe());
  // An event is stamped when its stream reaches it. Host work that may overlap
  // the kernels ahead of the first event is outside the interval.
  const long Reached =
      std::max(Start.Recorded.HostStores,
               machine().hostStoresUntilFinished(Start.Snapshot));
  trace::record("host-phase", std::to_string(std::max(
                                  0L, End.Recorded.HostStores - Reached)));
  const long Elapsed = machine().microseconds(End.Recorded) -
                       machine().microseconds(Start.Recorded);
  *Milliseconds = static_cast<float>(Elapsed) / 1000;
  // Unlike other calls, this one need not report an earlier error.
  return cudaSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
