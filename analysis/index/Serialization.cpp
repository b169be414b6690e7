//===- Serialization.cpp - Reports as JSON --------------------------------===//

#include "analysis/index/Serialization.h"
#include "analysis/index/Fields.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace gsohc::records;

namespace gsohc {
namespace {

template <typename T> void write(json::OStream &Out, const T &Item) {
  if constexpr (Integer<T>) {
    // Unsigned to signed, so that NoId is the short -1.
    if constexpr (std::is_same_v<T, uint32_t>)
      Out.value(static_cast<int32_t>(Item));
    else
      Out.value(static_cast<int64_t>(Item));
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (json::isUTF8(Item))
      Out.value(StringRef(Item));
    else
      Out.array([&] { Out.value(toHex(Item)); });
  } else if constexpr (Optional<T>) {
    Item ? write(Out, *Item) : Out.value(nullptr);
  } else if constexpr (Sequence<T>) {
    Out.array([&] {
      for (const auto &Element : Item)
        write(Out, Element);
    });
  } else {
    Out.array([&] {
      std::apply([&](const auto &...Field) { (write(Out, Field), ...); },
                 fields(Item));
    });
  }
}

template <typename T> bool read(const json::Value &In, T &Item) {
  const json::Array *Elements = In.getAsArray();
  if constexpr (Integer<T>) {
    std::optional<int64_t> Raw = In.getAsInteger();
    if (!Raw || !isInRange<T>(*Raw))
      return false;
    Item = static_cast<T>(*Raw);
    return true;
  } else if constexpr (std::is_same_v<T, std::string>) {
    const bool IsHex = Elements && Elements->size() == 1;
    std::optional<StringRef> Text =
        (IsHex ? Elements->front() : In).getAsString();
    if (Text && IsHex)
      return tryGetFromHex(*Text, Item);
    Item = Text.value_or("");
    return Text.has_value();
  } else if constexpr (Optional<T>) {
    return In.getAsNull() || read(In, Item.emplace());
  } else if constexpr (Sequence<T>) {
    return Elements && all_of(*Elements, [&](const json::Value &Element) {
             return read(Element, Item.emplace_back());
           });
  } else {
    return std::apply(
        [&](auto &...Field) {
          size_t Next = 0;
          return Elements && Elements->size() == sizeof...(Field) &&
                 (read((*Elements)[Next++], Field) && ...);
        },
        fields(Item));
  }
}

template <typename T> std::string toText(const T &Item) {
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream);
  write(Out, Item);
  return Text;
}

template <typename T> Expected<T> fromText(StringRef Text) {
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return Parsed.takeError();
  T Item;
  if (!read(*Parsed, Item))
    return createStringError("a record has the wrong shape");
  return Item;
}

} // namespace

std::string serialize(const Report &Conclusions) { return toText(Conclusions); }

Expected<Report> parseReport(StringRef Text) { return fromText<Report>(Text); }

} // namespace gsohc
