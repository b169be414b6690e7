//===- DeviceScan.cpp - What device code does -----------------------------===//

#include "analysis/lower/kernels/DeviceScan.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/kernels/DeviceSummary.h"
#include "analysis/lower/kernels/DeviceVariants.h"
#include "analysis/lower/kernels/Toolkit.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool isManaged(const UnitLowering &Owner, const VarDecl &Declared) {
  // For CUDA, Clang drops the attribute, so only the macro still shows it.
  return any_of(Declared.redecls(), [&](const VarDecl *D) {
    return is_contained(
        Owner.PP.expand(wordsIn(Owner, {D->getBeginLoc(), D->getLocation()})),
        "__managed__");
  });
}

bool isPlainConstant(const VarDecl &Declared) {
  auto HasTable = [](QualType Part) {
    const CXXRecordDecl *Record = Part->getAsCXXRecordDecl();
    return Record && Record->hasDefinition() && Record->isDynamicClass();
  };
  QualType T = Declared.getType();
  return !T->getBaseElementTypeUnsafe()->isIncompleteType() &&
         T.isConstantStorage(Declared.getASTContext(), /*ExcludeCtor=*/true,
                             /*ExcludeDtor=*/false) &&
         !holdsPointers(T) && !anyPart(T, HasTable) &&
         !T.isVolatileQualified() &&
         (!Declared.getInit() || Declared.hasConstantInitialization() ||
          !Declared.getInit()->HasSideEffects(Declared.getASTContext()));
}

using Functions = SetVector<const FunctionDecl *>;

/// Summarizes each function of one AST once, for all the kernels that call it.
class DeviceSummaries {
public:
  static DeviceSummaries &of(const UnitLowering &Owner);

  const DeviceSummary &get(const UnitLowering &Owner, const FunctionDecl &F);
  /// Adds all that the functions call, directly or not.
  Functions close(const UnitLowering &Owner,
                  ArrayRef<const FunctionDecl *> Roots);
  DeviceTrait traitsOf(const UnitLowering &Owner, const FunctionDecl &F);

  DeviceText Text;
  std::optional<DeviceVariants> Variants;

private:
  std::map<const FunctionDecl *, DeviceSummary> Known;
};

/// Whether another unit has to define it.
static bool isExternal(const UnitLowering &Owner, const FunctionDecl &Callee) {
  return !Callee.isDefined() && !hasContract(Owner, Callee);
}

DeviceSummaries &DeviceSummaries::of(const UnitLowering &Owner) {
  if (!Owner.DeviceCache)
    Owner.DeviceCache = std::make_shared<DeviceSummaries>();
  return *Owner.DeviceCache;
}

const DeviceVariants &variantsOf(const UnitLowering &Owner) {
  std::optional<DeviceVariants> &Known = DeviceSummaries::of(Owner).Variants;
  return Known ? *Known : Known.emplace(Owner);
}

const DeviceSummary &DeviceSummaries::get(const UnitLowering &Owner,
                                          const FunctionDecl &F) {
  const auto [It, IsNew] = Known.try_emplace(&F);
  if (IsNew && F.isDefined())
    It->second = summarize(Owner, Text, F);
  return It->second;
}

Functions DeviceSummaries::close(const UnitLowering &Owner,
                                 ArrayRef<const FunctionDecl *> Roots) {
  Functions Reached(Roots.begin(), Roots.end());
  // The list grows on the way.
  for (size_t Done = 0; Done < Reached.size();)
    Reached.set_union(get(Owner, *Reached[Done++]).Callees);
  return Reached;
}

DeviceTrait DeviceSummaries::traitsOf(const UnitLowering &Owner,
                                      const FunctionDecl &F) {
  const DeviceSummary &Own = get(Owner, F);
  const bool Polls = any_of(
      close(Owner, Own.Awaited.getArrayRef()), [&](const FunctionDecl *Callee) {
        return get(Owner, *Callee).ReadsShared || isExternal(Owner, *Callee);
      });
  return Polls ? Own.Traits | DeviceTrait::Polls : Own.Traits;
}

static DeviceCode scan(UnitLowering &Owner,
                       ArrayRef<const FunctionDecl *> Roots) {
  DeviceSummaries &All = DeviceSummaries::of(Owner);
  DeviceCode Found;
  for (const FunctionDecl *Reached : All.close(Owner, Roots))
    if (!isExternal(Owner, *Reached))
      Found.Traits |= All.traitsOf(Owner, *Reached);
    else if (Reached->isTemplated())
      Found.Traits = DeviceTrait::All;
    else
      Found.ExternalCallees.push_back(Owner.symbol(*Reached));
  return Found;
}

DeviceCode scanDeviceCode(UnitLowering &Owner, const FunctionDecl &Defined) {
  return scan(Owner, &Defined);
}

bool isQuietOnDevice(UnitLowering &Owner, QualType T) {
  const DeviceSummary Call =
      summarizeMethods(Owner, DeviceSummaries::of(Owner).Text, T);
  const DeviceCode Found = scan(Owner, Call.Callees.getArrayRef());
  return (Call.Traits | Found.Traits) == DeviceTrait::None &&
         Found.ExternalCallees.empty();
}

std::optional<std::vector<const FunctionDecl *>>
findCodeThatMayName(const UnitLowering &Owner, const FunctionDecl &Kernel,
                    StringRef Name) {
  DeviceSummaries &All = DeviceSummaries::of(Owner);
  const Functions Reached =
      All.close(Owner, Kernel.isDefined() ? Kernel.getDefinition() : &Kernel);
  if (any_of(Reached, [&](const FunctionDecl *F) {
        return isExternal(Owner, *F) || F->isTemplated() || F->isWeak() ||
               isHiddenIn(Owner, *F, Name);
      }))
    return std::nullopt;
  return std::vector(Reached.begin(), Reached.end());
}

bool isHiddenIn(const UnitLowering &Owner, const FunctionDecl &Defined,
                StringRef Name) {
  DeviceSummaries &All = DeviceSummaries::of(Owner);
  if (Owner.isLibrary(Defined))
    return All.get(Owner, Defined).HasInactiveText;
  return Owner.PP.isDefinedInInactiveText(plainName(Defined)) ||
         All.get(Owner, Defined).InactiveNames.contains(Name);
}

} // namespace gsohc
