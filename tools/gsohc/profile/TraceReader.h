//===- TraceReader.h - Reading what the profiler library wrote --*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_TRACEREADER_H
#define GSOHC_TOOLS_GSOHC_PROFILE_TRACEREADER_H

#include "tools/gsohc/profile/Profile.h"
#include "tools/profiler/Trace.h"

namespace gsohc {

struct ReturnAddress {
  std::string File;
  uint64_t Address = 0;
};

struct TracedSite {
  std::string Api;
  std::vector<ReturnAddress> Frames;
  /// Empty until the frames are symbolized.
  SourceStack Stack;
};

struct ProcessTrace {
  uint32_t Id = 0;
  std::string Executable;
  std::vector<TracedSite> Sites;
  /// Each has a valid site. Those of one thread are in order.
  std::vector<trace::Call> Calls;
  std::vector<trace::Jit> Compilations;
  /// By the name of the kernel or copy, which is empty without a timeline.
  std::map<std::string, std::vector<trace::Work>> DeviceWork;
  /// Nothing if the process was killed, which loses the last of its work too.
  std::optional<trace::Exit> Exit;
  std::vector<std::string> Faults;
};

/// The trace of each process that wrote to \p Directory.
llvm::Expected<std::vector<ProcessTrace>> readTraces(llvm::StringRef Directory);

} // namespace gsohc

#endif
