//===- Serialization.cpp - Facts and reports as JSON ----------------------===//

#include "analysis/index/Serialization.h"
#include "analysis/facts/Verify.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <tuple>

using namespace llvm;

namespace gsohc {
namespace {

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

// A structured binding stops compiling when its record gains a field.
#define GSOHC_FIELDS(Record, ...)                                              \
  auto fields(Is<Record> auto &Whole) {                                        \
    auto &[__VA_ARGS__] = Whole;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }
GSOHC_FIELDS(gsohc::Value, A, B, C, D)
GSOHC_FIELDS(Operand, A, B, C, D, E)
GSOHC_FIELDS(Operation, A, B, C, D, E, F, G, H, I)
GSOHC_FIELDS(Position, A, B)
GSOHC_FIELDS(TextRange, A, B)
GSOHC_FIELDS(ListEnd, A, B, C)
GSOHC_FIELDS(LocalUse, A, B, C, D, E)
GSOHC_FIELDS(Portability, A, B, C)
GSOHC_FIELDS(CallText, A, B, C)
GSOHC_FIELDS(Replacement, A, B)
GSOHC_FIELDS(ArgumentText, A, B, C)
GSOHC_FIELDS(ApiText, A, B, C, D, E, F, G, H, I)
GSOHC_FIELDS(KernelOperand, A, B, C, D, E)
GSOHC_FIELDS(CallDetails, A, B, C, D, E, F)
GSOHC_FIELDS(CounterText, A, B, C, D, E)
GSOHC_FIELDS(FusedText, A, B, C, D, E, F, G)
GSOHC_FIELDS(LoopText, A, B, C)
GSOHC_FIELDS(LoopBound, A, B, C, D)
GSOHC_FIELDS(Deferrable, A, B, C)
GSOHC_FIELDS(Statement, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S,
             T, U, V)
GSOHC_FIELDS(gsohc::Function, A, B, C, D, E, F, G, H, I, J, K, L, M, N)
GSOHC_FIELDS(DeviceCode, A, B)
GSOHC_FIELDS(Override, A, B)
GSOHC_FIELDS(Symbol, A, B, C, D, E, F, G, H, I, J, K)
GSOHC_FIELDS(Global, A, B, C, D, E, F, G, H)
GSOHC_FIELDS(SourceFile, A, B, C)
GSOHC_FIELDS(Settings, A, B, C, D)
GSOHC_FIELDS(Unit, A, B, C, D, E, F, G, H)
GSOHC_FIELDS(Location, A, B)
GSOHC_FIELDS(Edit, A, B, C)
GSOHC_FIELDS(Note, A, B)
GSOHC_FIELDS(Finding, A, B, C, D, E, F, G)
GSOHC_FIELDS(Reason, A, B, C, D)
GSOHC_FIELDS(Refusal, A, B, C, D)
GSOHC_FIELDS(Report, A, B, C)
#undef GSOHC_FIELDS

template <typename T>
concept Integer = std::is_integral_v<T> || std::is_enum_v<T>;
template <typename T>
concept Optional = requires(T Item) { Item.has_value(); };
template <typename T>
concept Sequence = requires(T Items) { Items.emplace_back(); };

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

template <typename T> bool isInRange(int64_t Raw) {
  if constexpr (requires { T::Last; })
    return Raw >= 0 && Raw <= static_cast<int64_t>(T::Last);
  else if constexpr (std::is_enum_v<T>)
    return Raw >= 0 &&
           Raw < 2 * static_cast<int64_t>(T::LLVM_BITMASK_LARGEST_ENUMERATOR);
  else
    return true;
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

std::string serialize(const Unit &Facts) { return toText(Facts); }
std::string serialize(const Report &Conclusions) { return toText(Conclusions); }

Expected<Unit> parseUnit(StringRef Text) {
  Expected<Unit> Facts = fromText<Unit>(Text);
  if (Facts && !isWellFormed(*Facts))
    return createStringError("an index is out of range");
  return Facts;
}

Expected<Report> parseReport(StringRef Text) { return fromText<Report>(Text); }

} // namespace gsohc
