//===- PointsTo.cpp - Solving the points-to analysis ----------------------===//

#include "analysis/link/PointsTo.h"
#include "analysis/link/CallGraph.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace gsohc {

/// The cells that are looked at before a summary settles for less.
static constexpr uint64_t SummaryEffortLimit = 1'000'000;

static Contents foreign() {
  return {.Places = {{PointsTo::Unknown, 0, 1}}, .IsData = true};
}

static Range whole(ObjectId Id) { return {{Id}}; }

PointsTo::PointsTo(const Program &Linked, const InlinedCFG &Graph,
                   SymbolicInputs *Symbolic)
    : Linked(Linked), Graph(Graph), Symbolic(Symbolic),
      SplitsUnknown(Linked.ignoresDoubts() && !Symbolic) {
  Objects.push_back({.Kind = MemoryKind::Any, .IsEscaped = true});
  if (SplitsUnknown && !Linked.sharesMemory())
    Objects[Unknown].Kind &= ~MemoryKind::Managed;
  Objects.push_back({.Kind = MemoryKind::Pageable});
  Objects.push_back({.Kind = MemoryKind::Device});
  static_assert(SymbolicInputs::First == DeviceGlobals + 1);
  if (Symbolic)
    Objects.resize(SymbolicInputs::First + SymbolicInputs::Limit,
                   {.IsVisible = true});
  store(whole(Static), {.Places = {{Static, 0, 1}}, .IsData = true});
  // Kernels of unseen code may share the device's variables.
  if (Graph.isOpen() && !Symbolic)
    escape(Contents::addressOf(DeviceGlobals));
  addObjects();
  bindRoot();
  for (const auto [In, I] : enumerate(Graph.instances()))
    if (I.Call == NoId)
      enter(In);
  solve();
}

void PointsTo::update(ArrayRef<NodeId> Calls) {
  addObjects();
  for (const NodeId Id : Calls)
    Stale.set(Id);
  solve();
}

void PointsTo::solve() {
  do
    propagate();
  while (findUsedAtExit());
}

void PointsTo::propagate() {
  Readers.resize(Objects.size());
  for (bool Ran = true; std::exchange(Ran, false);)
    for (const NodeId Id : Graph.order())
      if (Stale.test(Id)) {
        Stale.reset(Id);
        apply(Current = Id);
        for (; !OpenEnds.empty(); apply(Id))
          for (const Range &Cell : std::exchange(OpenEnds, {}))
            extendPath(Cell);
        executeSuccessors(Id);
        Ran = true;
        if (Symbolic && (Effort > SummaryEffortLimit || Symbolic->isFull()))
          giveUpOnInputs();
      }
  Current = NoId;
}

bool PointsTo::findUsedAtExit() {
  UsedAtExit.clear();
  for (const auto [Id, Held] : enumerate(Objects))
    if (Held.Global != NoId && Linked.global(Held.Global).IsUsedAtExit &&
        !Linked.global(Held.Global).IsPlainConstant)
      UsedAtExit.push_back({{static_cast<ObjectId>(Id), 0, 1}});
  if (Linked.isExitObserved() && !Graph.isOpen())
    UsedAtExit.push_back({{Unknown, 0, 1}});
  if (Symbolic)
    return false;
  addReachable(UsedAtExit);
  Contents Callees;
  for (const Range &Used : UsedAtExit)
    for (const Contents &Held :
         make_second_range(Objects[Used.Start.Object].Cells))
      for (const Place &P : Held.Places)
        if (!Objects[P.Object].Definitions.empty() &&
            !Objects[P.Object].IsEscaped)
          Callees.add(P);
  escape(Callees);
  return !Callees.empty();
}

/// The user's branches all stay, since a fix has to hold for the text.
static bool isPruned(const Instance &In) {
  return In.Def->Name.IsLibrary && !In.code().isUserCode();
}

void PointsTo::execute(NodeId Id) {
  if (!Executable.test(Id))
    Stale.set(Id);
  Executable.set(Id);
}

void PointsTo::enter(InstanceId In) {
  const Instance &Entered = Graph.instance(In);
  if (!Executable.test(Entered.First))
    for (const NodeId Id : seq_inclusive(
             Entered.First, isPruned(Entered) ? Entered.First : Entered.last()))
      execute(Id);
}

