//===- Recorder.cpp - From CUPTI's callbacks to a trace -------------------===//

#include "tools/profiler/Recorder.h"
#include <unistd.h>
#include <utility>

namespace gsohc::profiler {
namespace {

/// It has no destructor, since the program's destructors may call CUDA.
struct ThreadState {
  uint32_t Id = gettid();
  /// The runtime's function that is running, which names the driver's calls.
  const char *RuntimeFunction = nullptr;
  /// When it began, until one of the driver's calls has claimed that time.
  std::optional<uint64_t> RuntimeStart;
  /// More than 1 in a call that the driver makes to itself.
  unsigned Depth = 0;
  DriverCall Call;
  trace::Call Record;
  /// Record is of a blocking call, and lasts until the runtime returns.
  bool IsOpen = false;
};

} // namespace

static thread_local ThreadState ThisThread;

static const char *apiOf(const CUpti_CallbackData &Data) {
  return ThisThread.RuntimeFunction ? ThisThread.RuntimeFunction
                                    : Data.functionName;
}

void Recorder::closeBlockingCall(const CUpti_CallbackData &Data) {
  ThreadState &State = ThisThread;
  if (!std::exchange(State.IsOpen, false))
    return;
  State.Record.Time.End = now();
  State.Record.Site = Stacks.current(apiOf(Data));
  Out.write(State.Record);
}

void Recorder::onRuntimeCall(const CUpti_CallbackData &Data) {
  closeBlockingCall(Data);
  const bool IsEntry = Data.callbackSite == CUPTI_API_ENTER;
  ThisThread.RuntimeFunction = IsEntry ? Data.functionName : nullptr;
  ThisThread.RuntimeStart = IsEntry ? std::optional(now()) : std::nullopt;
}

void Recorder::onDriverCall(CUpti_CallbackId Id,
                            const CUpti_CallbackData &Data) {
  ThreadState &State = ThisThread;
  if (Data.callbackSite == CUPTI_API_ENTER) {
    if (++State.Depth != 1)
      return;
    closeBlockingCall(Data);
    const uint64_t Entered = now();
    const uint64_t Start =
        std::exchange(State.RuntimeStart, {}).value_or(Entered);
    State.Record = {.Entered = Start,
                    .Time = {Start},
                    .Thread = State.Id,
                    .Correlation = Data.correlationId};
    State.Call = describeCall(Id, Data, Driver);
    enter(State.Call, Data, State.Record);
    // Asking the driver takes time, which a busy device would have taken too.
    if (State.Call.blocks() && !State.Record.WasBusy)
      State.Record.Time.Start += now() - Entered;
    if (HashesCopies && State.Call.isCopy())
      compare(State.Call, Data, State.Record);
  } else if (State.Depth != 0) {
    if (State.Depth == 1)
      leave(State.Call, Data, State.Record);
    --State.Depth;
  }
}

/// Even a synchronous upload may return ahead of its stream.
static bool surelyWaits(const DriverCall &Copy) {
  return Copy.Does == Role::Copy && Copy.To.Memory != CopyEnd::Device;
}

/// The stream may be waiting for what the host does after this copy, so the
/// wait is limited. As each failure halves the limit, so is their sum.
bool Recorder::awaitStream(const DriverCall &Copy, CUcontext Context) {
  const uint64_t End = now() + Patience;
  do {
    const std::optional<CUresult> Answer = Queues.query(Context, Copy.Stream);
    if (Answer != CUDA_ERROR_NOT_READY)
      return Answer == CUDA_SUCCESS;
  } while (now() < End);

  if (!surelyWaits(Copy))
    Patience = Patience / 2;
  std::call_once(SkipReported, [&] {
    Out.write(trace::Fault(),
              "copies whose stream stayed busy were not compared");
  });
  return false;
}

/// The time that this takes is left out, except for a wait that the copy would
/// have had itself.
void Recorder::compare(const DriverCall &Copy, const CUpti_CallbackData &Data,
                       trace::Call &Record) {
  if (!Copy.To.IsReadable || !Copy.From.IsReadable)
    return;
  const bool IsIdle = awaitStream(Copy, Data.context);
  const bool IsOwnWait = IsIdle ? Copy.blocks() : surelyWaits(Copy);
  const uint64_t Waited = IsOwnWait ? now() - Record.Time.Start : 0;
  Record.IsRepeat =
      IsIdle && Copies.isRepeat(Copy, Data.context, Data.contextUid);
  Record.Time.Start = now() - Waited;
}

void Recorder::enter(const DriverCall &Call, const CUpti_CallbackData &Data,
                     trace::Call &Record) {
  switch (Call.Does) {
  case Role::DestroyContext:
    Queues.forgetAll();
    [[fallthrough]];
  case Role::CreateContext:
    Record.Kind = trace::CallKind::Startup;
    break;
  case Role::Load:
    Record.Kind = trace::CallKind::Loading;
    break;
  case Role::DestroyStream:
    return Queues.forget(Call.Stream);
  case Role::BeginCapture:
    return Queues.beginCapture();
  case Role::EndCapture:
    return;
  default:
    break;
  }
  // A new stack takes longer to unwind than many a kernel runs. That must not
  // happen between a launch and a wait, where it would hide the stall.
  if (Call.blocks()) {
    Record.Kind = trace::CallKind::Blocking;
    Record.WasBusy = Queues.isBusy(Data.context, Data.contextUid);
  } else {
    Record.Site = Stacks.current(apiOf(Data));
    Record.Time.Start = now();
  }
}

static bool endsCapture(Role Does, CUresult Result) {
  if (Does == Role::BeginCapture)
    return Result != CUDA_SUCCESS;
  return Result == CUDA_SUCCESS ||
         Result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
         Result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
}

void Recorder::leave(const DriverCall &Call, const CUpti_CallbackData &Data,
                     trace::Call &Record) {
  const CUresult Result = *static_cast<CUresult *>(Data.functionReturnValue);
  if (Call.Does == Role::DestroyStream)
    return;
  if (Call.Does == Role::BeginCapture || Call.Does == Role::EndCapture) {
    if (endsCapture(Call.Does, Result))
      Queues.endCapture();
    return;
  }

  if (Result != CUDA_SUCCESS) {
    Record.IsRepeat = false;
  } else {
    Record.Bytes = Call.Shape.bytes();
    if (Call.enqueues())
      Queues.addWork(Data.contextUid, Call.Stream);
  }
  if (Call.blocks()) {
    ThisThread.IsOpen = true;
    if (!ThisThread.RuntimeFunction)
      closeBlockingCall(Data);
  } else {
    Record.Time.End = now();
    Out.write(Record);
  }
}

template <typename Activity>
void Recorder::writeWork(const Activity &Done, const char *Name) {
  // Work that was still running at the exit has no end.
  if (Done.start && Done.start <= Done.end && !Copies.ownsStream(Done.streamId))
    Out.write(trace::Work{{Done.start, Done.end},
                          Done.deviceId,
                          Done.streamId,
                          Done.correlationId},
              NamesWork ? Name : "");
}

static const char *nameOfCopy(uint8_t Kind) {
  switch (Kind) {
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
    return "upload";
  case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
  case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
    return "download";
  default:
    return "copy";
  }
}

// Later versions of these structures add fields at the end.
void Recorder::onActivity(const CUpti_Activity &Activity) {
  switch (Activity.kind) {
  case CUPTI_ACTIVITY_KIND_JIT: {
    const auto &Jit = reinterpret_cast<const CUpti_ActivityJit &>(Activity);
    if (Jit.jitOperationType == CUPTI_ACTIVITY_JIT_OPERATION_COMPILE &&
        Jit.start < Jit.end)
      Out.write(trace::Jit{{Jit.start, Jit.end}, Jit.correlationId});
    return;
  }
  case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
    const auto &Ran = reinterpret_cast<const CUpti_ActivityKernel9 &>(Activity);
    return writeWork(Ran, Ran.name ? Ran.name : "kernel");
  }
  case CUPTI_ACTIVITY_KIND_MEMCPY: {
    const auto &Copy =
        reinterpret_cast<const CUpti_ActivityMemcpy5 &>(Activity);
    return writeWork(Copy, nameOfCopy(Copy.copyKind));
  }
  case CUPTI_ACTIVITY_KIND_MEMCPY2:
    return writeWork(
        reinterpret_cast<const CUpti_ActivityMemcpyPtoP4 &>(Activity),
        "peer copy");
  case CUPTI_ACTIVITY_KIND_MEMSET:
    return writeWork(reinterpret_cast<const CUpti_ActivityMemset4 &>(Activity),
                     "memset");
  default:
    return;
  }
}

} // namespace gsohc::profiler
