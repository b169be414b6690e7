//===- Trace.h - What the profiler library tells gsohc ----------*- C++ -*-===//
///
/// \file
/// Each process writes one file of fixed-size chunks. A record is a Header, one
/// of the structures below, and a text. None crosses the end of a chunk, and
/// the unused rest of a chunk is zero. The format is private to one build.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_PROFILER_TRACE_H
#define GSOHC_TOOLS_PROFILER_TRACE_H

#include <cstdint>

namespace gsohc::trace {

/// The environment of the program. All but the first count if they are set.
constexpr const char *DirectoryVariable = "GSOHC_TRACE_DIRECTORY";
constexpr const char *TransfersVariable = "GSOHC_TRACE_TRANSFERS";
constexpr const char *DeviceVariable = "GSOHC_TRACE_DEVICE";
constexpr const char *NamesVariable = "GSOHC_TRACE_NAMES";

constexpr uint64_t ChunkSize = 1 << 20;

enum class Tag : uint16_t {
  Unused,
  Process,
  Frame,
  Site,
  Call,
  Jit,
  Work,
  Exit,
  Fault
};

struct Header {
  Tag Type = Tag::Unused;
  uint16_t TextSize = 0;
};

/// The first record. The text is the executable.
struct Process {
  static constexpr Tag Type = Tag::Process;
  uint32_t Id = 0;
};

/// A return address of the next Site, from the innermost outwards. The text is
/// the file that holds it.
struct Frame {
  static constexpr Tag Type = Tag::Frame;
  uint64_t Address = 0;
};

/// A call stack. The text is the function of the API that the program called.
struct Site {
  static constexpr Tag Type = Tag::Site;
  /// Sites count from 0.
  uint32_t Number = 0;
};

/// Nanoseconds of std::chrono::steady_clock.
struct Span {
  uint64_t Start = 0;
  uint64_t End = 0;

  uint64_t length() const { return End - Start; }
};

enum class CallKind : uint8_t {
  /// Waits for the device, if that has work left.
  Blocking,
  /// Creates or destroys a context.
  Startup,
  /// Loads code, mostly on behalf of the call that follows.
  Loading,
  Other
};

struct Call {
  static constexpr Tag Type = Tag::Call;
  /// When the program made the call. What passes until Time is the profiler's.
  uint64_t Entered = 0;
  Span Time;
  uint64_t Bytes = 0;
  uint32_t Site = 0;
  uint32_t Thread = 0;
  uint32_t Correlation = 0;
  CallKind Kind = CallKind::Other;
  bool WasBusy = false;
  /// It copied what its destination held.
  bool IsRepeat = false;
};

/// A compilation, during the call that has the same Correlation.
struct Jit {
  static constexpr Tag Type = Tag::Jit;
  Span Time;
  uint32_t Correlation = 0;
};

/// A kernel or a copy on the device. The text is its name, if names are wanted.
struct Work {
  static constexpr Tag Type = Tag::Work;
  Span Time;
  uint32_t Device = 0;
  uint32_t Stream = 0;
  /// That of the call that queued it.
  uint32_t Correlation = 0;
};

/// A thread ends the process.
struct Exit {
  static constexpr Tag Type = Tag::Exit;
  uint64_t Time = 0;
  uint32_t Thread = 0;
};

/// The text says what the trace lacks, and why.
struct Fault {
  static constexpr Tag Type = Tag::Fault;
};

} // namespace gsohc::trace

#endif
