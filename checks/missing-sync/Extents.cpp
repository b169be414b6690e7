//===- Extents.cpp - Which part of a buffer an access covers --------------===//

#include "checks/missing-sync/Extents.h"
#include "analysis/facts/Operator.h"

using namespace llvm;

namespace gsohc {

namespace {

/// A sum of products of terms. Its arithmetic wraps around.
struct Formula {
  std::map<std::vector<TermId>, uint64_t> Factors;

  static Formula constant(int64_t N) { return {{{{}, uint64_t(N)}}}; }
  static Formula term(TermId Id) { return {{{{Id}, 1}}}; }

  Formula operator+(Formula Other) const {
    for (const auto &[Terms, Factor] : Factors)
      Other.Factors[Terms] += Factor;
    return Other;
  }
  Formula operator*(const Formula &Other) const {
    Formula Product;
    for (const auto &[Left, LeftFactor] : Factors)
      for (const auto &[Right, RightFactor] : Other.Factors) {
        std::vector<TermId> Terms = Left;
        append_range(Terms, Right);
        sort(Terms);
        Product.Factors[Terms] += LeftFactor * RightFactor;
      }
    return Product;
  }
  Formula operator-(const Formula &Other) const {
    return *this + Other * constant(-1);
  }
  bool isAtLeast(const Formula &Other) const {
    return all_of((*this - Other).Factors,
                  [](const auto &Entry) { return int64_t(Entry.second) >= 0; });
  }
};

/// The least and the greatest value.
struct Interval {
  Formula Low, High;

  explicit Interval(const Formula &Only) : Low(Only), High(Only) {}
  Interval(Formula Low, Formula High)
      : Low(std::move(Low)), High(std::move(High)) {}
  bool isPoint() const { return Low.isAtLeast(High); }
};

class Bounder {
public:
  explicit Bounder(const RootAnalysis &Root) : Root(Root) {}

  std::optional<Interval> bound(NodeId At, ValueId Id);

private:
  std::optional<Interval> combine(NodeId At, const Value &V);
  std::optional<Interval> boundVariable(NodeId At, const Value &Load);
  std::optional<Interval> boundCounter(NodeId At, ValueId Counter,
                                       StatementId Loop);

  static constexpr size_t FormulaLimit = 16;