void PointsTo::executeSuccessors(NodeId At) {
  const Node &N = Graph[At];
  const Instance &In = Graph.instanceOf(At);
  for (const InstanceId Callee : N.Callees)
    enter(Callee);
  if (!isPruned(In) || At == In.last())
    return;
  if (N.Kind != OperationKind::Branch) {
    if (N.Kind != OperationKind::Throw && N.Kind != OperationKind::Exit)
      execute(At + 1);
    return;
  }
  const std::optional<int64_t> Known = evaluate(At, Role::Tested).asConstant();
  for (const auto [Index, Target] : enumerate(N.Op->Targets))
    if (!Known || N.Op->Targets.size() != 2 || Index == (*Known == 0))
      execute(In.First + Target);
}

void PointsTo::dependOn(ObjectId Id) const {
  if (Current != NoId)
    Readers[Id].insert(Current);
  Effort += Objects[Id].Cells.size();
}

void PointsTo::notifyReaders(ObjectId Id) {
  if (Id < Readers.size())
    for (const NodeId Reader : Readers[Id])
      Stale.set(Reader);
}

void PointsTo::addObjects() {
  for (const InstanceId In :
       seq<InstanceId>(FirstVariables.size(), Graph.instances().size())) {
    const Definition &Def = *Graph.instance(In).Def;
    FirstVariables.push_back(Objects.size());
    for (const VariableId Id : seq<VariableId>(Def.Code.Variables.size()))
      Objects.push_back({.In = In, .Variable = Id});
    if (!Entered.insert(&Def).second)
      continue;
    for (const Value &V : Def.Code.Values) {
      if (V.Kind == ValueKind::Global)
        addGlobal(Linked.globalOf(Def, V));
      if (V.Kind != ValueKind::Function)
        continue;
      const SymbolRef Named = Program::symbolOf(Def, V);
      if (Functions.try_emplace(Named, Objects.size()).second)
        Objects.push_back(
            {.Symbol = Named,
             .Definitions = Linked.definitionsOf(Named.first, Named.second),
             .Traits = Linked.traits(Named.first, Named.second)});
    }
  }
  for (const NodeId Id : seq<NodeId>(Stale.size(), Graph.size()))
    if (Graph[Id].Op->find(Role::Created)) {
      Allocations[Id] = Objects.size();
      // A handle is no memory that the host could touch.
      auto Kind = static_cast<MemoryKind>(Graph[Id].Op->Immediate);
      if (Linked.hasCudaHeap() && Kind == MemoryKind::Pageable &&
          Graph[Id].Op->has(OperationFlag::OnExhaustion))
        Kind |= MemoryKind::Pinned | MemoryKind::Managed;
      Objects.push_back(
          {.Kind = Kind == MemoryKind::None ? MemoryKind::Device : Kind,
           .Creator = Id});
    }
  Stale.resize(Graph.size());
  Executable.resize(Graph.size());
}

void PointsTo::addGlobal(uint32_t Index) {
  const LinkedGlobal &Linkage = Linked.global(Index);
  const ObjectId Id =
      Linkage.Memory == MemoryKind::Device ? DeviceGlobals : Objects.size();
  if (!Globals.try_emplace(Index, Id).second)
    return;
  if (Id != DeviceGlobals)
    Objects.push_back({.Kind = Linkage.Memory,
                       .IsPerThread = Linkage.IsPerThread,
                       .IsVisible = Symbolic != nullptr,
                       .Global = Index});
  if (Symbolic) {
    Objects[Id].IsEscaped = HasGivenUp;
    return;
  }
  if (any(Linkage.Memory, MemoryKind::Managed))
    store(whole(DeviceGlobals), Contents::addressOf(Id));
  if (Linkage.IsPlainConstant)
    store(whole(Id), Contents::data());
  else if (Linkage.IsShared || !Linkage.IsDefined || Graph.isOpen() ||
           ExposedGlobals.contains(Index))
    escape(Contents::addressOf(Id));
}

