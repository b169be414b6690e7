//===- Partition.cpp - Units that can be analyzed apart -------------------===//

#include "analysis/link/Partition.h"
#include "analysis/link/Program.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

/// Each part links its own copy of the host code that it uses. These are the
/// operations that may be linked once more, for each unit of the project, and
/// what a copy costs besides its operations.
static constexpr size_t CopiesPerUnit = 20'000, LeastSize = 1000;

namespace {

/// What the analysis of each unit needs. The first nodes are the units. Each
/// further one is a topic, and leads to the units that have a say in it.
class Needs {
public:
  Needs(ArrayRef<Unit> Units, const Program &Linked);

  size_t size() const { return Next.size(); }
  ArrayRef<unsigned> of(unsigned Node) const { return Next[Node]; }
  /// The nodes that lead to a unit which has anything to report.
  BitVector findDeviceUsers() const;
  /// \p Users and the units that they lead to, in order.
  std::vector<UnitId> unitsUsedBy(ArrayRef<UnitId> Users) const;

private:
  enum class Topic {
    Host,
    Device,
    Global,
    Text,
    Streams,
    Launches,
    Exit,
    Inactive
  };
  using Key = std::tuple<Topic, StringRef, uint32_t>;

  void addDefinition(const Definition &Def, const Program &Linked);
  void addNames(UnitId Id, const Unit &Facts, const Program &Linked);
  void need(UnitId Id, const Key &Needed);
  void supply(UnitId Id, const Key &Supplied) {
    Supplies.emplace_back(Supplied, Id);
  }
  void share(UnitId Id, const Key &Shared) {
    need(Id, Shared);
    supply(Id, Shared);
  }

  const size_t NumUnits;
  std::vector<SmallVector<unsigned>> Next;
  DenseMap<Key, unsigned> Topics;
  std::vector<std::pair<Key, UnitId>> Supplies;
  SetVector<unsigned> Reporters;
};

} // namespace

Needs::Needs(ArrayRef<Unit> Units, const Program &Linked)
    : NumUnits(Units.size()), Next(NumUnits) {
  for (const Definition &Def : Linked.definitions())
    addDefinition(Def, Linked);
  for (const auto [Id, Facts] : enumerate(Units))
    addNames(Id, Facts, Linked);
  // A name that nobody needs, such as `main`, joins nothing.
  for (const auto &[Supplied, Id] : Supplies)
    if (const auto It = Topics.find(Supplied); It != Topics.end())
      Next[It->second].push_back(Id);
}

void Needs::need(UnitId Id, const Key &Needed) {
  const auto [It, IsNew] = Topics.try_emplace(Needed, Next.size());
  if (IsNew)
    Next.emplace_back();
  Next[Id].push_back(It->second);
}

/// Checks ask what kinds of streams the program makes, whether it ever
/// gives one to a library, and which of the host's memory it lends to them.
static bool involvesStreams(const Function &Code) {
  return any_of(Code.Operations, [&](const Operation &Op) {
    const Operand *Stream = Op.find(Role::Stream);
    return Op.Kind == OperationKind::CreateStream || Op.find(Role::Context) ||
           Op.Kind == OperationKind::Register ||
           Op.Kind == OperationKind::HostFunction ||
           (Op.has(OperationFlag::Async) && Op.find(Role::Source)) ||
           (Stream && (Code.Values[Stream->Value].Kind != ValueKind::Constant ||
                       Code.Values[Stream->Value].Immediate != 0));
  });
}

void Needs::addDefinition(const Definition &Def, const Program &Linked) {
  if (!Def.UsesRuntime)
    return;
  const UnitId Id = Def.UnitIndex;
  if (involvesStreams(Def.Code)) {
    share(Id, {Topic::Streams, "", 0});
    need(Id, {Topic::Launches, "", 0});
  } else if (any_of(Def.Code.Operations, [](const Operation &Op) {
               return Op.has(OperationFlag::Async);
             })) {
    // The default stream is one more, where there are others.
    need(Id, {Topic::Streams, "", 0});
    supply(Id, {Topic::Launches, "", 0});
  }
  if (!Def.UsesDevice &&
      none_of(Def.Code.Operations, std::mem_fn(&Operation::allocatesForDevice)))
    return;
  if (Reporters.insert(Id))
    need(Id, {Topic::Exit, "", 0});
  if (Def.Code.isUserCode())
    share(Id, {Topic::Text, Def.file().Path, Def.Code.Where.Offset});
  if (Def.isMain())
    for (const Definition *Initializer : Linked.initializers(Def))
      Next[Id].push_back(Initializer->UnitIndex);
}

