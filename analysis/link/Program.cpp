//===- Program.cpp - The units, linked ------------------------------------===//

#include "analysis/link/Program.h"
#include "analysis/facts/Addresses.h"
#include "analysis/link/CallGraph.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace gsohc {

static bool usesDevice(const Definition &D) {
  return any_of(D.Code.Operations, [&](const Operation &Op) {
    const bool ForgetsStream =
        Op.has(OperationFlag::OmitsStream) &&
        (Op.has(OperationFlag::HasStreamAtHand) || !D.Code.Streams.empty());
    return Op.blocks() || ForgetsStream ||
           Op.has(OperationFlag::BeginsCapture) ||
           (Op.Kind == OperationKind::Signal && Op.has(OperationFlag::Async) &&
            Op.find(Role::Stream)) ||
           (isCudaCall(Op.Kind) && Op.Kind != OperationKind::Runtime &&
            (D.Code.isUserCode() ||
             // A lambda that is passed to a macro has no statements.
             (Op.Kind == OperationKind::Launch && !D.Name.IsLibrary)));
  });
}

static bool usesRuntime(const Definition &D) {
  return D.UsesDevice ||
         any_of(D.Code.Operations,
                [](const Operation &Op) {
                  return isCudaCall(Op.Kind) ||
                         Op.has(OperationFlag::ReturnsStatus |
                                OperationFlag::MayBlock | OperationFlag::Async);
                }) ||
         any_of(D.Code.Values, [&](const Value &V) {
           return V.Kind == ValueKind::Global &&
                  D.Owner.Globals[V.Immediate].Memory == MemoryKind::Device;
         });
}

static bool isZero(const Value &V) {
  return V.Kind == ValueKind::Constant && V.Immediate == 0;
}

static bool makesSharedMemory(const Definition &D) {
  return any_of(D.Code.Operations, [](const Operation &Op) {
    if (Op.Kind == OperationKind::Allocate)
      return any(static_cast<MemoryKind>(Op.Immediate), MemoryKind::Managed);
    return Op.Kind == OperationKind::Runtime && Op.find(Role::Target) &&
           Op.find(Role::Stored) && !Op.bindsStream();
  });
}

/// Two streams that the program is given may differ, and so may the default
/// streams of two threads.
static bool leavesLegacyStream(const Definition &D) {
  return any_of(D.Code.Operations, [&](const Operation &Op) {
    const Operand *Stream =
        Op.find(Op.bindsStream() ? Role::Stored : Role::Stream);
    return Op.Kind == OperationKind::CreateStream ||
           (!D.Name.IsLibrary &&
            (Op.has(OperationFlag::PerThread) ||
             (Stream && !isZero(D.Code.Values[Stream->Value]))));
  });
}

static bool makesFreeStream(const Definition &D) {
  return any_of(D.Code.Operations, [&](const Operation &Op) {
    const Operand *Flags = Op.Kind == OperationKind::CreateStream
                               ? Op.find(Role::Tested)
                               : nullptr;
    return Op.has(OperationFlag::PerThread) ||
           (Flags && !isZero(D.Code.Values[Flags->Value]));
  });
}

/// A plan is a number, and so has no memory to keep its stream in.
static bool bindsOwnStream(const Definition &D, bool ToPlan) {
  return any_of(D.Code.Operations, [&](const Operation &Op) {
    return Op.bindsStream() && !(ToPlan && Op.find(Role::Target)) &&
           !isZero(D.Code.Values[Op.find(Role::Stored)->Value]);
  });
}

