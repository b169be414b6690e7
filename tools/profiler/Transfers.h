//===- Transfers.h - Finding copies that change nothing ---------*- C++ -*-===//
///
/// \file
/// A copy is a repeat if an earlier copy brought the same bytes to its
/// destination, or took them from there, and the destination still holds them.
/// The first condition spares the reading of most destinations, and keeps luck,
/// such as zeros in new memory, from counting.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_PROFILER_TRANSFERS_H
#define GSOHC_TOOLS_PROFILER_TRANSFERS_H

#include "tools/profiler/DriverCalls.h"
#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace gsohc::profiler {

class Transfers {
public:
  explicit Transfers(DriverThread &Driver) : Driver(Driver) {}

  /// Comes before \p Copy, and after the earlier work of its stream. \p Context
  /// is the number of the current context.
  bool isRepeat(const DriverCall &Copy, CUcontext Handle, uint32_t Context);

  /// Whether the stream of this number only serves to read the device.
  bool ownsStream(uint32_t Number);

private:
  /// The means of reading device memory without ordering anything.
  struct Reader {
    CUcontext Context = nullptr;
    CUstream Stream = nullptr;
    void *Buffer = nullptr;
  };
  using Range = std::pair<CopyEnd, CopyShape>;

  const Reader *readerFor(CUcontext Handle, uint32_t Context);
  std::optional<CopyEnd> fetch(const CopyEnd &End, const CopyShape &Piece,
                               const Reader &Means);
  std::optional<uint64_t> hash(const CopyEnd &End, const CopyShape &Shape,
                               const Reader &Means);

  DriverThread &Driver;
  std::mutex Guard;
  std::map<uint32_t, Reader> Readers;
  /// The hash of what was last copied to or from each range.
  std::map<Range, uint64_t> Copied;

  /// CUPTI's thread must not wait for a call to the driver.
  std::mutex NumbersGuard;
  std::set<uint32_t> StreamNumbers;
};

} // namespace gsohc::profiler

#endif
