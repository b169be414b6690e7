//===- InactiveLinks.cpp - What inactive text does to other units ---------===//

#include "analysis/link/InactiveLinks.h"

using namespace llvm;

namespace gsohc {

InactiveLinks::InactiveLinks(ArrayRef<Unit> Units) {
  for (const Unit &U : Units) {
    for (const std::string &Name : U.Inactive.Used)
      Uses[Name].push_back({&U});
    for (const auto &[Name, Scope] : U.Inactive.Defined)
      Definitions[Name].push_back({&U, Scope});
  }
}

/// What a file's inactive text does to the file itself is in its facts.
bool InactiveLinks::anyElsewhere(const Mentions &All, const Unit &Owner,
                                 StringRef Name,
                                 function_ref<bool(StringRef)> Fits) {
  const auto Found = All.find(keyOf(Name));
  return Found != All.end() && any_of(Found->second, [&](const Mention &M) {
           return M.In->Files[Unit::MainFile].Path !=
                      Owner.Files[Unit::MainFile].Path &&
                  Fits(M.Scope);
         });
}

bool InactiveLinks::isUsed(const Unit &Owner, StringRef Name) const {
  return anyElsewhere(Uses, Owner, Name, [](StringRef) { return true; });
}

bool InactiveLinks::hasRival(const Unit &Owner, const Symbol &Defined) const {
  return Defined.LinkName != "main" &&
         anyElsewhere(Definitions, Owner, Defined.Name, [&](StringRef Scope) {
           return Scope.empty() ? Defined.Host->ThisType.empty()
                                : StringRef(Defined.Host->Scope)
                                      .ends_with((Scope + "::").str());
         });
}

bool InactiveLinks::hasOverrider(const Unit &Owner,
                                 const Symbol &Method) const {
  return anyElsewhere(Definitions, Owner, Method.Name,
                      [](StringRef Scope) { return !Scope.empty(); });
}

} // namespace gsohc