Program::Program(ArrayRef<Unit> Units, View Seen, Doubts Policy)
    : Units(Units), Seen(Seen), Policy(Policy),
      Inactive(Seen == View::Headers ? ArrayRef<Unit>() : Units) {
  const TimeTraceScope Scope("Link");
  // Where the units disagree, the more careful setting holds.
  Options.KeepCheckedSyncs =
      any_of(Units, [](const Unit &U) { return U.Options.KeepCheckedSyncs; });
  // A warning cannot tell which managed memory is the kernels'.
  Options.ConcurrentManagedAccess =
      !ignoresDoubts() && all_of(Units, [](const Unit &U) {
        return U.Options.ConcurrentManagedAccess;
      });
  for (const Unit &First : Units.take_front())
    copy_if(First.Options.Switches, std::back_inserter(Options.Switches),
            [&](const std::string &Switch) {
              return all_of(Units, [&](const Unit &U) {
                return is_contained(U.Options.Switches, Switch);
              });
            });
  for (UnitId Id = 0; Id < Units.size(); ++Id)
    addUnit(Id);
  Hierarchy.link(*this, Units);
  addCalls();
  markUsers(&Definition::UsesDevice, usesDevice);
  markUsers(&Definition::UsesRuntime, usesRuntime);
  SharesMemory = any_of(Definitions, makesSharedMemory);
  MixesStreams = any_of(Definitions, leavesLegacyStream);
  HasFreeStreams = any_of(Definitions, makesFreeStream);
  HasCudaHeap = any_of(Definitions, [](const Definition &D) {
    return D.UsesRuntime && D.Name.replacesNew();
  });
  auto AnyBinds = [&](bool ToPlan) {
    return any_of(Definitions, [&](const Definition &D) {
      return bindsOwnStream(D, ToPlan);
    });
  };
  BindsStreams = AnyBinds(/*ToPlan=*/false);
  BindsPlans = BindsStreams && AnyBinds(/*ToPlan=*/true);
  findRegistrars();
  findRoots();
  findDeadCode();
  findSharedGlobals();
  for (auto [Id, U] : enumerate(Units)) {
    for (const SymbolId Handler : U.ExitHandlers)
      addExitHandler(Id, Handler);
    for (auto [G, Index] : zip(U.Globals, GlobalIndices[Id]))
      if (G.Destructor != NoId && addExitHandler(Id, G.Destructor))
        Globals[Index].IsUsedAtExit = true;
  }
}

void Program::addUnit(UnitId Id) {
  const Unit &U = Units[Id];
  auto &Own = OwnDefinitions.emplace_back(U.Symbols.size());
  for (auto [Index, S] : enumerate(U.Symbols)) {
    const bool IsLinked = !S.LinkName.empty() && Seen != View::Headers;
    if (S.Device && IsLinked)
      DeviceExports[S.LinkName].emplace_back(Id, Index);
    if (!S.Host || (Seen == View::Headers && !U.IsHeader &&
                    S.Host->Where.File == Unit::MainFile))
      continue;
    Own[Index] = &Definitions.emplace_back(Id, U, S, *S.Host);
    NumMains += Own[Index]->isMain();
    if (!IsLinked || !S.Host->IsExported)
      continue;
    Exports[S.LinkName].push_back(Own[Index]);
    Own[Index]->HasRival = Inactive.hasRival(U, S);
  }

  auto &Indices = GlobalIndices.emplace_back();
  for (const Global &G : U.Globals) {
    uint32_t Index = Globals.size();
    if (!G.LinkName.empty())
      Index = GlobalsByName.try_emplace(G.LinkName, Index).first->second;
    if (Index < Globals.size() && G.IsPerUnit && Globals[Index].IsDefined)
      Index = Globals.size();
    if (Index == Globals.size()) {
      Globals.push_back({.Memory = G.Memory,
                         .IsPlainConstant = true,
                         .IsDeviceConstant = true});
      GlobalDefiners.emplace_back();
    }
    LinkedGlobal &Linked = Globals[Index];
    Linked.Memory |= G.Memory;
    Linked.IsDefined |= G.IsDefined;
    Linked.IsPlainConstant &= G.IsPlainConstant;
    Linked.IsDeviceConstant &= G.IsDeviceConstant;
    Linked.IsPerThread |= G.IsPerThread;
    Linked.IsShared |= !G.LinkName.empty() && Seen != View::WholeProgram &&
                       Seen != View::InSight;
    Linked.IsShared |=
        !G.LinkName.empty() && G.IsDefined && Inactive.isUsed(U, G.Name);
    if (G.IsDefined)
      GlobalDefiners[Index].push_back(Id);
    Indices.push_back(Index);
  }
}

