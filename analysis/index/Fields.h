//===- Fields.h - The records of the index, field by field ------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_INDEX_FIELDS_H
#define GSOHC_ANALYSIS_INDEX_FIELDS_H

#include "analysis/facts/Facts.h"
#include "analysis/report/Report.h"
#include <tuple>

namespace gsohc {

namespace records {

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

// A structured binding stops compiling when its record gains a field.
#define GSOHC_FIELDS(Record, ...)                                              \
  auto fields(Is<Record> auto &Whole) {                                        \
    auto &[__VA_ARGS__] = Whole;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }
GSOHC_FIELDS(gsohc::Value, A, B, C, D)
GSOHC_FIELDS(Operand, A, B, C, D, E, F)
GSOHC_FIELDS(Operation, A, B, C, D, E, F, G, H, I)
GSOHC_FIELDS(Position, A, B)
GSOHC_FIELDS(TextRange, A, B)
GSOHC_FIELDS(ListEnd, A, B, C)
GSOHC_FIELDS(LocalUse, A, B, C, D, E)
GSOHC_FIELDS(Portability, A, B, C, D, E)
GSOHC_FIELDS(CallText, A, B, C)
GSOHC_FIELDS(Replacement, A, B)
GSOHC_FIELDS(ArgumentText, A, B, C)
GSOHC_FIELDS(ApiText, A, B, C, D, E, F, G, H, I)
GSOHC_FIELDS(KernelOperand, A, B, C, D, E, F)
GSOHC_FIELDS(CallDetails, A, B, C, D, E, F)
GSOHC_FIELDS(CounterText, A, B, C, D, E)
GSOHC_FIELDS(FusedText, A, B, C, D, E, F, G)
GSOHC_FIELDS(ElementsText, A, B, C, D)
GSOHC_FIELDS(LoopText, A, B, C, D, E, F)
GSOHC_FIELDS(CapturedLocal, A, B)
GSOHC_FIELDS(LoopBound, A, B, C, D)
GSOHC_FIELDS(Deferrable, A, B, C)
GSOHC_FIELDS(Statement, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S,
             T, U, V, W, X, Y)
GSOHC_FIELDS(Discard, A, B)
GSOHC_FIELDS(gsohc::Function, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q)
GSOHC_FIELDS(DeviceCode, A, B, C)
GSOHC_FIELDS(Override, A, B)
GSOHC_FIELDS(Symbol, A, B, C, D, E, F, G, H, I, J, K, L, M)
GSOHC_FIELDS(Global, A, B, C, D, E, F, G, H, I)
GSOHC_FIELDS(SourceFile, A, B, C, D)
GSOHC_FIELDS(InactiveDefinition, A, B, C)
GSOHC_FIELDS(InactiveSymbols, A, B, C)
GSOHC_FIELDS(Settings, A, B, C, D)
GSOHC_FIELDS(GlobalName, A, B, C)
GSOHC_FIELDS(Unit, A, B, C, D, E, F, G, H, I, J, K, L)
GSOHC_FIELDS(Location, A, B)
GSOHC_FIELDS(Edit, A, B, C)
GSOHC_FIELDS(Note, A, B)
GSOHC_FIELDS(Finding, A, B, C, D, E, F, G)
GSOHC_FIELDS(Reason, A, B, C, D, E)
GSOHC_FIELDS(Refusal, A, B, C, D, E)
GSOHC_FIELDS(Report, A, B, C)
#undef GSOHC_FIELDS

template <typename T>
concept Integer = std::is_integral_v<T> || std::is_enum_v<T>;
template <typename T>
concept Optional = requires(T Item) { Item.has_value(); };
template <typename T>
concept Sequence = requires(T Items) { Items.emplace_back(); };

template <typename T> bool isInRange(int64_t Raw) {
  if constexpr (requires { T::Last; })
    return Raw >= 0 && Raw <= static_cast<int64_t>(T::Last);
  else if constexpr (std::is_enum_v<T>)
    return Raw >= 0 &&
           Raw < 2 * static_cast<int64_t>(T::LLVM_BITMASK_LARGEST_ENUMERATOR);
  else
    return true;
}

} // namespace records

} // namespace gsohc

#endif
