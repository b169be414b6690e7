//===- InactiveSymbols.cpp - What other builds link -----------------------===//

#include "analysis/lower/builds/InactiveSymbols.h"
#include <set>

using namespace clang;
using namespace llvm;

namespace gsohc {

static std::vector<std::string> findUsed(const Preprocessing &PP,
                                         const References &Found) {
  const InactiveNames &Others = PP.inactiveNames();
  std::set<std::string> Used;
  for (const StringSet<> *Names : {&Others.Declared, &Others.Called})
    for (const StringRef Name : Names->keys())
      if (PP.isNamedInInactiveText(Name))
        Used.emplace(Name);
  // The methods of a header that only other builds include.
  for (const auto &[Name, Definitions] : Others.Functions)
    if (PP.isNamedInInactiveText(Name) &&
        any_of(Definitions, [](const InactiveFunction &Defined) {
          return !Defined.Path.empty();
        }))
      Used.emplace(Name);
  for (const VarDecl *Global : Found.Globals)
    if (!Global->getDefinition() &&
        PP.isUsedByInactiveFunction(Global->getName()))
      Used.emplace(Global->getName());
  return {Used.begin(), Used.end()};
}

InactiveSymbols findInactiveSymbols(const UnitLowering &Owner,
                                    const References &Found,
                                    ArrayRef<SourceFile> Files) {
  const InactiveNames &Others = Owner.PP.inactiveNames();
  InactiveSymbols Symbols{findUsed(Owner.PP, Found)};
  StringMap<FileId> ByPath;
  for (const auto [Id, File] : enumerate(Files))
    ByPath[File.Path] = Id;
  std::set<std::tuple<StringRef, StringRef, FileId>> Defined;
  for (const auto &[Name, Definitions] : Others.Functions)
    for (const InactiveFunction &Each : Definitions) {
      const std::optional<Position> Where = Owner.position(Each.Where);
      Defined.emplace(Name, Each.Class,
                      Where ? Where->File : ByPath.lookup(Each.Path));
    }
  for (const auto &[Name, Scope, File] : Defined)
    Symbols.Defined.push_back({Name.str(), Scope.str(), File});

  for (const StringRef Name : Others.Macros.keys())
    if (Name.starts_with("cuda"))
      Symbols.Renamed.emplace_back(Name);
  sort(Symbols.Renamed);
  return Symbols;
}

} // namespace gsohc
