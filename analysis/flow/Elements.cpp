//===- Elements.cpp - When two handles are stored apart -------------------===//

#include "analysis/flow/Elements.h"

using namespace llvm;

namespace gsohc {

namespace {

/// Base, plus Offset bytes, plus Index times Stride.
struct Address {
  TermId Base = NoId;
  uint64_t Offset = 0;
  TermId Index = NoId;
  int64_t Stride = 0;
};

} // namespace

static std::optional<int64_t> constantOf(const ValueNumbering &Values,
                                         TermId Term) {
  const Value &V = Values.shape(Term);
  return V.Kind == ValueKind::Constant ? std::optional(V.Immediate)
                                       : std::nullopt;
}

static std::optional<Address> addressOf(const ValueNumbering &Values,
                                        TermId Loaded) {
  if (Loaded == NoId || (Values.shape(Loaded).Kind != ValueKind::Load &&
                         Values.shape(Loaded).Kind != ValueKind::LoadNumber))
    return std::nullopt;
  Address Found{Values.shape(Loaded).Left};
  for (;; Found.Base = Values.shape(Found.Base).Left) {
    const Value &V = Values.shape(Found.Base);
    const std::optional<int64_t> Number =
        V.Kind == ValueKind::Index ? constantOf(Values, V.Right) : std::nullopt;
    if (V.Kind == ValueKind::Offset || Number)
      Found.Offset += uint64_t(Number.value_or(1)) * V.Immediate;
    else if (V.Kind == ValueKind::Index && Found.Index == NoId)
      std::tie(Found.Index, Found.Stride) = std::pair(V.Right, V.Immediate);
    else
      return Found;
  }
}

/// Whether \p Next is `I + 1`, `1 - I` or `(I + 1) % N`, for \p I or `I % N`.
static bool isNeighbor(const ValueNumbering &Values, TermId I, TermId Next) {
  const Value &V = Values.shape(Next), &Own = Values.shape(I);
  if (V.Kind == ValueKind::Sum)
    return (V.Left == I && constantOf(Values, V.Right).value_or(0) != 0) ||
           (V.Right == I && constantOf(Values, V.Left).value_or(0) != 0);
  if (V.Kind != ValueKind::Computed)
    return false;
  if (Operator(V.Immediate) == Operator::Subtract)
    return V.Right == I && constantOf(Values, V.Left) == 1;
  const bool WrapsAlike = Own.Kind == V.Kind && Own.Immediate == V.Immediate &&
                          Own.Right == V.Right;
  return V.Immediate >= to_underlying(Operator::Other) &&
         Values.shape(V.Left).Kind == ValueKind::Sum &&
         isNeighbor(Values, WrapsAlike ? Own.Left : I, V.Left);
}

/// For two lists of arguments.
static bool haveOtherArgument(const PointsTo &Memory,
                              const ValueNumbering &Values, TermId L,
                              TermId R) {
  for (; L != NoId && R != NoId;
       L = Values.shape(L).Right, R = Values.shape(R).Right) {
    const TermId Left = Values.shape(L).Left, Right = Values.shape(R).Left;
    // A negative number tends to stand for the current device or stream.
    if (Left != Right &&
        ((constantOf(Values, Left) >= 0 && constantOf(Values, Right) >= 0) ||
         areStoredApart(Memory, Values, Left, Right)))
      return true;
  }
  return false;
}

bool areStoredApart(const PointsTo &Memory, const ValueNumbering &Values,
                    TermId L, TermId R,
                    function_ref<bool(TermId)> IsUnchanged) {
  if (L == NoId || R == NoId)
    return false;
  if (const Value &First = Values.shape(L), &Second = Values.shape(R);
      First.Kind == ValueKind::Function && Second.Kind == ValueKind::Function)
    return First.Right == Second.Right &&
           haveOtherArgument(Memory, Values, First.Left, Second.Left);
  const std::optional<Address> Left = addressOf(Values, L),
                               Right = addressOf(Values, R);
  if (!Left || !Right)
    return false;
  if (Left->Base == Right->Base) {
    if (Left->Index == Right->Index)
      return Left->Stride == 0
                 ? Left->Offset != Right->Offset
                 : (Left->Offset - Right->Offset) % Left->Stride != 0;
    return Left->Index != NoId && Right->Index != NoId && IsUnchanged &&
           Left->Offset == Right->Offset &&
           (isNeighbor(Values, Left->Index, Right->Index) ||
            isNeighbor(Values, Right->Index, Left->Index)) &&
           IsUnchanged(Left->Index);
  }
  auto VariableOf = [&](TermId Base) -> const Object * {
    const Value &V = Values.shape(Base);
    return V.Kind == ValueKind::Variable ? &Memory[V.Immediate] : nullptr;
  };
  const Object *First = VariableOf(Left->Base),
               *Second = VariableOf(Right->Base);
  if (!First || !Second)
    return areStoredApart(Memory, Values, Left->Base, Right->Base, IsUnchanged);
  auto IsGiven = [&](TermId Base) {
    return VariableOf(Base)->In == 0 &&
           !Values.writerOf(Values.shape(Base).Immediate);
  };
  return (First->In == NoId && Second->In == NoId) ||
         (IsGiven(Left->Base) && IsGiven(Right->Base));
}

bool isIndexed(const ValueNumbering &Values, TermId Term) {
  const std::optional<Address> Found = addressOf(Values, Term);
  return Found && (Found->Index != NoId || isIndexed(Values, Found->Base));
}

} // namespace gsohc
