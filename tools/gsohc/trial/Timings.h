//===- Timings.h - Telling a gain from noise --------------------*- C++ -*-===//
///
/// \file
/// The saving is the median difference within pairs of runs. Its interval comes
/// from the sign test, which assumes no distribution and is not moved by the
/// outliers of a busy machine.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_TRIAL_TIMINGS_H
#define GSOHC_TOOLS_GSOHC_TRIAL_TIMINGS_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

/// In nanoseconds.
struct Saving {
  int64_t Median = 0;
  /// The true median is between these, with a confidence of 99%.
  int64_t Low = 0, High = 0;
  /// The median time of the original.
  int64_t Original = 0;
  unsigned Pairs = 0;
};

enum class Verdict {
  /// The time ran out. The trial has a saving if enough runs had ended.
  Untried,
  Faster,
  Same,
  Slower,
  DoesNotBuild,
  ChangesOutput,
  Fails,
  Hangs
};

/// What became of a group of fixes.
struct Trial {
  Verdict Result = Verdict::Untried;
  Saving Saved;
  /// What went wrong, if anything did.
  std::string Detail;
};

class Timings {
public:
  void add(int64_t Original, int64_t Fixed);
  /// Nothing while there are too few runs for a spread.
  std::optional<Saving> saving() const;
  /// Nothing while more runs are needed.
  std::optional<Trial> conclude() const;

private:
  std::vector<int64_t> Originals, Differences;
};

} // namespace gsohc

#endif