  const RootAnalysis &Root;
  unsigned StepsLeft = 200;
};

} // namespace

std::optional<Interval> Bounder::combine(NodeId At, const Value &V) {
  const bool Subtracts = V.Kind == ValueKind::Computed &&
                         Operator(V.Immediate) == Operator::Subtract;
  if (!Subtracts &&
      !is_contained({ValueKind::Array, ValueKind::Offset, ValueKind::Index,
                     ValueKind::Sum, ValueKind::Product},
                    V.Kind))
    return std::nullopt;
  std::optional<Interval> L = bound(At, V.Left);
  if (!L || V.Kind == ValueKind::Array)
    return L;
  const Formula Bytes = Formula::constant(V.Immediate);
  if (V.Kind == ValueKind::Offset)
    return Interval(L->Low + Bytes, L->High + Bytes);
  const std::optional<Interval> R = bound(At, V.Right);
  if (!R)
    return std::nullopt;
  if (Subtracts)
    return Interval(L->Low - R->High, L->High - R->Low);
  if (V.Kind == ValueKind::Sum)
    return Interval(L->Low + R->Low, L->High + R->High);
  if (V.Kind == ValueKind::Index)
    return Interval(L->Low + R->Low * Bytes, L->High + R->High * Bytes);
  if (L->High.Factors.size() * R->High.Factors.size() > FormulaLimit ||
      !((L->isPoint() && R->isPoint()) ||
        (L->Low.isAtLeast({}) && R->Low.isAtLeast({}))))
    return std::nullopt;
  return Interval(L->Low * R->Low, L->High * R->High);
}

/// For a loop that sets a variable, steps it up, and tests it against a limit.
std::optional<Interval> Bounder::boundCounter(NodeId At, ValueId Counter,
                                              StatementId Loop) {
  const Instance &Running = Root.Graph.instanceOf(At);
  const gsohc::Function &Code = Running.code();
  auto IsCounter = [&](ValueId Id) {
    return Code.Values[Id].Kind == ValueKind::LoadNumber &&
           Code.Values[Id].Left == Counter;
  };
  std::optional<Interval> Start, Limit;
  for (const auto [Index, Op] : enumerate(Code.Operations)) {
    if (Op.Statement < Loop || Op.Statement >= Code.Statements[Loop].AfterLast)
      continue;
    const NodeId Id = Running.First + Index;
    const Operand *Target = Op.find(Role::Target),
                  *Stored = Op.find(Role::Stored),
                  *Test = Op.find(Role::Tested);
    if (Target && Target->Value == Counter) {
      if (!Stored)
        return std::nullopt;
      const Value &Next = Code.Values[Stored->Value];
      if (Next.Kind == ValueKind::Sum && IsCounter(Next.Left))
        continue;
      if (Start)
        return std::nullopt;
      Start = bound(Id, Stored->Value);
      if (!Start)
        return std::nullopt;
    } else if (Test && Op.Kind == OperationKind::Branch &&
               Op.Statement == Loop) {
      const Value &Compared = Code.Values[Test->Value];
      const auto By = Operator(Compared.Immediate);
      if (!Start || Compared.Kind != ValueKind::Computed ||
          !IsCounter(Compared.Left) ||
          (By != Operator::Less && By != Operator::LessOrEqual))
        continue;
      Limit = bound(Id, Compared.Right);
      if (Limit && By == Operator::Less)
        Limit->High = Limit->High - Formula::constant(1);
    }
  }
  return Limit ? std::optional(Interval(Start->Low, Limit->High))
               : std::nullopt;
}

std::optional<Interval> Bounder::boundVariable(NodeId At, const Value &Load) {
  const gsohc::Function &Code = Root.Graph.instanceOf(At).code();
  const Value &Address = Code.Values[Load.Left];
  if (Address.Kind != ValueKind::Variable)
    return std::nullopt;
  const ObjectId Variable =
      Root.Memory.variable(Root.Graph[At].In, Address.Immediate);
  if (const NodeId Writer = Root.Values.writerOf(Variable).value_or(NoId);
      Writer != NoId) {
    const Operand *Stored = Root.Values.storedBy(Writer, Variable);
    return Stored ? bound(Writer, Stored->Value) : std::nullopt;
  }
  for (StatementId In = Root.Graph[At].Op->Statement;
       In < Code.Statements.size(); In = Code.Statements[In].Parent)
    if (Code.Statements[In].Kind == StatementKind::Loop)
      if (std::optional<Interval> Range = boundCounter(At, Load.Left, In))
        return Range;
  return std::nullopt;
}

std::optional<Interval> Bounder::bound(NodeId At, ValueId Id) {
  if (Id == NoId || StepsLeft == 0)
    return std::nullopt;
  --StepsLeft;
  const Contents Held = Root.Memory.evaluate(Root.Graph[At].In, Id);
  if (const std::optional<int64_t> Number = Held.asConstant())
    return Interval(Formula::constant(*Number));
  if (Held.Places.size() == 1 && !Held.IsData && Held.Places.front().isExact())
    return Interval(
        Formula::term(Root.Values.intern(
            {ValueKind::Variable, NoId, NoId, Held.Places.front().Object})) +
        Formula::constant(Held.Places.front().Offset));

  const Value &V = Root.Graph.instanceOf(At).code().Values[Id];
  if (std::optional<Interval> Found =
          V.Kind == ValueKind::Load || V.Kind == ValueKind::LoadNumber
              ? boundVariable(At, V)
              : combine(At, V))
    return Found;
  return Interval(Formula::term(Root.InFlight.names().of(At, Id)));
}

bool areApart(const RootAnalysis &Root, NodeId Work, const Operand &Queued,
              NodeId At, const Operand &Used) {
  Bounder Values(Root);
  const std::optional<Interval> First = Values.bound(Work, Queued.Value),
                                FirstSize = Values.bound(Work, Queued.Size),
                                Second = Values.bound(At, Used.Value),
                                SecondSize = Values.bound(At, Used.Size);
  if (!First || !Second)
    return false;
  if (FirstSize && Second->Low.isAtLeast(First->High + FirstSize->High))
    return true;
  if (!SecondSize)
    return false;
  const Formula End = Second->High + SecondSize->High;
  // A kernel gives no size. A loop that skips as much of the buffer as it
  // covers has left that part to the kernel.
  return First->Low.isAtLeast(End) ||
         (Queued.Size == NoId && !Second->isPoint() &&
          (Second->Low - First->High).isAtLeast(End - Second->Low));
}

} // namespace gsohc
