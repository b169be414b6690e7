//===- Recorder.h - From CUPTI's callbacks to a trace -----------*- C++ -*-===//

#ifndef GSOHC_TOOLS_PROFILER_RECORDER_H
#define GSOHC_TOOLS_PROFILER_RECORDER_H

#include "tools/profiler/Sites.h"
#include "tools/profiler/Streams.h"
#include "tools/profiler/Transfers.h"

namespace gsohc::profiler {

/// Any thread may call these.
class Recorder {
public:
  Recorder(TraceWriter &Out, bool HashesCopies, bool NamesWork)
      : Out(Out), Driver(Out), Stacks(Out), Queues(Driver), Copies(Driver),
        HashesCopies(HashesCopies), NamesWork(NamesWork) {}

  /// Each comes at the entry and at the exit of a function.
  void onRuntimeCall(const CUpti_CallbackData &Data);
  void onDriverCall(CUpti_CallbackId Id, const CUpti_CallbackData &Data);

  void onActivity(const CUpti_Activity &Activity);

private:
  void enter(const DriverCall &Call, const CUpti_CallbackData &Data,
             trace::Call &Record);
  void leave(const DriverCall &Call, const CUpti_CallbackData &Data,
             trace::Call &Record);
  void closeBlockingCall(const CUpti_CallbackData &Data);
  bool awaitStream(const DriverCall &Copy, CUcontext Context);
  void compare(const DriverCall &Copy, const CUpti_CallbackData &Data,
               trace::Call &Record);
  template <typename Activity>
  void writeWork(const Activity &Done, const char *Name);

  TraceWriter &Out;
  DriverThread Driver;
  Sites Stacks;
  Streams Queues;
  Transfers Copies;
  const bool HashesCopies;
  const bool NamesWork;
  /// For how many nanoseconds a copy waits for its stream, to be compared.
  std::atomic<uint64_t> Patience = 2'000'000'000;
  std::once_flag SkipReported;
};

} // namespace gsohc::profiler

#endif
