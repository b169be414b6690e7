//===- Quantities.h - Times and sizes as text -------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_QUANTITIES_H
#define GSOHC_TOOLS_GSOHC_PROFILE_QUANTITIES_H

#include "llvm/Support/Error.h"
#include <string>

namespace gsohc {

/// The difference, or zero if \p Less is the greater.
inline uint64_t minus(uint64_t Amount, uint64_t Less) {
  return Amount - std::min(Amount, Less);
}

/// Three digits, as in "12.3 ms".
std::string formatTime(uint64_t Nanoseconds);
std::string formatBytes(uint64_t Bytes);
std::string formatShare(uint64_t Part, uint64_t Whole);

/// Reads a time such as "1.5ms", or a share of \p Whole such as "2%".
llvm::Expected<uint64_t> parseTime(llvm::StringRef Text, uint64_t Whole);

} // namespace gsohc

#endif