void PointsTo::bindRoot() {
  if (Symbolic) {
    for (const VariableId Id : seq_inclusive(Function::ResultVariable,
                                             Graph.root().code().NumParameters))
      Objects[variable(0, Id)].IsVisible = true;
    return;
  }
  const ObjectId Result = Objects.size();
  Objects.push_back({.IsEscaped = Graph.isOpen()});
  store(whole(variable(0, Function::ResultVariable)),
        Contents::addressOf(Result));
  const Contents Arguments = Objects[Static].Cells.front().second;
  for (const VariableId I : seq(Graph.root().code().NumParameters)) {
    const Range Parameter = whole(variable(0, Function::FirstParameter + I));
    if (Graph.isOpen())
      storeForeign(Parameter);
    else
      store(Parameter, Arguments);
  }
}

void PointsTo::apply(NodeId At) {
  const Node &N = Graph[At];
  if (N.Op->Kind == OperationKind::Call)
    return applyCall(At);
  for (const Operand &O : N.Op->Operands) {
    auto Store = [&](const Contents &Stored) {
      for (const Range &To : ranges(At, O))
        store(To, Stored);
    };
    // A summary or an access path also has to name what is only read.
    if (O.IsDeep || ((Symbolic || SplitsUnknown) && O.Use != Role::Tested))
      if (const SmallVector<Range, 2> Reached = ranges(At, O);
          Reached.size() > ReachLimit)
        escape(evaluate(N.In, O.Value));
    switch (O.Use) {
    case Role::Writes:
    case Role::Updates:
    case Role::Result:
      Store(Contents::data());
      break;
    case Role::Created:
      Store(Contents::addressOf(Allocations.at(At)));
      break;
    case Role::Captured:
      escape(evaluate(N.In, O.Value));
      break;
    case Role::Target:
      if (const Operand *Source = N.Op->find(Role::Source))
        for (const Range &From : ranges(At, *Source))
          for (const Range &To : ranges(At, O))
            copy(To, From);
      else
        Store(evaluate(At, Role::Stored));
      break;
    default:
      break;
    }
  }
  if (N.Kind == OperationKind::Register)
    for (const Operand &O : N.Op->Operands)
      for (const Range &R : ranges(At, O))
        Objects[R.Start.Object].Kind |= MemoryKind::Pinned;
  if (is_contained({OperationKind::Launch, OperationKind::Library,
                    OperationKind::HostFunction, OperationKind::Copy,
                    OperationKind::Fill},
                   N.Kind))
    applyDeviceWrites(At);
}

void PointsTo::applyCall(NodeId At) {
  const Node &N = Graph[At];
  if (Graph.callsThroughPointer(At)) {
    const Contents Pointer = evaluate(At, Role::Callee);
    if (N.Kind == OperationKind::Unknown)
      escape(Pointer);
    // Unwinding makes the same call where the graph does not show it.
    else if (Linked.mayUnwind() && Graph.isInDestructor(At))
      for (const InstanceId Callee : N.Callees)
        expose(*Graph.instance(Callee).Def);
  }
  const bool IsUnseen = N.Kind != OperationKind::Call;
  VariableId Parameter = Function::FirstParameter;
  for (const Operand &O : N.Op->Operands) {
    if (O.Use != Role::Argument && O.Use != Role::Result)
      continue;
    const VariableId Bound =
        O.Use == Role::Result ? Function::ResultVariable : Parameter++;
    const Contents Passed = evaluate(N.In, O.Value);
    const int64_t Size =
        O.Use == Role::Argument && O.Size != NoId
            ? evaluate(N.In, O.Size).asConstant().value_or(PointerSize)
            : PointerSize;
    if (IsUnseen && O.Use == Role::Result && O.Size != NoId)
      for (const Range &To : ranges(At, O))
        storeForeign(To);
    else if (IsUnseen)
      escape(Passed);
    for (const InstanceId Callee : N.Callees)
      if (Bound <= Graph.instance(Callee).code().NumParameters)
        store({{variable(Callee, Bound)}, Size}, Passed);
      else
        escape(Passed);
  }
}

