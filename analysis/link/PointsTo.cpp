//===- PointsTo.cpp - Solving the points-to analysis ----------------------===//

#include "analysis/link/PointsTo.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace gsohc {

static Contents foreign() {
  return {.Places = {{PointsTo::Unknown, 0, 1}}, .IsData = true};
}

static Range whole(ObjectId Id) { return {{Id}}; }

PointsTo::PointsTo(const Program &Linked, const InlinedCFG &Graph)
    : Linked(Linked), Graph(Graph) {
  addObjects();
  bindRoot();
  do {
    Changed = false;
    for (const NodeId Id : Graph.order())
      apply(Id);
  } while (Changed);
  if (Linked.isExitObserved() && !Graph.isOpen())
    UsedAtExit.push_back({{Unknown, 0, 1}});
  addReachable(UsedAtExit);
}

void PointsTo::addObjects() {
  Objects.push_back({.Kind = MemoryKind::Any, .IsEscaped = true});
  Objects.push_back({.Kind = MemoryKind::Pageable});
  Objects.push_back({.Kind = MemoryKind::Device});
  store(whole(Static), {.Places = {{Static, 0, 1}}, .IsData = true});
  // Kernels of unseen code may share the device's variables.
  if (Graph.isOpen())
    escape(Contents::addressOf(DeviceGlobals));

  DenseSet<const Definition *> Seen;
  for (auto [In, I] : enumerate(Graph.instances())) {
    FirstVariables.push_back(Objects.size());
    for (VariableId Id = 0; Id < I.code().Variables.size(); ++Id)
      Objects.push_back({.In = static_cast<InstanceId>(In), .Variable = Id});
    if (!Seen.insert(I.Def).second)
      continue;
    const UnitId Owner = I.Def->UnitIndex;
    for (const Value &V : I.code().Values) {
      if (V.Kind == ValueKind::Global)
        addGlobal(Linked.globalIndex(Owner, V.Immediate));
      if (V.Kind == ValueKind::Function &&
          Functions.try_emplace({Owner, V.Immediate}, Objects.size()).second)
        Objects.push_back(
            {.Definitions = Linked.definitionsOf(Owner, V.Immediate),
             .Traits = Linked.traits(Owner, V.Immediate)});
    }
  }
  for (const NodeId Id : Graph.order())
    if (Graph[Id].Op->find(Role::Created)) {
      Allocations[Id] = Objects.size();
      // A handle is no memory that the host could touch.
      const auto Kind = static_cast<MemoryKind>(Graph[Id].Op->Immediate);
      Objects.push_back(
          {.Kind = Kind == MemoryKind::None ? MemoryKind::Device : Kind,
           .Creator = Id});
    }
}

void PointsTo::addGlobal(uint32_t Index) {
  const LinkedGlobal &Linkage = Linked.global(Index);
  const ObjectId Id =
      Linkage.Memory == MemoryKind::Device ? DeviceGlobals : Objects.size();
  if (!Globals.try_emplace(Index, Id).second)
    return;
  if (Id != DeviceGlobals)
    Objects.push_back(
        {.Kind = Linkage.Memory, .IsPerThread = Linkage.IsPerThread});
  if (Linkage.IsUsedAtExit && Id != DeviceGlobals && !Linkage.IsPlainConstant)
    UsedAtExit.push_back({{Id, 0, 1}});
  if (any(Linkage.Memory, MemoryKind::Managed))
    store(whole(DeviceGlobals), Contents::addressOf(Id));
  if (Linkage.IsPlainConstant)
    store(whole(Id), Contents::data());
  else if (Linkage.IsShared || !Linkage.IsDefined || Graph.isOpen())
    escape(Contents::addressOf(Id));
}

void PointsTo::bindRoot() {
  const ObjectId Result = Objects.size();
  Objects.push_back({.IsEscaped = Graph.isOpen()});
  store(whole(variable(0, Function::ResultVariable)),
        Contents::addressOf(Result));
  const Contents Arguments =
      Graph.isOpen() ? foreign() : Objects[Static].Cells.front().second;
  for (VariableId I = 0; I < Graph.root().code().NumParameters; ++I)
    store(whole(variable(0, Function::FirstParameter + I)), Arguments);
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
    if (N.Kind == OperationKind::Unknown && O.Use == Role::Result &&
        O.Size != NoId)
      for (const Range &To : ranges(At, O))
        store(To, foreign());
    else if (N.Kind == OperationKind::Unknown)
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
        for (const Range &From : deviceRanges(At, O))
          for (const auto &[Where, Held] : Objects[From.Start.Object].Cells)
            if (Where.overlaps(From))
              AddPointers(Held);
    }
  for (const Range &To : Written)
    store(To, Stored);
}

void PointsTo::store(const Range &To, const Contents &Stored) {
  Object &Holder = Objects[To.Start.Object];
  if (Holder.IsEscaped) {
    escape(Stored);
    // A variable that has escaped may hold anything. A warning still needs to
    // know which allocation the program puts there.
    if (To.Start.Object == Unknown || Holder.Creator != NoId ||
        !To.Start.isExact() || none_of(Stored.Places, [&](const Place &P) {
          const NodeId Creator = Objects[P.Object].Creator;
          return Creator != NoId && Graph[Creator].Op->allocatesForDevice();
        }))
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
  Changed |= Cell->second.add(Stored);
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
  if (Objects[From.Start.Object].IsEscaped)
    store(To, foreign());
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
    // Nobody stores pointers in literals or in code.
    if (Id == Static || Objects[Id].Traits ||
        std::exchange(Objects[Id].IsEscaped, true))
      continue;
    Changed = true;
    for (const auto &Cell : std::exchange(Objects[Id].Cells, {}))
      append_range(Worklist, Cell.second.Places);
  }
}

} // namespace gsohc
