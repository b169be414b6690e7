//===- Timings.cpp - Telling a gain from noise ----------------------------===//

#include "tools/gsohc/trial/Timings.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;

namespace gsohc {

/// The chance of an error on either side of the interval.
static constexpr double Risk = 0.005;
/// A change of less than this share of the run is taken for none.
static constexpr double LeastShare = 0.01;
static constexpr unsigned PairsToSeeNoChange = 12, MostPairs = 30;

/// How many of the least and of the greatest values lie outside the interval.
/// Nothing if there are too few for any.
static std::optional<unsigned> numOutside(unsigned Count) {
  std::optional<unsigned> Outside;
  double Term = std::pow(0.5, Count), Sum = Term;
  for (unsigned K = 0; Sum <= Risk; ++K) {
    Outside = K;
    Term *= static_cast<double>(Count - K) / (K + 1);
    Sum += Term;
  }
  return Outside;
}

static int64_t median(const std::vector<int64_t> &Sorted) {
  return (Sorted[(Sorted.size() - 1) / 2] + Sorted[Sorted.size() / 2]) / 2;
}

void Timings::add(int64_t Original, int64_t Fixed) {
  Originals.insert(lower_bound(Originals, Original), Original);
  Differences.insert(lower_bound(Differences, Original - Fixed),
                     Original - Fixed);
}

std::optional<Saving> Timings::saving() const {
  const unsigned Pairs = Differences.size();
  const std::optional<unsigned> Outside = numOutside(Pairs);
  if (!Outside)
    return std::nullopt;
  return Saving{median(Differences), Differences[*Outside],
                Differences[Pairs - 1 - *Outside], median(Originals), Pairs};
}

std::optional<Trial> Timings::conclude() const {
  const std::optional<Saving> SoFar = saving();
  if (!SoFar)
    return std::nullopt;
  const Saving &Saved = *SoFar;
  const double Least = LeastShare * Saved.Original;
  if (Saved.Low > 0 && Saved.Median >= Least)
    return Trial{Verdict::Faster, Saved};
  if (Saved.High < 0 && Saved.Median <= -Least)
    return Trial{Verdict::Slower, Saved};
  if (Saved.Pairs >= MostPairs || (Saved.Low > -Least && Saved.High < Least) ||
      (Saved.Pairs >= PairsToSeeNoChange && std::abs(Saved.Median) < Least))
    return Trial{Verdict::Same, Saved};
  return std::nullopt;
}

} // namespace gsohc