void PointsTo::applyDeviceWrites(NodeId At) {
  const DeviceTrait Traits = traits(At);
  SmallVector<Range, 2> Written = implicitRanges(At), Read;
  for (const Operand &O : Graph[At].Op->Operands)
    if (O.Use == Role::DeviceWrites || O.Use == Role::DeviceBits)
      append_range(Written, deviceRanges(At, O));
    else if (O.Use == Role::DeviceReads)
      append_range(any(Traits, DeviceTrait::CastsAwayConst) ? Written : Read,
                   deviceRanges(At, O));
  append_range(Read, constantRanges(At));
  Contents Stored = Contents::data();
  if (any(Traits, DeviceTrait::StoresPointers))
    for (const Range &R : concat<Range>(Written, Read))
      Stored.add(R.Start);
  // A kernel that copies plain data also copies the addresses among it.
  auto AddPointers = [&](const Contents &Held) {
    for (const Place &P : Held.Places)
      if (P.Object > Static)
        Stored.add(P);
  };
  if (Graph[At].Kind == OperationKind::Launch)
    for (const Operand &O : Graph[At].Op->Operands) {
      if (O.Use == Role::DeviceBits)
        AddPointers(evaluate(Graph[At].In, O.Value));
      else if (!O.IsDeep &&
               (O.Use == Role::DeviceReads || O.Use == Role::DeviceWrites))
        for (const Range &From : deviceRanges(At, O)) {
          dependOn(From.Start.Object);
          for (const auto &[Where, Held] : Objects[From.Start.Object].Cells)
            if (Where.overlaps(From))
              AddPointers(Held);
        }
    }
  for (const Range &To : Written)
    store(To, Stored);
}

void PointsTo::storeForeign(const Range &To) {
  if (!SplitsUnknown)
    store(To, foreign());
  else if (!std::exchange(Objects[To.Start.Object].HoldsForeign, true))
    notifyReaders(To.Start.Object);
}

void PointsTo::store(const Range &To, const Contents &Stored) {
  Object &Holder = Objects[To.Start.Object];
  // Nobody stores anything in code.
  if (Holder.Traits)
    return;
  // A variable that has escaped may hold anything. A warning still needs to
  // know which allocation the program puts there.
  const bool NamesBuffer =
      To.Start.Object != Unknown && Holder.Creator == NoId &&
      To.Start.isExact() && any_of(Stored.Places, [&](const Place &P) {
        const NodeId Creator = Objects[P.Object].Creator;
        return Creator != NoId && Graph[Creator].Op->allocatesForDevice();
      });
  if (NamesBuffer)
    dependOn(To.Start.Object);
  if (Holder.IsEscaped) {
    escape(Stored);
    if (!isSplit(To.Start.Object) &&
        (!NamesBuffer || Stored.Places.size() > TargetLimit))
      return;
  }
  if (Stored.empty())
    return;
  const Range Anywhere{{To.Start.Object, 0, 1}};
  const Range &Where = Holder.Cells.size() < CellLimit ? To : Anywhere;
  auto *Cell = find_if(Holder.Cells, [&](const auto &C) {
    return C.first == To || C.first == Where;
  });
  if (Cell == Holder.Cells.end())
    Cell = &Holder.Cells.emplace_back(Where, Contents());
  Contents &Held = Cell->second;
  // Once the pointer is unknown, it covers all that has escaped.
  if (Held.IsSaturated)
    return escape(Stored);
  if (!Held.add(Stored))
    return;
  notifyReaders(To.Start.Object);
  if (Held.Places.size() > TargetLimit) {
    const Contents Lost = std::exchange(Held, foreign());
    Held.IsSaturated = true;
    escape(Lost);
  } else if (Holder.IsVisible) {
    makeVisible(Stored);
  }
}

/// The summary then says that all that the callee is given escapes.
void PointsTo::giveUpOnInputs() {
  if (std::exchange(HasGivenUp, true))
    return;
  for (const ObjectId Id : seq<ObjectId>(Objects.size()))
    if (Objects[Id].IsVisible &&
        Id >= SymbolicInputs::First + SymbolicInputs::Limit)
      escape(Contents::addressOf(Id));
  for (ObjectId Id = SymbolicInputs::First; Symbolic->find(Id); ++Id)
    escape(Contents::addressOf(Id));
}

