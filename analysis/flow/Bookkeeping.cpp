//===- Bookkeeping.cpp - The host's own variables -------------------------===//

#include "analysis/flow/Bookkeeping.h"

using namespace llvm;

namespace gsohc {

static bool isThis(const gsohc::Function &Code, const Value &V) {
  return V.Kind == ValueKind::Load &&
         Code.Values[V.Left].Kind == ValueKind::Variable &&
         Code.Variables[Code.Values[V.Left].Immediate] == "this";
}

/// The address of the variable or record that \p Address names, whole or a
/// member of it. NoId for an element, and for what a plain pointer points to.
static ValueId ownerOf(const gsohc::Function &Code, ValueId Address) {
  ValueId Owner = Address;
  while (Code.Values[Owner].Kind == ValueKind::Offset)
    Owner = Code.Values[Owner].Left;
  const Value &V = Code.Values[Owner];
  auto LoadsPointer = [&](const Value &User) {
    return User.Kind == ValueKind::Load && User.Left == Address;
  };
  return V.Kind == ValueKind::Variable || V.Kind == ValueKind::Global ||
                 isThis(Code, V) ||
                 (V.Kind == ValueKind::Load &&
                  (Owner != Address || any_of(Code.Values, LoadsPointer)))
             ? Owner
             : NoId;
}

static bool isRootsParameter(const InlinedCFG &Graph, const Object &Variable) {
  return Variable.In == 0 &&
         Variable.Variable <= Graph.root().code().NumParameters;
}

/// Whether it is a parameter of the root that still holds what callers passed.
static bool holdsArgument(const InlinedCFG &Graph, const PointsTo &Memory,
                          const ValueNumbering &Values, ObjectId Id) {
  return isRootsParameter(Graph, Memory[Id]) && !Values.writerOf(Id);
}

/// Whether \p Owner is a variable, or lies in an object that the root is given.
static bool isRootsOwn(const InlinedCFG &Graph, const PointsTo &Memory,
                       const ValueNumbering &Values, NodeId At, ValueId Owner) {
  TermId Term = Values.of(At, Owner);
  while (Term != NoId && Values.shape(Term).Kind == ValueKind::Offset)
    Term = Values.shape(Term).Left;
  if (Term == NoId || Values.shape(Term).Kind != ValueKind::Load)
    return Term != NoId && Values.shape(Term).Kind == ValueKind::Variable;
  const Value &Holder = Values.shape(Values.shape(Term).Left);
  return Holder.Kind == ValueKind::Variable &&
         holdsArgument(Graph, Memory, Values, Holder.Immediate);
}

/// Whether a pointer comes straight from the root's parameters or from memory,
/// and not from a variable that the root may have given any address.
static bool isPlainBuffer(const InlinedCFG &Graph, const PointsTo &Memory,
                          const ValueNumbering &Values, TermId Base) {
  if (Base == NoId || Values.shape(Base).Kind != ValueKind::Load)
    return false;
  const Value &Holder = Values.shape(Values.base(Values.shape(Base).Left));
  if (Holder.Kind != ValueKind::Variable || Memory[Holder.Immediate].In == NoId)
    return true;
  return holdsArgument(Graph, Memory, Values, Holder.Immediate);
}

/// Whether the node ends the life of an object that the work is given.
static bool releasesOperandOf(const InlinedCFG &Graph, const PointsTo &Memory,
                              NodeId At, NodeId Work) {
  auto IsGiven = [&](const Range &Ended) {
    return any_of(Graph[Work].Op->Operands, [&](const Operand &Given) {
      return Given.Use != Role::Reads && Given.Use != Role::Extent &&
             any_of(Memory.ranges(Work, Given), [&](const Range &R) {
               return R.Start.Object == Ended.Start.Object;
             });
    });
  };
  return any_of(Graph[At].Op->Operands, [&](const Operand &O) {
    return O.Use == Role::Released && any_of(Memory.ranges(At, O), IsGiven);
  });
}

/// Whether the root leaves the address of an object of its callers in memory.
static bool storesOwnAddress(const InlinedCFG &Graph, const PointsTo &Memory,
                             const ValueNumbering &Values) {
  return any_of(Graph.order(), [&](NodeId Id) {
    const Operand *Stored = Graph[Id].Op->find(Role::Stored),
                  *Target = Graph[Id].Op->find(Role::Target);
    if (!Stored || !Target)
      return false;
    return isRootsOwn(Graph, Memory, Values, Id, Stored->Value) &&
           any_of(
               Memory.evaluate(Id, Role::Stored).Places,
               [](const Place &P) { return P.Object == PointsTo::Unknown; }) &&
           any_of(Memory.ranges(Id, *Target), [&](const Range &R) {
             return Memory[R.Start.Object].In == NoId;
           });
  });
}

/// Whether the term is `this`, or the address of a member of a parameter.
static bool isMemberAddress(const InlinedCFG &Graph, const PointsTo &Memory,
                            const ValueNumbering &Values, TermId Address) {
  const TermId Base = Values.base(Address);
  if (Base == NoId || Values.shape(Base).Kind != ValueKind::Load)
    return false;
  const Value &Holder = Values.shape(Values.shape(Base).Left);
  if (Holder.Kind != ValueKind::Variable ||
      !isRootsParameter(Graph, Memory[Holder.Immediate]))
    return false;
  bool IsMember =
      Graph.root().code().Variables[Memory[Holder.Immediate].Variable] ==
      "this";
  for (; Address != Base; Address = Values.shape(Address).Left)
    IsMember |= Values.shape(Address).Kind == ValueKind::Offset;
  return IsMember;
}

static bool isVariableAddress(const InlinedCFG &Graph, const PointsTo &Memory,
                              const ValueNumbering &Values, NodeId At,
                              ValueId Address) {
  return any_of(
      Memory.evaluate(Graph[At].In, Address).Places, [&](const Place &P) {
        return P.Object == PointsTo::Unknown
                   ? isMemberAddress(Graph, Memory, Values,
                                     Values.of(At, Address))
                   : Memory[P.Object].Global != NoId &&
                         Memory[P.Object].Kind == MemoryKind::Pageable;
      });
}

bool lendsVariables(const InlinedCFG &Graph, const PointsTo &Memory,
                    const ValueNumbering &Values) {
  // From a local variable, an address may go on in ways that no term follows.
  const bool KeepsAddress = any_of(Graph.order(), [&](NodeId Id) {
    const Operand *Stored = Graph[Id].Op->find(Role::Stored);
    return Stored && Graph.instanceOf(Id).code().isUserCode() &&
           isVariableAddress(Graph, Memory, Values, Id, Stored->Value);
  });
  auto Lends = [&](NodeId Id, const Operand &Given) {
    const Operation &Op = *Graph[Id].Op;
    const bool IsEnd = Given.Use == Role::Source || Given.Use == Role::Target;
    if (!IsEnd && Given.Use != Role::DeviceReads &&
        Given.Use != Role::DeviceWrites)
      return false;
    const bool IsTraced = isPlainBuffer(
        Graph, Memory, Values, Values.base(Values.of(Id, Given.Value)));
    if (Op.blocks())
      return KeepsAddress && !IsTraced && Given.Use == Role::Source;
    const bool MayBeCallers =
        any_of(Memory.evaluate(Graph[Id].In, Given.Value).Places,
               [](const Place &P) { return P.Object == PointsTo::Unknown; });
    return isVariableAddress(Graph, Memory, Values, Id, Given.Value) ||
           (!IsTraced && (KeepsAddress || (IsEnd && MayBeCallers)));
  };
  return storesOwnAddress(Graph, Memory, Values) ||
         any_of(Graph.order(), [&](NodeId Id) {
           const Operation &Op = *Graph[Id].Op;
           return Op.Kind == OperationKind::Register ||
                  Op.Kind == OperationKind::HostFunction ||
                  ((Op.copies() || Op.has(OperationFlag::Async)) &&
                   any_of(Op.Operands, [&](const Operand &Given) {
                     return Lends(Id, Given);
                   }));
         });
}

bool isBookkeeping(const InlinedCFG &Graph, const PointsTo &Memory,
                   const ValueNumbering &Values, NodeId At, NodeId Work,
                   bool IsForFix) {
  const Node &N = Graph[At];
  if (Work != NoId && releasesOperandOf(Graph, Memory, At, Work))
    return false;
  if (N.Kind == OperationKind::Call || N.Kind == OperationKind::Return)
    return true;
  // A variable on the device may hold any address.
  if (IsForFix && Work != NoId &&
      any(Memory.traits(Work), DeviceTrait::FollowsGlobals))
    return false;
  if (N.Kind != OperationKind::Compute && N.Kind != OperationKind::Launch)
    return false;
  auto IsGiven = [&](ValueId Owner) {
    const Contents Own = Memory.evaluate(N.In, Owner);
    const TermId OwnBase = Values.base(Values.of(At, Owner));
    return any_of(Graph[Work].Op->Operands, [&](const Operand &Given) {
      if (is_contained({Role::Stream, Role::Extent, Role::Reads}, Given.Use))
        return false;
      const TermId Base = Values.base(Values.of(Work, Given.Value));
      const bool MayReachIt =
          IsForFix && Given.IsDeep &&
          any_of(Memory.ranges(Work, Given), [](const Range &R) {
            return R.Start.Object == PointsTo::Unknown;
          });
      return MayReachIt || (Base != NoId && Base == OwnBase) ||
             any_of(Memory.evaluate(Graph[Work].In, Given.Value).Places,
                    [&](const Place &P) {
                      if (P.Object != PointsTo::Unknown)
                        return any_of(Own.Places, [&](const Place &Used) {
                          return Used.Object == P.Object;
                        });
                      // Callers promise nothing about the ends of a copy.
                      return IsForFix && Given.Use != Role::DeviceBits &&
                             (Graph[Work].Kind == OperationKind::Copy ||
                              !isPlainBuffer(Graph, Memory, Values, Base));
                    });
    });
  };
  return all_of(N.Op->Operands, [&](const Operand &Used) {
    if (!is_contained({Role::Reads, Role::Writes, Role::Updates, Role::Target,
                       Role::Source},
                      Used.Use))
      return true;
    const ValueId Owner = ownerOf(Graph.instanceOf(At).code(), Used.Value);
    return Owner != NoId && !Used.IsDeep &&
           (!IsForFix || isRootsOwn(Graph, Memory, Values, At, Owner)) &&
           (Work == NoId || !IsGiven(Owner)) &&
           all_of(Memory.ranges(At, Used), [&](const Range &R) {
             return R.Start.Object == PointsTo::Unknown ||
                    Memory[R.Start.Object].Kind == MemoryKind::Pageable;
           });
  });
}

} // namespace gsohc
