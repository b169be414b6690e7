//===- TailCalls.cpp - The frames that tail calls leave out ---------------===//

#include "tools/gsohc/profile/TailCalls.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace gsohc {

struct TailCalls::Search {
  /// The function of the next frame. Without one, the goal is Api.
  DWARFDie Goal;
  StringRef Api;
  /// By the offset of the function that they start in.
  std::map<uint64_t, std::vector<Chain>> Known;
};

/// Call sites have GNU's names before DWARF 5.
static void collectCalls(DWARFDie Scope, std::vector<DWARFDie> &Calls) {
  for (const DWARFDie Child : Scope.children())
    if (is_contained({DW_TAG_call_site, DW_TAG_GNU_call_site}, Child.getTag()))
      Calls.push_back(Child);
    else if (!Child.isSubprogramDIE())
      collectCalls(Child, Calls);
}

static std::vector<DWARFDie> callsIn(DWARFDie Function) {
  std::vector<DWARFDie> Calls;
  if (Function)
    collectCalls(Function, Calls);
  return Calls;
}

static uint64_t returnAddressOf(DWARFDie Call) {
  if (const auto Jump = toAddress(Call.find(DW_AT_call_pc)))
    return *Jump + 1;
  return toAddress(Call.find({DW_AT_call_return_pc, DW_AT_low_pc}), 0);
}

static StringRef symbolOf(DWARFDie Function) {
  return Function.getName(DINameKind::LinkageName);
}

TailCalls::TailCalls(StringRef Path) {
  // The symbolizer reports the faults of the file.
  if (errorToBool(object::ObjectFile::createObjectFile(Path).moveInto(File)))
    return;
  Debug = DWARFContext::create(*File.getBinary(),
                               DWARFContext::ProcessDebugRelocations::Process,
                               nullptr, "", consumeError, consumeError);
  for (const object::SymbolRef &Symbol : File.getBinary()->symbols()) {
    const auto Name = expectedToOptional(Symbol.getName());
    const auto Address = expectedToOptional(Symbol.getAddress());
    if (Name && Address && *Address)
      Symbols.emplace(*Name, *Address);
  }
}

DWARFDie TailCalls::functionAt(uint64_t Address) {
  SmallVector<DWARFDie> Inlined;
  if (DWARFUnit *Unit = Debug->getCompileUnitForCodeAddress(Address))
    Unit->getInlinedChainForAddress(Address, Inlined);
  return Inlined.empty() ? DWARFDie() : Inlined.back();
}

DWARFDie TailCalls::definitionOf(DWARFDie Callee) {
  if (Callee.find({DW_AT_low_pc, DW_AT_ranges}))
    return Callee;
  const auto Named = make_range(Symbols.equal_range(symbolOf(Callee)));
  return hasSingleElement(Named) ? functionAt(Named.begin()->second)
                                 : DWARFDie();
}

TailCalls::Lines TailCalls::linesOf(const Chain &Jumps) {
  Lines Found;
  for (const uint64_t Return : Jumps) {
    const DIInliningInfo Inlined = Debug->getInliningInfoForAddress(
        {Return - 1, object::SectionedAddress::UndefSection});
    for (uint32_t I = 0; I < Inlined.getNumberOfFrames(); ++I)
      Found.emplace_back(Inlined.getFrame(I).FileName,
                         Inlined.getFrame(I).Line);
  }
  return Found;
}

std::vector<TailCalls::Chain> TailCalls::follow(DWARFDie Call, Search &State) {
  const auto Origin = Call.find({DW_AT_call_origin, DW_AT_abstract_origin});
  const DWARFDie Callee =
      Origin ? Call.getAttributeValueAsReferencedDie(*Origin) : DWARFDie();
  if (!Callee)
    return {};
  const DWARFDie Function = definitionOf(Callee);
  if (State.Goal ? Function == State.Goal : symbolOf(Callee) == State.Api)
    return {Chain()};
  if (!Function)
    return {};

  const auto [Entry, IsNew] = State.Known.try_emplace(Function.getOffset());
  std::vector<Chain> &Chains = Entry->second;
  if (!IsNew)
    return Chains;
  for (const DWARFDie Jump : callsIn(Function))
    if (Jump.find({DW_AT_call_tail_call, DW_AT_GNU_tail_call}))
      for (Chain &Found : follow(Jump, State)) {
        Found.push_back(returnAddressOf(Jump));
        // The compiler may copy one jump into several branches.
        if (Chains.empty() ||
            (Chains.size() == 1 && linesOf(Found) != linesOf(Chains.front())))
          Chains.push_back(std::move(Found));
      }
  return Chains;
}

std::vector<uint64_t> TailCalls::below(uint64_t Return,
                                       std::optional<uint64_t> Inner,
                                       StringRef Api) {
  if (!Debug)
    return {};
  Search State{Inner ? functionAt(*Inner - 1) : DWARFDie(), Api};
  for (const DWARFDie Call : callsIn(functionAt(Return - 1)))
    if (returnAddressOf(Call) == Return)
      if (std::vector<Chain> Chains = follow(Call, State); Chains.size() == 1)
        return Chains.front();
  return {};
}

} // namespace gsohc
