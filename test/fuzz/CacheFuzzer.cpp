//===- CacheFuzzer.cpp - Fuzzes the reader of the index -------------------===//

#include "analysis/index/Record.h"
#include "analysis/index/Serialization.h"
#include "analysis/index/Store.h"

using namespace llvm;
using namespace gsohc;

/// Whatever is accepted must survive being written and read again.
template <typename T>
static void checkRoundTrip(StringRef Text, Expected<T> (*Parse)(StringRef)) {
  const std::optional<T> First = expectedToOptional(Parse(Text));
  if (!First)
    return;
  const std::string Written = serialize(*First);
  const std::optional<T> Second = expectedToOptional(Parse(Written));
  if (!Second || serialize(*Second) != Written)
    report_fatal_error("a record changed on its way to the disk");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const StringRef Text(reinterpret_cast<const char *>(Data), Size);
  consumeError(openRecord(Text).takeError());
  const std::string Record = sealRecord(Text);
  if (expectedToOptional(openRecord(Record)) != Text)
    report_fatal_error("an intact record was rejected");

  // The checksum would keep every mutation from the parsers.
  checkRoundTrip(Text, parseUnit);
  checkRoundTrip(Text, parseReport);
  consumeError(parseLink(Text).takeError());
  return 0;
}
