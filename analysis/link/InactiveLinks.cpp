//===- InactiveLinks.cpp - What inactive text does to other units ---------===//

#include "analysis/link/InactiveLinks.h"

using namespace llvm;

namespace gsohc {

InactiveLinks::InactiveLinks(ArrayRef<Unit> Units) {
  for (const Unit &U : Units) {
    for (const std::string &Name : U.Inactive.Used)
      Users[Name].push_back(&U);
    for (const auto &[Name, Scope, File] : U.Inactive.Defined)
      Definitions[Name].emplace(U.Files[File].Path, Scope);
  }
}

/// The innermost class or namespace around a function with a body.
static StringRef scopeOf(const Symbol &Defined) {
  const StringRef Scope = StringRef(Defined.Host->Scope).rtrim(':');
  const StringRef Plain = Scope.ends_with('>') ? Scope.split('<').first : Scope;
  return Plain.substr(Plain.find_last_of(':') + 1);
}

StringRef InactiveLinks::keyOf(const Symbol &Named) {
  const StringRef Name = Named.Name;
  return Named.Host && Name.starts_with("operator") && !scopeOf(Named).empty()
             ? scopeOf(Named)
             : Name.ltrim('~');
}

/// What a unit's inactive text does to the unit itself is in its facts.
bool InactiveLinks::isUsed(const Unit &Owner, StringRef Key) const {
  const auto Found = Users.find(Key);
  return Found != Users.end() && any_of(Found->second, [&](const Unit *User) {
           return User->Files[Unit::MainFile].Path !=
                  Owner.Files[Unit::MainFile].Path;
         });
}

bool InactiveLinks::isDefinedElsewhere(
    const Unit &Owner, const Symbol &Named,
    function_ref<bool(StringRef)> FitsScope) const {
  const auto Found = Definitions.find(keyOf(Named));
  return Found != Definitions.end() &&
         any_of(Found->second, [&](const auto &Other) {
           return FitsScope(Other.second) &&
                  none_of(Owner.Files, [&](const SourceFile &Read) {
                    return Read.Path == Other.first;
                  });
         });
}

bool InactiveLinks::hasRival(const Unit &Owner, const Symbol &Defined) const {
  return Defined.LinkName != "main" &&
         isDefinedElsewhere(Owner, Defined, [&](StringRef Scope) {
           // A defaulted member has no text to tell its class.
           return !Defined.Host->isUserCode() ||
                  (Scope.empty() ? Defined.Host->ThisType.empty()
                                 : Scope == scopeOf(Defined));
         });
}

bool InactiveLinks::hasOverrider(const Unit &Owner,
                                 const Symbol &Method) const {
  return isDefinedElsewhere(Owner, Method,
                            [](StringRef Scope) { return !Scope.empty(); });
}

} // namespace gsohc
