//===- Machine.cpp - A host thread and two devices ------------------------===//

#include "Machine.h"
#include "Trace.h"
#include <cstring>

namespace oracle {

static Machine *Current;

void startMachine(const RunOptions &Options) { Current = new Machine(Options); }
bool hasMachine() { return Current; }
Machine &machine() { return *Current; }

/// The part of the stack that is deeper than \p Frame.
static Range stackBelow(const void *Frame) {
  constexpr uintptr_t DeepestStack = 1 << 20;
  const auto Top = reinterpret_cast<uintptr_t>(Frame);
  return {Top - DeepestStack, Top};
}

std::string Instant::describe() const {
  std::string Text = std::to_string(HostStores);
  for (const long Count :
       {Issued, Finished, Copies, UnfinishedCopies, UnfinishedBlockingCopies})
    Text += " " + std::to_string(Count);
  return Text;
}

Machine::Machine(const RunOptions &Options)
    : Options(Options), Work(Options.Policy, Options.Seed) {
  for (int Device = 0; Device < DeviceCount; ++Device) {
    LegacyStreams[Device] = &Work.createStream(Stream::Kind::Legacy, Device);
    PerThreadStreams[Device] =
        &Work.createStream(Stream::Kind::Blocking, Device);
  }
}

Stream &Machine::resolve(cudaStream_t Handle) {
  if (!Handle)
    Handle =
        Options.PerThreadDefaultStream ? cudaStreamPerThread : cudaStreamLegacy;
  if (Handle == cudaStreamLegacy)
    return *LegacyStreams[CurrentDevice];
  if (Handle == cudaStreamPerThread)
    return *PerThreadStreams[CurrentDevice];

  Stream &Created = *reinterpret_cast<Stream *>(Handle);
  if (Created.Destroyed)
    trace::stop("violation", "use of a destroyed stream");
  return Created;
}

void Machine::enqueue(Stream &Target, OperationKind Kind,
                      std::function<void()> Body) {
  Work.enqueue(Target, Kind, [this, Body = std::move(Body)] {
    OperationFrame = __builtin_frame_address(0);
    Body();
  });
}

void Machine::launch(Stream &Target, std::function<void()> Body) {
  flushDeviceOutput();
  const Fault Injected =
      Launches++ == Options.FaultyCall ? Options.Injected : Fault::None;
  if (Injected == Fault::Launch)
    LastError = cudaErrorInvalidConfiguration;
  KernelOutstanding = true;
  enqueue(Target, OperationKind::Kernel,
          [this, Injected, Body = std::move(Body)] {
            if (Injected == Fault::Execution || Injected == Fault::Launch)
              Faults.fail(*Work.running(), Injected);
            Body();
          });
}

static std::string describe(MemoryKind Kind) {
  return std::to_string(static_cast<int>(Kind));
}

bool Machine::fails(Fault Kind, std::string_view Name,
                    const std::string &Operands) {
  // With its place in the run, to tell whether a fix has moved the call.
  trace::record(Name, Operands + " " + std::to_string(Launches) + " " +
                          std::to_string(trace::printedLines()));
  return Options.Injected == Kind && Candidates++ == Options.FaultyCall;
}

bool Machine::allocationFails(size_t Size, MemoryKind Kind, bool FromPool) {
  return fails(Fault::Allocation, "allocation",
               std::to_string(Size) + " " + describe(Kind) +
                   (FromPool ? " 1" : " 0"));
}

bool Machine::copyFails(Range Destination, MemoryKind To, MemoryKind From) {
  if (!fails(Fault::Copy, "copy",
             std::to_string(Destination.End - Destination.Begin) + " " +
                 describe(To) + " " + describe(From)))
    return false;
  Faults.failToDeliver(Destination);
  return true;
}

void Machine::await(const OperationSet &Operations) {
  Work.waitFor(Operations);
  Races.retire(Work.awaited());
  KernelOutstanding = Work.outstanding(OperationKind::Kernel).any();
  Waits.push_back({Work.awaited(), HostStores});
}

cudaError_t Machine::waitFor(const OperationSet &Operations, int Device) {
  await(Operations);
  return status(Device);
}

cudaError_t Machine::status(int Device) {
  if (!Faults.isSticky(Device, Work.awaited()))
    return cudaSuccess;
  // Nothing runs on a failed device, so a handler cannot race with it.
  await(Work.workOfDevice(Device));
  LastError = cudaErrorLaunchFailure;
  return LastError;
}

bool Machine::inKernel() const {
  return Work.running() && Work.running()->Kind == OperationKind::Kernel;
}

void Machine::accessAfter(const OperationSet &After, Range Bytes, Access Mode) {
  if (!detectsRaces())
    return;
  Races.check(Bytes, Mode, After);
  Faults.noteAnyAccess(Bytes, Mode);
}

void Machine::access(const void *Address, size_t Size, Access Mode) {
  if (!detectsRaces())
    return;
  const Range Bytes = Range::of(Address, Size);
  Faults.noteAnyAccess(Bytes, Mode);
  const Operation *Op = Work.running();
  if (!Op) {
    Races.check(Bytes, Mode, Work.awaited());
    if (Mode == Access::Read)
      Faults.noteHostRead(Bytes);
    else
      Faults.forget(Bytes);
  } else if (!stackBelow(OperationFrame).overlaps(Bytes)) {
    Races.checkAndHold(Bytes, Mode, *Op);
    // The time that a failed kernel took is no result of it.
    const bool MayBeTime =
        Options.HasKernelClock && Op->Kind == OperationKind::HostFunction;
    if (Mode == Access::Write && !MayBeTime)
      Faults.noteDeviceWrite(*Op, Bytes);
  }
}

void Machine::checkHostMayTouch(const void *Address) const {
  const MemoryKind Kind = Allocations.kindOf(Address);
  if (Kind == MemoryKind::Device)
    trace::stop("violation", "the host touches device memory");
  if (Kind == MemoryKind::Managed && KernelOutstanding)
    trace::stop(
        "violation",
        "the host touches managed memory while a kernel is outstanding");
}

void Machine::programAccess(const void *Address, size_t Size, Access Mode) {
  access(Address, Size, Mode);
  if (!Work.running()) {
    // A closure stores a pointer for each name that its body still uses,
    // and a call copies a pair of buffers that it is given by value.
    HostStores += Mode == Access::Write && Size != sizeof(void *) &&
                  Size != 2 * sizeof(void *);
    checkHostMayTouch(Address);
  } else if (inKernel() && Mode == Access::Read && Size == sizeof(uint32_t)) {
    // Wider loads are pointers, which differ between builds. A sum does not
    // depend on the order in which kernels run.
    uint32_t Value = 0;
    std::memcpy(&Value, Address, Size);
    KernelInputDigest += uint64_t{Value} * Value + Value;
  }
}

void Machine::popStack(const void *FrameTop) {
  if (Work.running())
    return;
  Races.checkStackPop(stackBelow(FrameTop));
  Faults.forget(stackBelow(FrameTop));
}

void Machine::release(void *Address, size_t Size) {
  access(Address, Size, Access::Write);
  Races.markFreed(Range::of(Address, Size));
  poison(Address, Size);
}

void Machine::releaseAfterQueuedWork(void *Address, size_t Size) {
  // Only the earliest schedule has run that work by now. It is also the one
  // that reports any later use.
  Races.markFreed(Range::of(Address, Size));
  if (detectsRaces())
    poison(Address, Size);
}

void Machine::print(std::string_view Text) {
  if (inKernel())
    DeviceOutput += Text;
  else
    trace::print("output", Text);
}

void Machine::flushDeviceOutput() {
  trace::print("device-output", DeviceOutput);
  DeviceOutput.clear();
}

Instant Machine::instant(const OperationSet &Finished) const {
  auto Count = [](const OperationSet &Set) {
    return static_cast<long>(Set.count());
  };
  if (Options.HasKernelClock)
    return {0, 0, Count(Work.issued(OperationKind::Kernel) & Finished)};
  const OperationSet Code = Work.issued(OperationKind::Kernel) |
                            Work.issued(OperationKind::HostFunction);
  const OperationSet Copies = Work.issued(OperationKind::Transfer);
  const OperationSet Blocking = Work.issued(OperationKind::BlockingTransfer);
  return {HostStores,
          Count(Code),
          Count(Code & Finished),
          Count(Copies | Blocking),
          Count(Copies & ~Finished),
          Count(Blocking & ~Finished)};
}

long Machine::hostStoresUntilFinished(const OperationSet &Operations) const {
  const OperationSet Kernels = Operations & Work.issued(OperationKind::Kernel);
  for (const FinishedWait &Wait : Waits)
    if ((Kernels & ~Wait.Awaited).none())
      return Wait.HostStores;
  return HostStores;
}

void Machine::exit(std::string_view Outcome) const {
  trace::record("peak-memory", std::to_string(Usage.peak()));
  trace::record("launches", std::to_string(Launches));
  trace::record("copies", std::to_string(instant({}).Copies));
  if (detectsRaces())
    trace::record("kernel-inputs", std::to_string(KernelInputDigest));
  trace::stop("exit", Outcome);
}

} // namespace oracle
