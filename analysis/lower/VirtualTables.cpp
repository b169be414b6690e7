//===- VirtualTables.cpp - The final overriders of a class ----------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/References.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

namespace {

/// Where a complete object has itself and each of its bases.
class Subobjects {
public:
  explicit Subobjects(const CXXRecordDecl &Complete) {
    add(Complete, 0);
    const ASTRecordLayout &Layout =
        Complete.getASTContext().getASTRecordLayout(&Complete);
    for (const CXXBaseSpecifier &Base : Complete.vbases()) {
      const CXXRecordDecl &Class = *Base.getType()->getAsCXXRecordDecl();
      add(Class, Layout.getVBaseClassOffset(&Class).getQuantity());
    }
  }

  /// Fails unless there is exactly one of that class.
  std::optional<int64_t> offset(const CXXRecordDecl &Class) const {
    auto Matches = [&](const auto &Part) {
      return declaresSameEntity(Part.first, &Class);
    };
    return count_if(All, Matches) == 1
               ? std::optional(find_if(All, Matches)->second)
               : std::nullopt;
  }

  SmallVector<std::pair<const CXXRecordDecl *, int64_t>> All;

private:
  void add(const CXXRecordDecl &Class, int64_t Offset) {
    All.emplace_back(&Class, Offset);
    for (const CXXBaseSpecifier &Base : Class.bases())
      if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
          !Base.isVirtual())
        add(*Part, Offset + offsetOf(Class, *Part));
  }
};

} // namespace

/// Whether a covariant result is at the address that the caller expects.
static bool returnsAlike(const CXXMethodDecl &Method,
                         const CXXMethodDecl &Target) {
  const CXXRecordDecl *Base = Method.getReturnType()->getPointeeCXXRecordDecl();
  const CXXRecordDecl *Derived =
      Target.getReturnType()->getPointeeCXXRecordDecl();
  return !Base || declaresSameEntity(Base, Derived) ||
         (Derived && Derived->hasDefinition() && !Derived->isInvalidDecl() &&
          Subobjects(*Derived->getDefinition()).offset(*Base) == 0);
}

bool UnitLowering::isOverriddenElsewhere(const CXXMethodDecl &Method,
                                         const CXXRecordDecl &Class) const {
  const StringRef Name = plainName(Method);
  if (isLibrary(Class))
    return false;
  if (PP.isDefinedInInactiveText(Name) || OtherInstancesMethods.contains(Name))
    return true;
  auto Declares = [&](const CXXRecordDecl *Part) {
    return any_of(Choices.inactiveText(Part->getBraceRange()),
                  [&](const InactiveText &Inactive) {
                    return is_contained(PP.expand(Inactive.Text), Name);
                  });
  };
  return PP.isNamedInInactiveText(Name) &&
         any_of(make_first_range(Subobjects(Class).All), Declares);
}

SymbolId UnitLowering::addThunk(const CXXMethodDecl &Target, int64_t Adjustment,
                                bool HasRival) {
  const SymbolId Called = symbol(Target);
  Symbol Thunk{.Name = Target.getNameAsString(),
               .Host =
                   BodyLowering(*this).lowerThunk(Target, Adjustment, HasRival),
               .IsLibrary = true};
  if (const StringRef Name = Facts.Symbols[Called].LinkName; !Name.empty())
    Thunk.LinkName = (Name + (HasRival ? "?" : "+") + Twine(Adjustment)).str();
  Facts.Symbols.push_back(std::move(Thunk));
  return Facts.Symbols.size() - 1;
}

UnitLowering::VirtualTables
UnitLowering::virtualTables(const CXXRecordDecl &Class) {
  if (!Class.isPolymorphic() || Class.isInvalidDecl())
    return {};
  if (const auto Known = Tables.find(&Class); Known != Tables.end())
    return Known->second;

  const Subobjects Parts(Class);
  auto TargetOf = [&](const CXXMethodDecl &Method, int64_t From) -> SymbolId {
    const CXXMethodDecl *Target = Method.getCorrespondingMethodInClass(&Class);
    const std::optional<int64_t> To =
        Target ? Parts.offset(*Target->getParent()) : std::nullopt;
    // `delete` takes its deallocation function from the object's own class.
    auto AddsDeallocator = [&](const CXXRecordDecl *Part) {
      return !declaresSameEntity(Part, Method.getParent()) &&
             !Method.getParent()->isDerivedFrom(Part) &&
             !Part->lookup(AST.DeclarationNames.getCXXOperatorName(OO_Delete))
                  .empty();
    };
    const bool HasDeallocator =
        Target && isa<CXXDestructorDecl>(Method) &&
        any_of(make_first_range(Parts.All), AddsDeallocator);
    if (HasDeallocator)
      addUnseenCaller(*Target);
    // A base that occurs twice may have two overriders.
    if (!To || HasDeallocator || !returnsAlike(Method, *Target) ||
        (!Parts.offset(*Method.getParent()) &&
         !declaresSameEntity(Target->getParent(), &Class))) {
      Facts.Symbols.push_back({.Name = Method.getNameAsString()});
      return Facts.Symbols.size() - 1;
    }
    const bool HasRival = isOverriddenElsewhere(Method, Class);
    if (Target->isPureVirtual() && !HasRival)
      return NoId;
    if (*To != From || HasRival || api(*Target))
      return addThunk(*Target, *To - From, HasRival);
    addCall(*Target, nullptr);
    return symbol(*Target);
  };
  std::map<int64_t, std::vector<Override>> ByOffset;
  for (const auto &[Part, Offset] : Parts.All)
    for (const CXXMethodDecl *Method : Part->methods())
      if (Method->isVirtual() && !Method->isDeleted() && runsOnHost(*Method))
        if (const SymbolId Target = TargetOf(*Method, Offset); Target != NoId)
          ByOffset[Offset].push_back({symbol(*Method), Target});

  VirtualTables Made;
  for (auto &[Offset, Table] : ByOffset) {
    Made.emplace_back(Offset, Facts.Symbols.size());
    Facts.Symbols.push_back(
        {.Name = "the overrides of " + Class.getNameAsString(),
         .Table = std::move(Table)});
  }
  return Tables[&Class] = Made;
}

/// Another build may create objects of classes that this one never does.
void UnitLowering::addOtherClasses(const References &Found) {
  auto IsNamed = [&](const CXXRecordDecl *Class) {
    return Class->getIdentifier() && PP.isNamedInInactiveText(Class->getName());
  };
  for (const CXXRecordDecl *Class : Found.PolymorphicClasses)
    if (Class->isDependentContext() && IsNamed(Class))
      for (const CXXMethodDecl *Method : Class->methods())
        OtherInstancesMethods.insert(plainName(*Method));
  for (const CXXRecordDecl *Class : Found.PolymorphicClasses)
    if (!Class->isDependentContext() &&
        (IsNamed(Class) ||
         any_of(Class->methods(), [&](const CXXMethodDecl *Method) {
           return Method->isVirtual() && isOverriddenElsewhere(*Method, *Class);
         })))
      virtualTables(*Class);
}

} // namespace gsohc
