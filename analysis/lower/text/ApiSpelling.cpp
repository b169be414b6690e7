//===- ApiSpelling.cpp - How a library call is written --------------------===//

#include "analysis/lower/text/ApiSpelling.h"
#include "analysis/ast/Types.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

class Speller {
public:
  Speller(const UnitLowering &Owner, FileID File) : Owner(Owner), File(File) {}

  std::optional<TextRange> rangeOf(SourceRange Tokens) const {
    return Owner.textOf(Tokens, File);
  }
  /// Empty unless the expression can be evaluated once more.
  std::string plainText(const Expr &E) const;
  void addStreamSlot(ApiText &Text, const CallExpr &Call) const;
  void addPolicySlot(ApiText &Text, const CallExpr &Call) const;

private:
  StringRef slice(TextRange R) const {
    return Owner.SM.getBufferData(File).slice(R.Begin, R.End);
  }

  const UnitLowering &Owner;
  FileID File;
};

} // namespace

std::string Speller::plainText(const Expr &E) const {
  const std::optional<TextRange> Written =
      isPlainExpression(&E) ? rangeOf(E.getSourceRange()) : std::nullopt;
  return Written ? slice(*Written).str() : "";
}

/// The call that has the stream among its arguments.
static const CallExpr *configurationOf(const CallExpr &Call) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
  return Launch ? Launch->getConfig() : &Call;
}

const Expr *streamOf(const CallExpr &Call) {
  // In `<<<...>>>` it comes last, and Clang makes it a `void *`.
  constexpr unsigned InLaunch = 3;
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
    return Launch->getConfig()->getNumArgs() > InLaunch
               ? Launch->getConfig()->getArg(InLaunch)
               : nullptr;
  const auto It = find_if(Call.arguments(), [](const Expr *Passed) {
    return isStream(Passed->getType());
  });
  return It == Call.arg_end() ? nullptr : *It;
}

bool omitsStream(const CallExpr &Call) {
  return isa_and_present<CXXDefaultArgExpr>(streamOf(Call));
}

static bool isPolicy(const Expr &Passed) {
  return isRecordNamed(Passed.getType(), "execution_policy_base");
}

bool asksNotToWait(const CallExpr &Call) {
  if (Call.getNumArgs() == 0)
    return false;
  const QualType First = Call.getArg(0)->IgnoreImpCasts()->getType();
  return isRecordNamed(First, "par_nosync_t") ||
         isRecordNamed(First, "execute_on_stream_nosync_base");
}

bool dispatchesToDevice(const CallExpr &Call) {
  if (Call.getNumArgs() != 0 && isPolicy(*Call.getArg(0)))
    return StringRef(Call.getArg(0)
                         ->IgnoreImpCasts()
                         ->getType()
                         ->getAsCXXRecordDecl()
                         ->getQualifiedNameAsString())
        .contains("::cuda_cub::");
  auto IsOnDevice = [](const Expr *Passed) {
    return anyPart(Passed->getType(), [](QualType Part) {
      return isRecordNamed(Part, "device_ptr");
    });
  };
  return any_of(Call.arguments(), IsOnDevice) &&
         all_of(Call.arguments(), [&](const Expr *Passed) {
           return IsOnDevice(Passed) || !holdsPointers(Passed->getType());
         });
}

/// The arguments that were left out ahead of the stream must be zero.
void Speller::addStreamSlot(ApiText &Text, const CallExpr &Call) const {
  const CallExpr &List = *configurationOf(Call);
  const std::optional<TextRange> Closer = rangeOf(List.getRParenLoc());
  if (!Closer || !omitsStream(Call))
    return;
  std::string Skipped;
  for (const Expr *Passed : List.arguments()) {
    if (Passed == streamOf(Call)) {
      Text.Slot = *Closer;
      Text.WithStream = (Skipped + ", $" + slice(*Closer)).str();
      return;
    }
    if (!isa<CXXDefaultArgExpr>(Passed))
      continue;
    const std::optional<APSInt> Default =
        Passed->getIntegerConstantExpr(Owner.AST);
    if (Passed->getType()->isEnumeralType() || !Default || !Default->isZero())
      return;
    Skipped += ", 0";
  }
}

void Speller::addPolicySlot(ApiText &Text, const CallExpr &Call) const {
  auto Find = [&](const DeclContext *In, StringRef Name) -> const NamedDecl * {
    const auto Found = In->lookup(&Owner.AST.Idents.get(Name));
    return Found.empty() ? nullptr : Found.front();
  };
  const auto *Policies = dyn_cast_if_present<NamespaceDecl>(
      Find(Call.getDirectCallee()->getEnclosingNamespaceContext(), "cuda"));
  if (!Policies || !Find(Policies, "par") || Call.getNumArgs() == 0)
    return;
  const Expr &First = *Call.getArg(0);
  const std::optional<TextRange> Written = rangeOf(First.getSourceRange());
  // A policy that is more than a name may carry an allocator.
  if (!Written || (isPolicy(First) && !isPlainExpression(&First)))
    return;
  Text.Slot = *Written;
  Text.WithStream = "thrust::cuda::par.on($)";
  if (!isPolicy(First))
    Text.WithStream += (", " + slice(*Written)).str();
}

std::optional<ApiText> spellApiCall(const UnitLowering &Owner, FileID File,
                                    const Expr &Call, bool TakesPolicy) {
  const Speller Spelling(Owner, File);
  const std::optional<TextRange> Whole =
      Spelling.rangeOf(Call.getSourceRange());
  if (!Whole)
    return std::nullopt;
  ApiText Text{.Whole = *Whole};
  if (const auto *New = dyn_cast<CXXNewExpr>(&Call);
      New && New->getArraySize()) {
    const Expr &Count = *(*New->getArraySize())->IgnoreImpCasts();
    if (const std::string Plain = Spelling.plainText(Count); !Plain.empty())
      Text.Size = (isa<BinaryOperator>(Count) ? "(" + Plain + ")" : Plain) +
                  " * sizeof *$";
  }
  const auto *Written = dyn_cast<CallExpr>(&Call);
  if (!Written)
    return Text;
  if (Written->getBuiltinCallee() == Builtin::BImalloc)
    Text.Size = Spelling.plainText(*Written->getArg(0));
  if (const Expr *Stream = streamOf(*Written))
    Text.Stream = Spelling.plainText(*Stream);
  for (const Expr *Passed : Written->arguments())
    if (pointsTo(Passed->getType(), "CUevent_st"))
      Text.Event = Spelling.plainText(*Passed);
  if (TakesPolicy)
    Spelling.addPolicySlot(Text, *Written);
  else
    Spelling.addStreamSlot(Text, *Written);
  return Text;
}

std::vector<std::string> givenStreams(const FunctionDecl &Defined) {
  std::vector<std::string> Names;
  auto Add = [&](const ValueDecl *Declared) {
    if (Declared->getIdentifier() &&
        isStream(Declared->getType().getNonReferenceType()))
      Names.emplace_back(Declared->getName());
  };
  for_each(Defined.parameters(), Add);
  // A constructor may not have created the stream yet.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Defined);
      Method && Method->isInstance() && Names.empty() &&
      !isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
    for (const FieldDecl *Member : Method->getParent()->fields())
      // One that the whole file leaves alone serves another part of the class.
      if (Member->isReferenced())
        Add(Member);
  return Names;
}

} // namespace gsohc
