//===- ApiSpelling.cpp - How a library call is written --------------------===//

#include "analysis/lower/text/ApiSpelling.h"
#include "analysis/ast/Syntax.h"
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
  void addWithoutWait(ApiText &Text, const CallExpr &Call) const;
  void addArguments(ApiText &Text, const Expr &Call) const;
  std::string withoutOffset(const Expr &Pointer, TextRange Whole) const;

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
  // What is no iterator has no say, and counting alone is left to the device.
  auto MayBeOnHost = [&](const Expr *Passed) {
    return !IsOnDevice(Passed) && holdsPointers(Passed->getType()) &&
           !isFunctor(Passed->getType());
  };
  return Call.getNumArgs() != 0 && none_of(Call.arguments(), MayBeOnHost) &&
         (any_of(Call.arguments(), IsOnDevice) ||
          (isRecordNamed(Call.getArg(0)->getType(), "counting_iterator") &&
           isFunctor(Call.getArg(Call.getNumArgs() - 1)->getType()) &&
           StringRef(apiName(*Call.getDirectCallee()))
               .starts_with("thrust::for_each")));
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

/// Whether the Thrust that \p Call belongs to has declared `cuda::Policy`.
static bool hasPolicy(ASTContext &AST, const CallExpr &Call, StringRef Policy) {
  auto Find = [&](const DeclContext *In, StringRef Name) -> const NamedDecl * {
    const auto Found = In->lookup(&AST.Idents.get(Name));
    return Found.empty() ? nullptr : Found.front();
  };
  const auto *Policies = dyn_cast_if_present<NamespaceDecl>(
      Find(Call.getDirectCallee()->getEnclosingNamespaceContext(), "cuda"));
  return Policies && Find(Policies, Policy) && Call.getNumArgs() != 0;
}

void Speller::addWithoutWait(ApiText &Text, const CallExpr &Call) const {
  constexpr StringRef Policy = "thrust::cuda::par_nosync";
  if (!Call.getDirectCallee() ||
      !StringRef(apiName(*Call.getDirectCallee())).starts_with("thrust::") ||
      !hasPolicy(Owner.AST, Call, "par_nosync") || !dispatchesToDevice(Call))
    return;
  const Expr *First = bare(Call.getArg(0));
  if (!isPolicy(*Call.getArg(0))) {
    if (const auto Written = rangeOf(Call.getArg(0)->getSourceRange()))
      Text.WithoutWait = {*Written, (Policy + ", " + slice(*Written)).str()};
    return;
  }
  if (const auto *OnStream = dyn_cast<CXXMemberCallExpr>(First))
    First = bare(OnStream->getImplicitObjectArgument());
  // A policy of the user's may hold a stream or an allocator.
  const auto *Name = dyn_cast<DeclRefExpr>(First);
  if (Name && Owner.isLibrary(*Name->getDecl()))
    if (const auto Written = rangeOf(Name->getSourceRange()))
      Text.WithoutWait = {*Written, Policy.str()};
}

std::string Speller::withoutOffset(const Expr &Pointer, TextRange Whole) const {
  const Expr *Inner = Pointer.IgnoreParenCasts();
  std::optional<TextRange> Gone;
  StringRef Filler;
  if (const auto *Sum = dyn_cast<BinaryOperator>(Inner);
      Sum && Sum->getOpcode() == BO_Add &&
      Sum->getLHS()->getType()->isPointerType()) {
    const auto Left = rangeOf(Sum->getLHS()->getSourceRange()),
               Right = rangeOf(Sum->getRHS()->getSourceRange());
    if (Left && Right &&
        Sum->getOperatorLoc().isFileID() == Pointer.getBeginLoc().isFileID())
      Gone = {Left->End, Right->End};
  } else if (const auto *Address = dyn_cast<UnaryOperator>(Inner);
             Address && Address->getOpcode() == UO_AddrOf) {
    const Expr *Element = Address->getSubExpr();
    Filler = "0";
    if (const auto *Plain = dyn_cast<ArraySubscriptExpr>(Element))
      Gone = rangeOf(Plain->getIdx()->getSourceRange());
    else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Element);
             Call && Call->getOperator() == OO_Subscript &&
             Call->getNumArgs() == 2)
      Gone = rangeOf(Call->getArg(1)->getSourceRange());
  }
  if (!Gone || Gone->Begin <= Whole.Begin || Gone->End > Whole.End ||
      Gone->End <= Gone->Begin)
    return "";
  return (slice({Whole.Begin, Gone->Begin}) + Filler +
          slice({Gone->End, Whole.End}))
      .str();
}

static bool isFactor(const Expr &E) {
  const Expr *Written = E.IgnoreImpCasts();
  if (const auto *Product = dyn_cast<BinaryOperator>(Written))
    return Product->getOpcode() == BO_Mul && isFactor(*Product->getLHS()) &&
           isFactor(*Product->getRHS());
  // Another build may define a macro as a sum.
  return !isa<AbstractConditionalOperator, CXXOperatorCallExpr>(Written) &&
         !(isa<IntegerLiteral>(Written) && Written->getBeginLoc().isMacroID());
}

std::optional<ArgumentText> spellArgument(const UnitLowering &Owner,
                                          FileID File, const Expr &E) {
  const Speller Spelling(Owner, File);
  const std::optional<TextRange> Whole = Spelling.rangeOf(E.getSourceRange());
  if (!Whole)
    return std::nullopt;
  return ArgumentText{*Whole, Spelling.withoutOffset(E, *Whole), isFactor(E)};
}

void Speller::addArguments(ApiText &Text, const Expr &Call) const {
  const auto *Plain = dyn_cast<CallExpr>(&Call);
  for (const Expr *Passed :
       operandsOf(Plain ? *configurationOf(*Plain) : Call).Arguments) {
    if (isa<CXXDefaultArgExpr>(Passed))
      return;
    std::optional<ArgumentText> Written = spellArgument(Owner, File, *Passed);
    if (!Written)
      return Text.Arguments.clear();
    Text.Arguments.push_back(std::move(*Written));
  }
}

void Speller::addPolicySlot(ApiText &Text, const CallExpr &Call) const {
  if (!hasPolicy(Owner.AST, Call, "par"))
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
  if (isa<CallExpr, CXXConstructExpr>(Call))
    Spelling.addArguments(Text, Call);
  const auto *Written = dyn_cast<CallExpr>(&Call);
  if (!Written)
    return Text;
  Spelling.addWithoutWait(Text, *Written);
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