ArrayRef<Definition *> Program::callees(const Definition &Caller,
                                        const Operation &Call) const {
  const Operand *Callee = Call.find(Role::Callee);
  if (Call.Kind != OperationKind::Call || !Callee)
    return {};
  const Value &Named = Caller.Code.Values[Callee->Value];
  if (Named.Kind != ValueKind::Function)
    return {};
  const ArrayRef<Definition *> Found =
      definitionsOf(Caller.UnitIndex, Named.Immediate);
  return any_of(Found, std::mem_fn(&Definition::HasRival))
             ? ArrayRef<Definition *>()
             : Found;
}

ArrayRef<Definition *> Program::definitionsOf(UnitId Owner, SymbolId Id) const {
  if (Definition *const &Own = OwnDefinitions[Owner][Id])
    return Own;
  auto It = Exports.find(Units[Owner].Symbols[Id].LinkName);
  return It == Exports.end() ? ArrayRef<Definition *>() : It->second;
}

SmallVector<Definition *> Program::referencedBy(SymbolRef Address) const {
  SmallVector<Definition *> All(definitionsOf(Address.first, Address.second));
  for (const auto &[Method, Overrider] : Hierarchy.entries(Address))
    append_range(All, Overrider);
  return All;
}

void Program::addCalls() {
  for (Definition &D : Definitions) {
    SmallSetVector<Definition *, 8> Uses, Referenced;
    for (const Operation &Op : D.Code.Operations) {
      append_range(D.Callees, callees(D, Op));
      if (const auto Method = Hierarchy.methodOf(D, Op); Method != NoId)
        if (const auto Overriders = Hierarchy.allOverriders(Method))
          for (Definition *Overrider : *Overriders) {
            Uses.insert(Overrider);
            Overrider->IsCalledIndirectly = true;
          }
    }
    for (const SymbolId Taken : addressesTakenBy(D.Code))
      Referenced.set_union(referencedBy({D.UnitIndex, Taken}));
    for (Definition *Callee : D.Callees)
      if (Callee->isDestructor())
        Referenced.insert(Callee);
    for (Definition *Target : Referenced)
      Target->IsCalledIndirectly = true;
    Uses.set_union(D.Callees);
    Uses.set_union(Referenced);
    if (D.isMain())
      Uses.set_union(initializers(D));
    for (Definition *Used : Uses)
      Used->Users.push_back(&D);
    D.Uses = Uses.takeVector();
    D.Referenced = Referenced.takeVector();
  }
}

/// Marks the definitions that lead to one for which \p Does holds.
void Program::markUsers(bool Definition::*Mark,
                        function_ref<bool(const Definition &)> Does) {
  df_iterator_default_set<Definition *> Visited;
  for (Definition &D : Definitions)
    if (Does(D))
      for (Definition *User : inverse_depth_first_ext(&D, Visited))
        User->*Mark = true;
}

/// Returns whether the handler uses any memory.
bool Program::addExitHandler(UnitId Owner, SymbolId Handler) {
  df_iterator_default_set<Definition *> Visited;
  SmallVector<const Definition *> Reached;
  if (Handler != NoId)
    for (Definition *Defined : definitionsOf(Owner, Handler))
      copy(depth_first_ext(Defined, Visited), std::back_inserter(Reached));
  bool UsesMemory = Reached.empty();
  IsExitObserved |= Reached.empty();
  for (const Definition *D : Reached) {
    for (const Value &V : D->Code.Values)
      if (V.Kind == ValueKind::Global)
        Globals[globalIndex(D->UnitIndex, V.Immediate)].IsUsedAtExit = true;
    for (const Operation &Op : D->Code.Operations) {
      UsesMemory |= any_of(Op.Operands, [](const Operand &O) {
        return O.Use != Role::Released;
      });
      IsExitObserved |= mayReadClock(*this, *D, Op);
    }
  }
  return UsesMemory;
}

