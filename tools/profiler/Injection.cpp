//===- Injection.cpp - The entry point of the profiler library ------------===//
///
/// \file
/// The driver loads the library that CUDA_INJECTION64_PATH names when a process
/// first uses CUDA, and calls InitializeInjection.
///
//===----------------------------------------------------------------------===//

#include "tools/profiler/Recorder.h"
#include <cstdlib>
#include <unistd.h>

using namespace gsohc;
using namespace gsohc::profiler;

// These are never destroyed, since the program's destructors may call CUDA.
static TraceWriter *Out;
static Recorder *Active;
static pid_t Process;

static void onCall(void *, CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                   const void *Untyped) {
  if (DriverThread::isCurrent())
    return;
  const int SavedErrno = errno;
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Untyped);
  if (Domain == CUPTI_CB_DOMAIN_RUNTIME_API)
    Active->onRuntimeCall(Data);
  else
    Active->onDriverCall(Id, Data);
  errno = SavedErrno;
}

static void giveBuffer(uint8_t **Buffer, size_t *Size, size_t *MaxRecords) {
  *Size = 1 << 20;
  *Buffer = static_cast<uint8_t *>(std::malloc(*Size));
  *MaxRecords = 0;
}

static void takeBuffer(CUcontext, uint32_t, uint8_t *Buffer, size_t,
                       size_t Used) {
  CUpti_Activity *Next = nullptr;
  while (cuptiActivityGetNextRecord(Buffer, Used, &Next) == CUPTI_SUCCESS)
    Active->onActivity(*Next);
  std::free(Buffer);
}

static void onExit() {
  // The child of a fork has this handler, but not CUPTI's thread.
  if (getpid() != Process)
    return;
  Out->write(trace::Exit{now(), static_cast<uint32_t>(gettid())});
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

static CUptiResult traceCalls() {
  CUpti_SubscriberHandle Subscriber = nullptr;
  if (const CUptiResult Failure = cuptiSubscribe(&Subscriber, onCall, nullptr))
    return Failure;
  for (const CUpti_CallbackId Id : knownCalls())
    if (const CUptiResult Failure =
            cuptiEnableCallback(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API, Id))
      return Failure;
  return cuptiEnableDomain(1, Subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
}

static CUptiResult traceActivities() {
  if (const CUptiResult Failure = cuptiActivityRegisterTimestampCallback(now))
    return Failure;
  if (const CUptiResult Failure =
          cuptiActivityRegisterCallbacks(giveBuffer, takeBuffer))
    return Failure;
  std::atexit(onExit);
  if (std::getenv(trace::DeviceVariable))
    for (const CUpti_ActivityKind Kind :
         {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET})
      if (const CUptiResult Failure = cuptiActivityEnable(Kind))
        return Failure;
  return cuptiActivityEnable(CUPTI_ACTIVITY_KIND_JIT);
}

static void reportFault(const std::string &What, CUptiResult Failure) {
  const char *Name = "an unknown error";
  cuptiGetResultString(Failure, &Name);
  Out->write(trace::Fault(), "CUPTI cannot trace " + What + ": " + Name);
}

/// Always succeeds, since the program is to run even if it is not profiled.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  const char *Directory = std::getenv(trace::DirectoryVariable);
  if (!Directory || Out)
    return 1;
  Out = new TraceWriter;
  if (!Out->open(Directory))
    return 1;
  Process = getpid();
  Out->write(trace::Process{static_cast<uint32_t>(Process)}, executable());
  Active = new Recorder(*Out, std::getenv(trace::TransfersVariable),
                        std::getenv(trace::NamesVariable));

  if (const CUptiResult Failure = traceCalls())
    reportFault("calls", Failure);
  else if (const CUptiResult Failure = traceActivities())
    reportFault("compilations and the device's work", Failure);
  return 1;
}
