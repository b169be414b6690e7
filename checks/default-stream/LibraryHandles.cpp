//===- LibraryHandles.cpp - Handles that miss their stream ----------------===//

#include "checks/default-stream/LibraryHandles.h"
#include "analysis/fix/CommonCaller.h"

using namespace llvm;

namespace gsohc {

namespace {

/// Where a handle outlives the function that creates it.
struct Home {
  /// Empty for a global.
  StringRef Class;
  /// The offset of the member, or the index of the global.
  int64_t Position = 0;

  bool operator==(const Home &) const = default;
};

} // namespace

/// Stands for the class of an object that is not `this`.
static constexpr StringRef AnyClass = "?";

/// The member or the global that an address is.
static std::optional<Home> homeAt(const Program &Linked, const Definition &Def,
                                  ValueId Address) {
  const ArrayRef<Value> Values = Def.Code.Values;
  if (Values[Address].Kind == ValueKind::Global)
    return Home{"", Linked.globalOf(Def, Values[Address])};
  if (Values[Address].Kind == ValueKind::Variable)
    return std::nullopt;
  int64_t Offset = 0;
  for (; Values[Address].Kind == ValueKind::Offset;
       Address = Values[Address].Left)
    Offset += Values[Address].Immediate;
  const Value *Pointer = Values[Address].Kind == ValueKind::Load
                             ? &Values[Values[Address].Left]
                             : nullptr;
  const bool IsOwn = Pointer && Pointer->Kind == ValueKind::Variable &&
                     Def.Code.Variables[Pointer->Immediate] == "this";
  return Home{IsOwn ? StringRef(Def.Code.Scope) : AnyClass, Offset};
}

static std::optional<Home> homeOf(const Program &Linked, const Definition &Def,
                                  ValueId Handle) {
  const Value &V = Def.Code.Values[Handle];
  return V.Kind == ValueKind::Load || V.Kind == ValueKind::LoadNumber
             ? homeAt(Linked, Def, V.Left)
             : std::nullopt;
}

/// Whether an operation gives the handle a stream, or lets other code do so.
static bool mayBind(const Program &Linked, const Definition &Def,
                    const Operation &Op, const Home &Sought) {
  return any_of(Op.Operands, [&](const Operand &O) {
    const std::optional<Home> Loaded = homeOf(Linked, Def, O.Value);
    // Other classes may reach a member too, as a base or through an object.
    if (O.Use == Role::Context && Op.bindsStream())
      return Loaded && Loaded->Position == Sought.Position &&
             Loaded->Class.empty() == Sought.Class.empty();
    if (!is_contained({Role::Argument, Role::Stored, Role::Captured}, O.Use))
      return false;
    const bool IsThis = Def.Code.Values[O.Value].Kind == ValueKind::Load;
    return Loaded == Sought ||
           (!IsThis && homeAt(Linked, Def, O.Value) == Sought);
  });
}

/// Whether the program creates a handle there, and leaves it at that.
static bool isNeverBound(const Program &Linked, const Home &Sought) {
  bool IsCreated = false;
  for (const Definition &Def : Linked.definitions())
    for (const Operation &Op : Def.Code.Operations)
      if (Op.Kind == OperationKind::Compute && Op.bindsStream())
        IsCreated |=
            homeOf(Linked, Def, Op.find(Role::Context)->Value) == Sought;
      else if (Def.Code.isUserCode() && mayBind(Linked, Def, Op, Sought))
        return false;
  return IsCreated;
}

static bool setsAnyStream(const Program &Linked) {
  return any_of(Linked.definitions(), [](const Definition &Def) {
    return any_of(Def.Code.Operations, [](const Operation &Op) {
      return Op.Kind != OperationKind::Compute && Op.bindsStream();
    });
  });
}

bool UnboundHandles::isUsedBy(NodeId Call) {
  const Operand *Handle = Root.Graph[Call].Op->find(Role::Context);
  if (!Handle)
    return false;
  const ContextBindings &Contexts = Root.Handles.contexts();
  const Bindings &Latest = Contexts.at(Call);
  if (!all_of(Latest.Binders,
              [&](NodeId Id) { return Contexts.isCreation(Id); }))
    return false;
  if (!Latest.MayBeInherited && !Latest.MayBeUnseen)
    return !Latest.Binders.empty();
  const std::optional<Home> Kept =
      homeOf(Linked, *Root.Graph.instanceOf(Call).Def, Handle->Value);
  if (!Kept || Kept->Class == AnyClass) {
    if (!SetsAnyStream)
      SetsAnyStream = setsAnyStream(Linked);
    return !Latest.Binders.empty() && !*SetsAnyStream;
  }
  const auto [It, IsNew] =
      IsNeverBound.try_emplace({Kept->Class, Kept->Position});
  if (IsNew)
    It->second = isNeverBound(Linked, *Kept);
  return It->second;
}

void reportStaleBinding(FixPlanner &Fixes, RootAnalysis &Root, NodeId Call) {
  const ContextBindings &Contexts = Root.Handles.contexts();
  const Bindings &Latest = Contexts.at(Call);
  SmallVector<NodeId, 1> Setters = Latest.Binders;
  erase_if(Setters, [&](NodeId Id) { return Contexts.isCreation(Id); });
  if (Setters.empty() || !all_of(Setters, [&](NodeId Id) {
        return Root.Graph[Id].Op == Root.Graph[Setters[0]].Op;
      }))
    return;
  const NodeId Setter = *max_element(Setters, [&](NodeId L, NodeId R) {
    return Root.Graph[L].Rank < Root.Graph[R].Rank;
  });
  const bool MayDiffer =
      Latest.MayBeInherited || any_of(Setters, [&](NodeId Id) {
        return Root.Memory.evaluate(Id, Role::Stored).Places !=
               Root.Memory.evaluate(Setter, Role::Stored).Places;
      });
  const std::optional<CommonCaller> Here =
      CommonCaller::of(Fixes, Root, Setter, Call);
  if (!Here || !MayDiffer || !Here->isConditional(Setter, Here->Second))
    return;
  const Function &Code = Here->Context.code();
  const bool GetsStream =
      Root.Graph[Call].Op->has(OperationFlag::HasStreamAtHand) ||
      any_of(ArrayRef(Code.Variables).take_front(Code.NumParameters + 1),
             [&](const std::string &Name) {
               return is_contained(Code.Streams, Name);
             });
  // A test of the stream itself has no creation in the same block.
  auto BlockOf = [&](NodeId Id) {
    const StatementId In = Root.Graph[Id].Op->Statement;
    const ArrayRef<Statement> Text =
        Root.Graph.instanceOf(Id).code().Statements;
    return std::pair(Root.Graph[Id].In,
                     In < Text.size() ? Text[In].Parent : NoId);
  };
  const bool FollowsCreation =
      any_of(Contexts.at(Setter).Binders, [&](NodeId Id) {
        return Contexts.isCreation(Id) && BlockOf(Id) == BlockOf(Setter);
      });
  if (GetsStream && FollowsCreation)
    Fixes.warn(
        Here->Body,
        {Here->locate(Call),
         "this goes to the stream of an earlier call, because its handle is "
         "given a stream only when it is created; set the stream each time",
         {Fixes.note(Root, Setter, "this does not always run")}});
}

} // namespace gsohc
