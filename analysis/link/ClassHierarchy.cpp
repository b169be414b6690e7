//===- ClassHierarchy.cpp - What virtual calls run ------------------------===//

#include "analysis/link/ClassHierarchy.h"
#include "analysis/link/Program.h"

using namespace llvm;

namespace gsohc {

/// Whether the program calls unseen code that may hand it an object.
static bool getsUnseenObjects(const Program &Linked) {
  return any_of(Linked.definitions(), [&](const Definition &Caller) {
    return any_of(Caller.Code.Operations, [&](const Operation &Op) {
      const Operand *Callee = Op.find(Role::Callee);
      if (Op.Kind != OperationKind::Call || !Callee)
        return false;
      const Value &Named = Caller.Code.Values[Callee->Value];
      return Named.Kind == ValueKind::Function &&
             Caller.Owner.Symbols[Named.Immediate].MayMakeObjects &&
             Linked.callees(Caller, Op).empty();
    });
  });
}

void ClassHierarchy::link(const Program &Linked, ArrayRef<Unit> Units) {
  // Every includer of a header has to come to the same result.
  const bool IsLinked = Linked.view() != View::Headers;
  const bool SeesAllClasses =
      Linked.ignoresDoubts() || ((Linked.view() == View::WholeProgram ||
                                  Linked.view() == View::Library) &&
                                 !getsUnseenObjects(Linked));
  StringMap<MethodId> ByName;
  auto AddMethod = [&](UnitId Owner, SymbolId Id) {
    const Symbol &Named = Units[Owner].Symbols[Id];
    MethodId Number = Methods.size();
    if (IsLinked && !Named.LinkName.empty())
      Number = ByName.try_emplace(Named.LinkName, Number).first->second;
    Number = MethodIds.try_emplace({Owner, Id}, Number).first->second;
    if (Number == Methods.size())
      Methods.emplace_back();
    Methods[Number].IsOpen |=
        Named.IsLibrary || !IsLinked || !(SeesAllClasses || Named.IsConfined);
    return Number;
  };

  // One definition of an inline function will do for all units.
  StringMap<Overrider> Inlines;
  for (const Definition &D : Linked.definitions()) {
    if (IsLinked && !D.Name.LinkName.empty() && !D.Code.IsExported)
      Inlines.try_emplace(
          D.Name.LinkName,
          Linked.definitionsOf(D.UnitIndex, &D.Name - D.Owner.Symbols.data()));
    for (const Operation &Op : D.Code.Operations)
      if (virtualMethodOf(Op) != NoId)
        AddMethod(D.UnitIndex, virtualMethodOf(Op));
  }
  for (auto [Owner, U] : enumerate(Units))
    for (auto [Id, Table] : enumerate(U.Symbols))
      for (const auto [Slot, Target] : Table.Table) {
        Overrider Runs = Inlines.lookup(U.Symbols[Target].LinkName);
        if (Runs.empty())
          Runs = Linked.definitionsOf(Owner, Target);
        if (Linked.inactiveLinks().hasOverrider(U, U.Symbols[Slot])) {
          for (Definition *D : Runs)
            D->HasRival = true;
          Runs = {};
        }
        const MethodId Number = AddMethod(Owner, Slot);
        Tables[{Owner, Id}].emplace_back(Number, Runs);
        Method &Overridden = Methods[Number];
        Overridden.IsOpen |= Runs.empty();
        for (Definition *D : Runs)
          if (!is_contained(Overridden.Overriders, D))
            Overridden.Overriders.push_back(D);
      }
}

ArrayRef<std::pair<ClassHierarchy::MethodId, ClassHierarchy::Overrider>>
ClassHierarchy::entries(SymbolRef Table) const {
  const auto Found = Tables.find(Table);
  if (Found == Tables.end())
    return {};
  return Found->second;
}

std::optional<ArrayRef<Definition *>>
ClassHierarchy::allOverriders(MethodId Id) const {
  if (Methods[Id].IsOpen || Methods[Id].Overriders.empty())
    return std::nullopt;
  return Methods[Id].Overriders;
}

} // namespace gsohc