void Needs::addNames(UnitId Id, const Unit &Facts, const Program &Linked) {
  if (!Facts.Unparsed.empty())
    Reporters.insert(Id);
  for (const std::string &Name : Facts.Inactive.Used)
    supply(Id, {Topic::Inactive, Name, 0});
  for (const InactiveDefinition &Other : Facts.Inactive.Defined)
    if (Other.Name != "main")
      supply(Id, {Topic::Inactive, Other.Name, 0});
  for (const Symbol &S : Facts.Symbols) {
    const bool IsInHeader = S.Host && S.Host->Where.File != Unit::MainFile;
    if (!S.IsLibrary && (!S.LinkName.empty() || IsInHeader))
      need(Id, {Topic::Inactive, InactiveLinks::keyOf(S), 0});
    if (S.LinkName.empty())
      continue;
    // Like an exit handler, it has a say in every unit.
    if (S.replacesNew())
      supply(Id, {Topic::Exit, "", 0});
    if (!S.Host)
      need(Id, {Topic::Host, S.LinkName, 0});
    else if (S.Host->IsExported)
      supply(Id, {Topic::Host, S.LinkName, 0});
    if (S.Device)
      supply(Id, {Topic::Device, S.LinkName, 0});
    else if (!S.Host)
      need(Id, {Topic::Device, S.LinkName, 0});
  }
  bool RunsAtExit = !Facts.ExitHandlers.empty();
  for (const auto [Own, G] : enumerate(Facts.Globals)) {
    RunsAtExit |= G.Destructor != NoId;
    const uint32_t Index = Linked.globalIndex(Id, Own);
    const Key Variable(Topic::Global, "", Index);
    if (G.IsDefined && !G.LinkName.empty())
      need(Id, {Topic::Inactive, G.Name, 0});
    // Two programs may each define a name, and have nothing in common.
    if (G.IsDefined)
      supply(Id, Variable);
    else if (const LinkedGlobal &Merged = Linked.global(Index);
             Merged.IsDefined && !Merged.IsPlainConstant)
      share(Id, Variable);
    else
      need(Id, Variable);
  }
  if (RunsAtExit)
    supply(Id, {Topic::Exit, "", 0});
}

BitVector Needs::findDeviceUsers() const {
  std::vector<SmallVector<unsigned>> Previous(size());
  for (const auto [Node, Needed] : enumerate(Next))
    for (const unsigned Other : Needed)
      Previous[Other].push_back(Node);
  BitVector Found(size());
  for (auto Worklist = to_vector(Reporters); !Worklist.empty();)
    if (const unsigned Node = Worklist.pop_back_val(); !Found.test(Node)) {
      Found.set(Node);
      append_range(Worklist, Previous[Node]);
    }
  return Found;
}

std::vector<UnitId> Needs::unitsUsedBy(ArrayRef<UnitId> Users) const {
  SetVector<unsigned> Reached(Users.begin(), Users.end());
  // The list grows on the way.
  for (size_t Done = 0; Done < Reached.size();)
    Reached.set_union(Next[Reached[Done++]]);
  std::vector<UnitId> Found;
  copy_if(Reached, std::back_inserter(Found),
          [&](unsigned Node) { return Node < NumUnits; });
  sort(Found);
  return Found;
}

static size_t sizeOf(const Unit &Facts) {
  size_t Size = LeastSize;
  for (const Symbol &S : Facts.Symbols)
    Size += S.Host ? S.Host->Operations.size() : 0;
  return Size;
}

static auto settingsOf(const Unit &Facts) {
  const auto &[A, B, C, D] = Facts.Options;
  return std::tie(A, B, C, D);
}

Part wholeOf(size_t Count) {
  Part Whole;
  append_range(Whole, seq<UnitId>(Count));
  return Whole;
}

std::vector<Part> partitionUnits(ArrayRef<Unit> Units) {
  // Where settings differ, the more careful one holds for all units.
  if (Units.size() <= 1 || !all_equal(map_range(Units, settingsOf)))
    return {wholeOf(Units.size())};

  const TimeTraceScope Scope("Partition");
  const Needs Graph(Units, Program(Units, View::MainFiles));
  // A fix may rely on a wait in a callee, so the two are planned together.
  const BitVector UsesDevice = Graph.findDeviceUsers();
  IntEqClasses Tied(Graph.size());
  for (const unsigned Node : UsesDevice.set_bits())
    for (const unsigned Needed : Graph.of(Node))
      if (UsesDevice.test(Needed))
        Tied.join(Node, Needed);
  MapVector<unsigned, std::vector<UnitId>> Groups;
  for (const UnitId Id : seq<UnitId>(Units.size()))
    if (UsesDevice.test(Id))
      Groups[Tied.findLeader(Id)].push_back(Id);

  const auto Sizes = to_vector(map_range(Units, sizeOf));
  size_t Allowed = 0, Total = 0;
  for (const size_t Size : Sizes)
    Allowed += Size + CopiesPerUnit;
  std::vector<Part> Parts;
  for (const std::vector<UnitId> &Group : make_second_range(Groups)) {
    for (const UnitId Id : Parts.emplace_back(Graph.unitsUsedBy(Group)))
      Total += Sizes[Id];
    if (Total > Allowed)
      return {wholeOf(Units.size())};
  }
  return Parts;
}

} // namespace gsohc
