//===- InactiveSymbols.cpp - What other builds link -----------------------===//

#include "analysis/lower/builds/InactiveSymbols.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

InactiveSymbols findInactiveSymbols(const Preprocessing &PP,
                                    const References &Found) {
  const InactiveNames &Others = PP.inactiveNames();
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  InactiveSymbols Symbols;
  // A function that this build declares has a symbol to carry the mark.
  for (const StringRef Name : Others.Declared.keys())
    if (PP.isNamedInInactiveText(Name))
      Symbols.Used.emplace_back(Name);
  for (const auto &[Name, Definitions] : Others.Functions)
    if (PP.isNamedInInactiveText(Name) &&
        any_of(Definitions, [](const InactiveFunction &Defined) {
          return !Defined.Path.empty();
        }))
      Symbols.Used.emplace_back(Name);
  for (const VarDecl *Global : Found.Globals)
    if (!Global->getDefinition() &&
        PP.isUsedByInactiveFunction(Global->getName()))
      Symbols.Used.emplace_back(Global->getName());

  // Those that include a header see its other definitions themselves.
  for (const auto &[Name, Definitions] : Others.Functions)
    for (const InactiveFunction &Defined : Definitions)
      if (Defined.Where.isValid() && SM.isInMainFile(Defined.Where))
        Symbols.Defined.push_back({Name.str(), Defined.Class.str()});

  for (const StringRef Name : Others.Macros.keys())
    if (Name.starts_with("cuda"))
      Symbols.Renamed.emplace_back(Name);

  sort(Symbols.Used);
  sort(Symbols.Defined,
       [](const InactiveDefinition &L, const InactiveDefinition &R) {
         return std::tie(L.Name, L.Scope) < std::tie(R.Name, R.Scope);
       });
  sort(Symbols.Renamed);
  return Symbols;
}

} // namespace gsohc
