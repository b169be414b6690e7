//===- Quantities.cpp - Times and sizes as text ---------------------------===//

#include "tools/gsohc/profile/Quantities.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral TimeUnits[] = {"ns", "us", "ms", "s"};
static constexpr StringLiteral SizeUnits[] = {"B", "KiB", "MiB", "GiB", "TiB"};

static std::string formatScaled(double Amount, double Step,
                                ArrayRef<StringLiteral> Units) {
  size_t Unit = 0;
  for (; Unit + 1 < Units.size() && std::round(Amount) >= Step; ++Unit)
    Amount /= Step;
  const int Decimals = Unit == 0 || Amount >= 99.95 ? 0
                       : Amount >= 9.995            ? 1
                                                    : 2;
  return formatv("{0} {1}", format("%.*f", Decimals, Amount), Units[Unit]);
}

std::string formatTime(uint64_t Nanoseconds) {
  return formatScaled(Nanoseconds, 1000, TimeUnits);
}

std::string formatBytes(uint64_t Bytes) {
  return formatScaled(Bytes, 1024, SizeUnits);
}

std::string formatShare(uint64_t Part, uint64_t Whole) {
  const double Share = static_cast<double>(Part) / Whole;
  return Part != 0 && Share < 0.001 ? "<0.1%" : formatv("{0:P1}", Share).str();
}

Expected<uint64_t> parseTime(StringRef Text, uint64_t Whole) {
  const StringRef Digits =
      Text.take_front(Text.find_first_not_of("0123456789."));
  const StringRef Unit = Text.drop_front(Digits.size());
  const auto *Known = find(TimeUnits, Unit);
  double Amount = 0;
  if (Digits.getAsDouble(Amount) ||
      (Known == std::end(TimeUnits) && Unit != "%" && Text != "0"))
    return createStringError("expected a time such as 500us, 2ms or 1s, or a "
                             "share of the run such as 1%, not '" +
                             Text + "'");
  Amount *= Unit == "%" ? Whole / 100.0 : std::pow(1000, Known - TimeUnits);
  return static_cast<uint64_t>(std::min(std::round(Amount), 1e19));
}

} // namespace gsohc
