//===- FactEncoding.cpp - Facts as bytes ----------------------------------===//

#include "analysis/facts/Verify.h"
#include "analysis/index/Fields.h"
#include "analysis/index/Serialization.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace gsohc::records;

namespace gsohc {

template <typename T> static void encode(raw_ostream &Out, const T &Item) {
  if constexpr (std::is_same_v<T, uint32_t>) {
    // Signed, so that NoId is the short -1.
    encodeSLEB128(static_cast<int32_t>(Item), Out);
  } else if constexpr (Integer<T>) {
    encodeSLEB128(static_cast<int64_t>(Item), Out);
  } else if constexpr (std::is_same_v<T, std::string>) {
    encodeULEB128(Item.size(), Out);
    Out << Item;
  } else if constexpr (Optional<T>) {
    encode(Out, Item.has_value());
    if (Item)
      encode(Out, *Item);
  } else if constexpr (Sequence<T>) {
    encodeULEB128(Item.size(), Out);
    for (const auto &Element : Item)
      encode(Out, Element);
  } else {
    std::apply([&](const auto &...Field) { (encode(Out, Field), ...); },
               fields(Item));
  }
}

template <typename T>
static bool decode(DataExtractor &In, DataExtractor::Cursor &At, T &Item) {
  if constexpr (Integer<T>) {
    const int64_t Raw = In.getSLEB128(At);
    if (!isInRange<T>(Raw))
      return false;
    Item = static_cast<T>(Raw);
  } else if constexpr (std::is_same_v<T, std::string>) {
    const uint64_t Size = In.getULEB128(At);
    Item = In.getBytes(At, Size).str();
  } else if constexpr (Optional<T>) {
    if (In.getSLEB128(At) != 0)
      return decode(In, At, Item.emplace());
  } else if constexpr (Sequence<T>) {
    const uint64_t Count = In.getULEB128(At);
    // Each element takes at least a byte.
    if (Count > In.size() - At.tell())
      return false;
    Item.reserve(Count);
    for (uint64_t Left = Count; Left > 0; --Left)
      if (!decode(In, At, Item.emplace_back()))
        return false;
  } else {
    return std::apply(
        [&](auto &...Field) { return (decode(In, At, Field) && ...); },
        fields(Item));
  }
  return static_cast<bool>(At);
}

std::string serialize(const Unit &Facts) {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  encode(Out, Facts);
  return Bytes;
}

Expected<Unit> parseUnit(StringRef Text) {
  DataExtractor In(Text, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  Unit Facts;
  const bool IsWhole = decode(In, At, Facts) && In.eof(At);
  if (Error Failure = At.takeError())
    return Failure;
  if (!IsWhole)
    return createStringError("a record has the wrong shape");
  if (!isWellFormed(Facts))
    return createStringError("an index is out of range");
  return Facts;
}

} // namespace gsohc