std::vector<Definition *> Program::initializers(const Definition &Main) const {
  // Among several programs, each gets the units that a linker would pull in,
  // and those that register themselves with these.
  SetVector<UnitId> Needed;
  Needed.insert(Main.UnitIndex);
  if (NumMains == 1)
    Needed.set_union(seq<UnitId>(Units.size()));
  for (size_t I = 0; I < Needed.size(); ++I) {
    for (const Symbol &S : Units[Needed[I]].Symbols)
      if (!S.Host)
        for (const Definition *D : Exports.lookup(S.LinkName))
          Needed.insert(D->UnitIndex);
    for (auto [G, Index] :
         zip(Units[Needed[I]].Globals, GlobalIndices[Needed[I]])) {
      if (!G.IsDefined)
        Needed.set_union(GlobalDefiners[Index]);
      Needed.set_union(Registrars.lookup(Index));
    }
  }
  std::vector<Definition *> Found;
  for (const UnitId Id : Needed)
    if (Units[Id].Initializer != NoId)
      if (Definition *D = OwnDefinitions[Id][Units[Id].Initializer])
        Found.push_back(D);
  return Found;
}

std::vector<std::pair<const Unit *, const Symbol *>>
Program::declarations(ArrayRef<const Definition *> Defined) const {
  std::vector<std::pair<const Unit *, const Symbol *>> Found;
  for (const Unit &U : Units)
    for (const Symbol &S : U.Symbols)
      if (any_of(Defined, [&](const Definition *D) {
            return &S == &D->Name ||
                   (!S.LinkName.empty() && S.LinkName == D->Name.LinkName);
          }))
        Found.emplace_back(&U, &S);
  return Found;
}

bool Program::hasOtherStreamMode(SymbolRef Kernel) const {
  const Unit &Own = Units[Kernel.first];
  const Symbol &Named = Own.Symbols[Kernel.second];
  return !Named.Device &&
         any_of(DeviceExports.lookup(Named.LinkName), [&](SymbolRef Defined) {
           return Units[Defined.first].HasPerThreadStream !=
                  Own.HasPerThreadStream;
         });
}

KernelUse Program::useOf(SymbolRef Kernel, uint32_t Parameter) const {
  const auto It =
      DeviceExports.find(Units[Kernel.first].Symbols[Kernel.second].LinkName);
  if (It == DeviceExports.end())
    return KernelUse::Plain;
  const auto Uses = to_vector(map_range(It->second, [&](SymbolRef Defined) {
    const ArrayRef<KernelUse> All =
        Units[Defined.first].Symbols[Defined.second].Device->Parameters;
    return Parameter < All.size() ? All[Parameter] : KernelUse::Plain;
  }));
  return all_equal(Uses) ? Uses.front() : KernelUse::Plain;
}

DeviceTrait Program::traits(UnitId Owner, SymbolId Kernel) const {
  DeviceTrait Traits = DeviceTrait::None;
  SmallSetVector<std::pair<UnitId, SymbolId>, 4> Reached;
  Reached.insert({Owner, Kernel});
  for (size_t I = 0; I < Reached.size(); ++I) {
    const auto [Id, Index] = Reached[I];
    const Symbol &S = Units[Id].Symbols[Index];
    if (S.Device) {
      Traits |= S.Device->Traits;
      for (const SymbolId Callee : S.Device->ExternalCallees)
        Reached.insert({Id, Callee});
    } else if (auto It = DeviceExports.find(S.LinkName);
               It != DeviceExports.end()) {
      Reached.set_union(It->second);
    } else {
      return DeviceTrait::All;
    }
  }
  return Traits;
}

} // namespace gsohc
