//===- Roots.cpp - What runs without a caller in sight --------------------===//

#include "analysis/link/CallGraph.h"
#include "analysis/link/Program.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace llvm;

namespace gsohc {

static bool catchesExceptions(const Definition &D) {
  return any_of(D.Code.Operations,
                [](const Operation &Op) { return Op.Handler != NoId; });
}

void Program::findRoots() {
  if (Seen == View::Headers) {
    for (Definition &D : Definitions)
      D.IsRoot = D.Code.isUserCode() && !D.Code.IsTemplate;
    return;
  }
  auto AddRoots = [&](UnitId Owner, SymbolId Id) {
    for (Definition *D : definitionsOf(Owner, Id))
      D->IsRoot = true;
  };
  for (auto [Owner, U] : enumerate(Units)) {
    for (auto [Id, S] : enumerate(U.Symbols))
      if (S.HasUnseenCallers || S.HasInactiveCallers)
        AddRoots(Owner, Id);
    for (const SymbolId Handler : U.ExitHandlers)
      if (Handler != NoId)
        AddRoots(Owner, Handler);
    for (const Global &G : U.Globals)
      if (G.Destructor != NoId)
        AddRoots(Owner, G.Destructor);
  }

  const bool IsClosed = Seen == View::WholeProgram && NumMains > 0;
  const bool HasUnseenCallers =
      Seen == View::MainFiles || Seen == View::Library;
  MayUnwind = !IsClosed || any_of(Definitions, catchesExceptions);
  for (Definition &D : Definitions)
    D.IsRoot |=
        D.isMain() || D.HasRival ||
        (!D.Name.IsLibrary && (!D.Name.LinkName.empty() || D.isInHeader()) &&
         Inactive.isUsed(D.Owner, InactiveLinks::keyOf(D.Name))) ||
        (D.isDestructor() && MayUnwind) || (D.Users.empty() && !IsClosed) ||
        (HasUnseenCallers && D.Code.IsExported && !D.Name.IsConfined) ||
        (D.Owner.IsHeader && D.Code.Where.File == Unit::MainFile && !IsClosed);
}

void Program::findRegistrars() {
  if (NumMains < 2)
    return;
  for (const auto [Id, U] : enumerate(Units)) {
    const ArrayRef<Definition *> Own = OwnDefinitions[Id];
    if (U.Initializer == NoId || !Own[U.Initializer] ||
        any_of(Own, [](const Definition *D) { return D && D->isMain(); }))
      continue;
    for (const Definition *D : depth_first(Own[U.Initializer]))
      for (const Value &V : D->Code.Values) {
        if (V.Kind != ValueKind::Global)
          continue;
        const uint32_t Index = globalOf(*D, V);
        if (Globals[Index].IsDefined && !Globals[Index].IsPlainConstant &&
            !is_contained(Registrars[Index], Id))
          Registrars[Index].push_back(Id);
      }
  }
}

void Program::findDeadCode() {
  if (Seen != View::WholeProgram || NumMains == 0)
    return;
  for (Definition &D : Definitions)
    D.IsDead = true;
  df_iterator_default_set<Definition *> Visited;
  for (Definition &Root : Definitions)
    if (Root.IsRoot)
      for (Definition *D : depth_first_ext(&Root, Visited))
        D->IsDead = false;
}

void Program::findSharedGlobals() {
  df_iterator_default_set<Definition *> Visited;
  for (Definition &Root : Definitions)
    if (Root.IsRoot && !Root.isMain())
      for (const Definition *D : depth_first_ext(&Root, Visited))
        for (const Value &V : D->Code.Values)
          if (V.Kind == ValueKind::Global)
            Globals[globalOf(*D, V)].IsShared = true;
}

} // namespace gsohc
