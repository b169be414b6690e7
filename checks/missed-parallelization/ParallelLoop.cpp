//===- ParallelLoop.cpp - Host loops with independent iterations ----------===//

#include "checks/missed-parallelization/ParallelLoop.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallSet.h"

using namespace llvm;

namespace gsohc {

namespace {

/// One round of a loop, and how many there are.
struct Counter {
  AtomId Pass;
  std::optional<uint64_t> Trips;
};

struct Element {
  AtomId Buffer = NoId;
  /// In bytes, one for each pointer on the way. Empty if one is not understood.
  SmallVector<Polynomial, 2> Subscripts;
  /// The loops around it, outermost first.
  SmallVector<Counter, 2> Nest;
  bool IsWrite = false;
};

class DependenceReader {
public:
  explicit DependenceReader(LoopValues &Loop)
      : Loop(Loop), Values(Loop.Values), Root(Values.Root) {}

  std::optional<ParallelLoop> run();

private:
  bool isCounted();
  bool isPrivate(NodeId At, const Operand &O) const;
  bool staysInLoop(NodeId Id) const;
  Element elementAt(NodeId At, const Formula &Address);
  bool add(NodeId At, const Operand &O);

  LoopValues &Loop;
  Formulas &Values;
  const RootAnalysis &Root;
  /// The variables whose lives end in each iteration.
  DenseSet<ObjectId> Declared;
  std::map<LoopInstance, Counter> Counters;
  std::vector<Element> Accesses;
  /// The buffers that hold the pointers to others. One of them may be NoId.
  SmallSet<AtomId, 4> Tables;
};

} // namespace

/// Whether its head compares nothing that the data decides.
bool DependenceReader::isCounted() {
  return all_of(Loop.nodesOf(Loop.Loop), [&](NodeId Id) {
    const Operand *Tested = Root.Graph[Id].Op->find(Role::Tested);
    const Atom *Test =
        Tested ? Values.asAtom(Values.of(Id, Tested->Value)) : nullptr;
    return !Test || Test->Kind != Atom::Result ||
           (Loop.strideOf(Test->Left) && Loop.strideOf(Test->Right));
  });
}

bool DependenceReader::isPrivate(NodeId At, const Operand &O) const {
  return all_of(Root.Memory.ranges(At, O), [&](const Range &R) {
    const Object &Held = Root.Memory[R.Start.Object];
    return Declared.contains(R.Start.Object) ||
           (Held.In != NoId &&
            Loop.contains(Root.Graph.instance(Held.In).Call));
  });
}

bool DependenceReader::staysInLoop(NodeId Id) const {
  const Node &N = Root.Graph[Id];
  // A library checks its subscripts.
  if (!Root.Graph.instanceOf(Id).code().isUserCode() &&
      (N.Kind == OperationKind::Throw || N.Kind == OperationKind::Exit))
    return true;
  if (N.Kind == OperationKind::Jump && N.In == Loop.Loop.In)
    return Loop.Body.contains(Loop.Loop.Id + 1, N.Op->Immediate);
  return isPlainCode(N.Kind) && N.Kind != OperationKind::Allocate;
}

Element DependenceReader::elementAt(NodeId At, const Formula &Address) {
  Element Found{Values.bufferOf(Address)};
  for (const LoopInstance Around : loopsAround(Root.Graph, At)) {
    if (!Counters.contains(Around)) {
      const TripCount Count = Loop.tripsOf(Around);
      Counters[Around] = {Values.iteration(Around),
                          Count.IsExact ? std::optional<uint64_t>(Count.Trips)
                                        : std::nullopt};
    }
    Found.Nest.insert(Found.Nest.begin(), Counters[Around]);
    if (Around == Loop.Loop)
      break;
  }
  auto IsUnderstood = [&](AtomId Id) {
    return any_of(Found.Nest, [&](const Counter &C) { return C.Pass == Id; }) ||
           !Loop.varies(Formula{Id});
  };
  for (const Formula *Part = &Address; Part->Base != NoId;) {
    const Atom &Base = Values[Part->Base];
    if (!all_of(Part->Index.symbols(), IsUnderstood) ||
        !Loop.carriersOf(Base).empty()) {
      Found.Subscripts.clear();
      break;
    }
    Found.Subscripts.push_back(Part->Index + Polynomial::constant(Part->Field));
    if (Base.Kind != Atom::Load)
      break;
    Part = &Base.Left;
    Tables.insert(Values.bufferOf(*Part));
  }
  return Found;
}

/// Fails for a variable that one iteration leaves to the next.
bool DependenceReader::add(NodeId At, const Operand &O) {
  const bool Reads = is_contained({Role::Reads, Role::Source, Role::Updates},
                                  O.Use),
             Writes = is_contained({Role::Target, Role::Writes, Role::Updates},
                                   O.Use);
  if ((!Reads && !Writes) || isPrivate(At, O))
    return true;
  const Formula Address = Values.of(At, O.Value);
  const bool IsVariable =
      Address.Base != NoId && Values[Address.Base].Kind == Atom::Address &&
      Root.Memory[Values[Address.Base].Immediate].In != NoId &&
      Address.Index.asConstant();
  if (IsVariable && Reads)
    if (const Atom *Held = Values.asAtom(Values.read(At, O));
        Held && !Loop.carriersOf(*Held).empty())
      return false;
  Element Found = elementAt(At, Address);
  if (Reads)
    Accesses.push_back(Found);
  Found.IsWrite = true;
  if (Writes && !IsVariable)
    Accesses.push_back(Found);
  return true;
}

/// Whether two iterations of the outermost loop never share a value of the
/// subscript, even if it is shifted by up to \p Slack.
static bool separates(const Element &A, const Polynomial &Subscript,
                      uint64_t Slack) {
  const Polynomial Stride = Subscript.factorOf(A.Nest[0].Pass);
  const std::optional<int64_t> Step = Stride.asConstant();
  if (Step == 0 ||
      any_of(A.Nest, [&](const Counter &C) { return Stride.mentions(C.Pass); }))
    return false;
  uint64_t Span = Slack;
  for (const auto &[Pass, Trips] : drop_begin(A.Nest)) {
    const Polynomial Inner = Subscript.factorOf(Pass);
    const std::optional<int64_t> Amount = Inner.asConstant();
    if (Inner == Stride || (Step && Amount && Amount != 0 && !Trips))
      return false;
    // A stride that is not a constant is taken for the pitch of a row.
    if (!Step || !Amount)
      continue;
    const uint64_t Ratio = magnitude(*Amount) / magnitude(*Step);
    if (magnitude(*Amount) <= magnitude(*Step))
      Span = SaturatingMultiplyAdd<uint64_t>(
          magnitude(*Amount), std::max<uint64_t>(Trips.value_or(1), 1) - 1,
          Span);
    else if (Ratio < A.Nest[0].Trips.value_or(UINT64_MAX))
      return false;
  }
  return !Step || Span < magnitude(*Step);
}

static bool areIndependent(const Element &Write, const Element &Other) {
  auto Outermost = [](const Element &A, Polynomial Subscript) {
    for (const Counter &Inner : drop_begin(A.Nest))
      Subscript = Subscript.without(Inner.Pass);
    return Subscript;
  };
  return any_of(zip(Write.Subscripts, Other.Subscripts), [&](const auto &Pair) {
    const auto &[Mine, Theirs] = Pair;
    const std::optional<int64_t> Shift =
        (Outermost(Write, Mine) - Outermost(Other, Theirs)).asConstant();
    return Shift && separates(Write, Mine, magnitude(*Shift)) &&
           separates(Other, Theirs, magnitude(*Shift));
  });
}

/// Whether some loop moves it along in steps of a constant size.
static bool isSequential(const Element &A) {
  return any_of(A.Nest, [&](const Counter &C) {
    return any_of(A.Subscripts, [&](const Polynomial &Subscript) {
      return Subscript.factorOf(C.Pass).asConstant().value_or(0) != 0;
    });
  });
}

std::optional<ParallelLoop> DependenceReader::run() {
  if (!all_of(Loop.nodes(), [&](NodeId Id) { return staysInLoop(Id); }) ||
      !isCounted())
    return std::nullopt;
  for (const NodeId Id : Loop.nodes())
    for (const Operand &O : Root.Graph[Id].Op->Operands)
      if (O.Use == Role::Released)
        for (const Range &R : Root.Memory.ranges(Id, O))
          Declared.insert(R.Start.Object);
  for (const NodeId Id : Loop.nodes())
    for (const Operand &O : Root.Graph[Id].Op->Operands)
      if (!add(Id, O))
        return std::nullopt;

  ParallelLoop Result;
  for (const Element &A : Accesses) {
    if (A.IsWrite &&
        (!isSequential(A) || any_of(Accesses, [&](const Element &B) {
          return B.Buffer == A.Buffer && !areIndependent(A, B);
        })))
      return std::nullopt;
    auto &Buffers = A.IsWrite ? Result.Writes : Result.Reads;
    if (isSequential(A) && !Tables.contains(A.Buffer) &&
        !is_contained(Buffers, A.Buffer))
      Buffers.push_back(A.Buffer);
    uint32_t Rounds = 1;
    for (const Counter &C : A.Nest)
      Rounds = SaturatingMultiply<uint32_t>(
          Rounds, std::min<uint64_t>(C.Trips.value_or(NoId), NoId));
    Result.Iterations = std::max(Result.Iterations, Rounds);
  }
  return Result;
}

std::optional<ParallelLoop> readParallelLoop(LoopValues &Loop) {
  return DependenceReader(Loop).run();
}

} // namespace gsohc
