//===- LikelyHandles.cpp - Which stream a call is meant to name -----------===//

#include "analysis/flow/LikelyHandles.h"
#include "analysis/flow/Elements.h"
#include "analysis/flow/Home.h"
#include "analysis/link/Traversal.h"

using namespace llvm;

namespace gsohc {

/// How many variables a handle is followed through, and how far for each.
static constexpr unsigned CopyLimit = 16, StepLimit = 20'000;

/// Whether the node declares a static variable to be what it already is at the
/// program's start.
static bool zeroesStatic(const InlinedCFG &Graph, NodeId Id) {
  const Operation &Op = *Graph[Id].Op;
  const Function &Code = Graph.instanceOf(Id).code();
  const Operand *Target = Op.find(Role::Target),
                *Stored = Op.find(Role::Stored);
  return Target && Stored && Op.Statement != NoId &&
         !Code.Statements[Op.Statement].Declares.empty() &&
         Code.Values[Target->Value].Kind == ValueKind::Global &&
         Code.Values[Stored->Value].Kind == ValueKind::Constant &&
         Code.Values[Stored->Value].Immediate == 0;
}

NodeId LikelyHandles::latestStore(NodeId At, const Place &Cell) const {
  Footprint Read;
  Read.add(Memory, Range{Cell, PointerSize}, /*Writes=*/false);
  NodeId Found = NoId;
  unsigned Steps = 0;
  const bool IsUnique = walkGraph(
      Graph, Graph[At].Predecessors, &Node::Predecessors, [&](NodeId Id) {
        NodeId Store = Id;
        if (!Effects[Id].conflictsWith(Read) || zeroesStatic(Graph, Id)) {
          const auto Known = LatestStores.find({Cell.Object, Cell.Offset, Id});
          if (Known == LatestStores.end())
            return Id == Graph.entry() || ++Steps > StepLimit
                       ? WalkResult::Interrupt
                       : WalkResult::Advance;
          Store = Known->second;
        }
        if (Store == NoId || (Found != NoId && Found != Store))
          return WalkResult::Interrupt;
        Found = Store;
        return WalkResult::Skip;
      });
  return LatestStores[{Cell.Object, Cell.Offset, At}] = IsUnique ? Found : NoId;
}

static bool isGiven(const Contents &Named) {
  return Named.Places.size() == 1 &&
         Named.Places[0].Object == PointsTo::Unknown;
}

/// The one variable or member that a value is loaded from, if there is one.
static std::optional<Place> cellOf(const PointsTo &Memory, InstanceId In,
                                   const Value &V) {
  if (V.Kind != ValueKind::Load)
    return std::nullopt;
  const Contents Address = Memory.evaluate(In, V.Left);
  if (Address.Places.size() != 1 || !Address.Places[0].isExact() ||
      Memory[Address.Places[0].Object].IsEscaped)
    return std::nullopt;
  return Address.Places[0];
}

Contents LikelyHandles::resolve(NodeId &At, ValueId &Id) const {
  for (unsigned Copies = 0;; ++Copies) {
    Contents Named = Memory.evaluate(Graph[At].In, Id);
    const std::optional<Place> Cell =
        cellOf(Memory, Graph[At].In, Graph.instanceOf(At).code().Values[Id]);
    const bool IsPlain =
        Named.Places.size() + Named.Constant.has_value() < 2 && !isGiven(Named);
    const NodeId Store =
        IsPlain || !Cell || Copies == CopyLimit ? NoId : latestStore(At, *Cell);
    if (Store == NoId)
      return Named;
    if (Graph[Store].Op->find(Role::Created))
      return Contents::addressOf(Memory.created(Store));
    const Operand *Stored = Values.storedBy(Store, Cell->Object);
    // An index may have changed since the store.
    if (!Stored || isIndexed(Values, Names.of(Store, Stored->Value)) ||
        (Graph[Store].Kind != OperationKind::Call &&
         !is_contained(Memory.evaluate(Store, Role::Target).Places, *Cell)))
      return Named;
    std::tie(At, Id) = std::pair(Store, Stored->Value);
  }
}

void LikelyHandles::findCreation(LikelyHandle &Stream, NodeId At,
                                 ValueId Id) const {
  const Definition &User = *Graph.instanceOf(At).Def;
  const Value &V = User.Code.Values[Id];
  const std::optional<Home> Kept = V.Kind == ValueKind::Load && !User.IsSummary
                                       ? Home::at(User.Code, V.Left)
                                       : std::nullopt;
  std::pair<const Function *, const Operation *> Creator;
  if (const ArrayRef<NodeId> Setters = Names.changers(Stream.Name);
      !Setters.empty() && all_of(Setters, [&](NodeId Setter) {
        return Graph[Setter].Kind == OperationKind::CreateStream;
      }))
    Creator = {&Graph.instanceOf(Setters[0]).code(), Graph[Setters[0]].Op};
  else if (Kept && Kept->Class != Home::AnyClass)
    Creator = findStreamCreator(User.Owner, *Kept);
  const auto [Code, Call] = Creator;
  if (!Call)
    return;
  Stream.IsOwn = true;
  const Operand *Flags = Call->find(Role::Tested);
  if (Flags && Code->Values[Flags->Value].Kind != ValueKind::Constant)
    return;
  Stream.IsNonBlocking = Flags && Code->Values[Flags->Value].Immediate != 0;
  Stream.IsBlocking = !Stream.IsNonBlocking;
}

LikelyHandle LikelyHandles::describe(NodeId At, ValueId Id,
                                     const Contents &Named) const {
  LikelyHandle Found{.Name = Names.of(At, Id)};
  if (isGiven(Named)) {
    Found.From = LikelyHandle::Given;
    return Found;
  }
  Found.IsBlocking = Found.IsNonBlocking = !Named.Places.empty();
  for (const Place &P : Named.Places) {
    const NodeId Creator = Memory[P.Object].Creator;
    if (Creator == NoId ||
        (Graph[Creator].Kind != OperationKind::CreateStream &&
         Graph[Creator].Kind != OperationKind::CreateEvent))
      return {.Name = Found.Name};
    Found.From = LikelyHandle::Created;
    Found.Objects.push_back(P.Object);
    const std::optional<bool> Blocks = Handles.isCreatedBlocking(Creator);
    Found.IsBlocking &= Blocks == true;
    Found.IsNonBlocking &= Blocks == false;
  }
  return Found;
}

/// For a library's handle that is one of several, each with its own stream. It
/// goes by the name of the handle.
LikelyHandle LikelyHandles::identifyAmongContexts(NodeId Call) const {
  const Bindings &Known = Handles.contexts().at(Call);
  const Contents Context = Memory.evaluate(Call, Role::Context);
  if (Known.MayBeInherited || Known.MayBeUnseen || Context.Places.empty() ||
      (Context.Places.size() == 1 && Values.isSingle(Context.Places[0].Object)))
    return {};
  Contents Streams;
  for (const NodeId Binder : Known.Binders)
    Streams.add(Memory.evaluate(Binder, Role::Stored));
  return describe(Call, Graph[Call].Op->find(Role::Context)->Value, Streams);
}

LikelyHandle LikelyHandles::identify(NodeId Call, Role Use) const {
  const Handle &Proved =
      Use == Role::Stream ? Handles.stream(Call) : Handles.event(Call);
  if (Proved.Key == Handle::Legacy)
    return {.From = LikelyHandle::Legacy};
  if (Proved.Key == Handle::PerThread)
    return {.From = LikelyHandle::PerThread};
  NodeId At = Call;
  const Operand *Named = Graph[At].Op->find(Use);
  if (Named && Graph[At].Op->find(Role::Context)) {
    At = Handles.contexts().at(Call).only();
    if (At == NoId)
      return identifyAmongContexts(Call);
    Named = Graph[At].Op->find(Role::Stored);
  }
  if (!Named || Proved.isDefault())
    return {};
  ValueId Id = Named->Value;
  // Warnings are about this build.
  for (const ArrayRef<Value> Text = Graph.instanceOf(At).code().Values;
       Text[Id].Kind == ValueKind::Configured;)
    Id = Text[Id].Left;
  const Contents Held = resolve(At, Id);
  if (Use == Role::Stream && Held.asConstant() == 0)
    return {.From = Graph[Call].Op->has(OperationFlag::PerThread)
                        ? LikelyHandle::PerThread
                        : LikelyHandle::Legacy};
  LikelyHandle Found = describe(At, Id, Held);
  if (Use == Role::Stream && Found.From == LikelyHandle::Given) {
    Found.Name = Names.repeatable(Found.Name);
    findCreation(Found, At, Id);
  }
  return Found;
}

const LikelyHandle &LikelyHandles::handle(NodeId At, Role Use) const {
  std::unique_ptr<LikelyHandle> &Known =
      Identified[2 * At + (Use == Role::Event)];
  if (!Known)
    Known = std::make_unique<LikelyHandle>(identify(At, Use));
  return *Known;
}

bool LikelyHandles::isSideStream(const LikelyHandle &Side,
                                 const LikelyHandle &Main, NodeId Later) const {
  // A getter of the class's own may hand out that very member.
  if (const Value Getter = Values.shape(Main.Name);
      Side.IsOwn && Side.Name != Main.Name)
    return Main.IsOwn || Names.isParameter(Main.Name) ||
           (Getter.Kind == ValueKind::Function &&
            (Getter.Left == NoId || Names.isReachedByParameter(Main.Name)));
  // A wait for all the elements may well include the caller's stream.
  return isIndexed(Values, Side.Name) && Names.isParameter(Main.Name) &&
         usesStream(Graph[Later]) &&
         Graph[Later].Kind != OperationKind::RecordEvent;
}

bool LikelyHandles::mayShare(NodeId L, NodeId R, Role Use,
                             bool IsLatest) const {
  const LikelyHandle &Left = handle(L, Use), &Right = handle(R, Use);
  if (Left.From == LikelyHandle::Unclear || Right.From == LikelyHandle::Unclear)
    return Handles.mayShare(L, R, Use);
  if (Left.From != Right.From) {
    const auto [Given, Other] = Left.From == LikelyHandle::Given
                                    ? std::tie(Left, Right)
                                    : std::tie(Right, Left);
    return Given.From == LikelyHandle::Given &&
           ((Other.isDefault() && !Given.IsOwn) ||
            any_of(Other.Objects,
                   [&](ObjectId Id) { return Memory[Id].IsEscaped; }));
  }
  if (Left.From == LikelyHandle::Given) {
    // A stream that the root puts into a member has two names from then on.
    auto IsAssigned = [&](const LikelyHandle &Named) {
      return !Named.IsOwn && any_of(Names.changers(Named.Name), [&](NodeId Id) {
        return isGiven(Memory.evaluate(Id, Role::Target));
      });
    };
    if (IsAssigned(Left) || IsAssigned(Right))
      return true;
    if (isSideStream(Left, Right, R) || isSideStream(Right, Left, R))
      return false;
  }
  if (Left.From == LikelyHandle::Created) {
    if (none_of(Left.Objects,
                [&](ObjectId Id) { return is_contained(Right.Objects, Id); }))
      return false;
    if (Left.Objects.size() == 1 && Values.isSingle(Left.Objects[0]) &&
        Left.Objects == Right.Objects)
      return true;
  }
  return !areStoredApart(
      Memory, Values, Left.Name, Right.Name, [&](TermId Index) {
        return IsLatest && Names.isStableBetween(Index, L, R);
      });
}

bool LikelyHandles::mayOrder(NodeId L, NodeId R, bool IsLatest) const {
  const LikelyHandle &Left = stream(L), &Right = stream(R);
  if (Left.From == LikelyHandle::Unclear || Right.From == LikelyHandle::Unclear)
    return Handles.mayOrder(L, R);
  return mayShare(L, R, Role::Stream, IsLatest) ||
         (Left.From == LikelyHandle::Legacy && !Right.IsNonBlocking) ||
         (Right.From == LikelyHandle::Legacy && !Left.IsNonBlocking);
}

bool LikelyHandles::areSame(NodeId L, NodeId R, Role Use) const {
  const LikelyHandle &Left = handle(L, Use), &Right = handle(R, Use);
  if (Left.From != Right.From || Left.From == LikelyHandle::Unclear ||
      Left.Objects != Right.Objects)
    return false;
  auto PicksAnother = [&](NodeId Id) {
    return Graph.isInCycle(Id) && !Graph[Id].Op->find(Role::Created);
  };
  return Left.isDefault() ||
         (Left.Objects.size() == 1 && Values.isSingle(Left.Objects[0])) ||
         (Left.Name == Right.Name && !isIndexed(Values, Left.Name) &&
          none_of(Names.changers(Left.Name), PicksAnother));
}

} // namespace gsohc
