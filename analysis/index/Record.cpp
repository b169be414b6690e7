//===- Record.cpp - The envelope of every file in the index ---------------===//

#include "analysis/index/Record.h"
#include "analysis/index/Serialization.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral Magic = "gsohc ";

std::string sealRecord(StringRef Payload) {
  return formatv("{0}{1} {2:x-16}\n{3}", Magic, FormatVersion,
                 xxh3_64bits(Payload), Payload);
}

Expected<StringRef> openRecord(StringRef Record) {
  auto [Header, Payload] = Record.split('\n');
  unsigned Version = 0;
  const bool HasVersion =
      Header.consume_front(Magic) && !Header.consumeInteger(10, Version);
  if (HasVersion && Version != FormatVersion)
    return createStringError("has format %u, but this version reads format %u",
                             Version, FormatVersion);
  uint64_t Checksum = 0;
  if (!HasVersion || Header.ltrim().getAsInteger(16, Checksum) ||
      Checksum != xxh3_64bits(Payload))
    return createStringError("has a truncated or damaged file");
  return Payload;
}

} // namespace gsohc