void PointsTo::makeVisible(const Contents &Pointers) {
  SmallVector<Place> Worklist(Pointers.Places.begin(), Pointers.Places.end());
  while (!Worklist.empty()) {
    const ObjectId Id = Worklist.pop_back_val().Object;
    if (Id <= Static || Objects[Id].Traits ||
        std::exchange(Objects[Id].IsVisible, true))
      continue;
    notifyReaders(Id);
    for (const auto &Cell : Objects[Id].Cells)
      append_range(Worklist, Cell.second.Places);
  }
}

/// Where the bytes of \p Cell land when \p From is copied to \p To.
static Range translate(const Range &Cell, const Range &To, const Range &From) {
  const int64_t Distance = Cell.Start.Offset - From.Start.Offset;
  const int64_t Period = std::gcd(Cell.Start.Stride, From.Start.Stride);
  if (Period == 0)
    return Distance >= 0 && Cell.Size <= To.Size - Distance
               ? Range{To.Start.shifted(Distance), Cell.Size}
               : To;
  if (Cell.Size > Period)
    return To;
  Place Landed = To.Start.shifted(mod(Distance, Period));
  if (To.Size <= Period)
    return {Landed, Cell.Size};
  if (To.Start.isExact()) {
    Landed.Low = To.Start.Offset;
    Landed.High = std::min(Unbounded, To.Start.Offset + To.Size);
    // An array member keeps its bounds.
    if (const int64_t Shift = To.Start.Offset - From.Start.Offset;
        From.Start.isExact() && Cell.Start.High != Unbounded) {
      Landed.Low = std::max(Landed.Low, Cell.Start.Low + Shift);
      Landed.High = std::min(Landed.High, Cell.Start.High + Shift);
    }
  }
  return {Landed.spread(Period), Cell.Size};
}

void PointsTo::copy(const Range &To, const Range &From) {
  dependOn(From.Start.Object);
  if (isSplit(From.Start.Object)) {
    storeForeign(To);
    if (auto &Earlier = ForeignCopies[To.Start.Object];
        Earlier.size() < TargetLimit &&
        !is_contained(Earlier, std::pair(To, From.Start))) {
      Earlier.emplace_back(To, From.Start);
      notifyReaders(To.Start.Object);
    }
  } else if (Objects[From.Start.Object].IsEscaped)
    store(To, foreign());
  else if (Objects[From.Start.Object].IsVisible)
    makeVisible({{To.Start}});
  // By value: storing may add cells to the same object.
  const auto Cells = Objects[From.Start.Object].Cells;
  for (const auto &[Where, Held] : Cells) {
    if (!Where.overlaps(From))
      continue;
    const Range Landed = translate(Where, To, From);
    Contents Copied = Held;
    Copied.IsData |= Landed.Size != Where.Size && Held.Constant.value_or(0);
    store(Landed, Copied);
  }
}

void PointsTo::escape(const Contents &Pointers) {
  SmallVector<Place> Worklist(Pointers.Places.begin(), Pointers.Places.end());
  while (!Worklist.empty()) {
    const ObjectId Id = Worklist.pop_back_val().Object;
    // Nobody stores pointers in literals.
    if (Id == Static || std::exchange(Objects[Id].IsEscaped, true))
      continue;
    if (Objects[Id].Traits)
      for (const Definition *Callee : Linked.referencedBy(Objects[Id].Symbol))
        expose(*Callee);
    notifyReaders(Id);
    for (const auto &Cell : Objects[Id].Cells)
      append_range(Worklist, Cell.second.Places);
    if (!SplitsUnknown)
      Objects[Id].Cells = {};
  }
}

/// What runs out of sight takes the globals that it uses with it.
void PointsTo::expose(const Definition &Callee) {
  if (!Exposed.insert(&Callee) || Graph.isOpen())
    return;
  Contents Shared;
  for (const Definition *D : depth_first_ext(&Callee, RunUnseen))
    for (const Value &V : D->Code.Values)
      if (V.Kind == ValueKind::Global)
        if (const uint32_t Index = Linked.globalOf(*D, V);
            !Linked.global(Index).IsPlainConstant &&
            ExposedGlobals.insert(Index).second && Globals.contains(Index))
          Shared.add(Place{Globals.at(Index)});
  escape(Shared);
}

} // namespace gsohc
