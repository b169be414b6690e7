//===- Recovery.cpp - Analysing a unit in spite of errors -----------------===//

#include "analysis/ast/Recovery.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/ast/Walk.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr StringRef LostBody = "gsohc-lost-body";

/// The body as it is written. An instantiation that fails has none of its own.
static const Stmt *writtenBody(const FunctionDecl &Function) {
  if (Function.doesThisDeclarationHaveABody())
    return Function.getBody();
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && Function.isInvalidDecl() ? Pattern->getBody() : nullptr;
}

/// Whether no other code's meaning depends on the body. A lambda's body decides
/// what the code around it captures.
static bool hasDispensableBody(const FunctionDecl &Function) {
  return !Function.isConstexpr() && !Function.getParentFunctionOrMethod() &&
         !Function.getDeclaredReturnType()->getContainedAutoType() &&
         writtenBody(Function);
}

/// A substitution that fails can leave such a declaration in correct code.
static bool isFailedCandidate(const Decl &D) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return Function && Function->isInvalidDecl() && !Function->isReferenced() &&
         Function->getPrimaryTemplate() &&
         Function->getPointOfInstantiation().isInvalid();
}

namespace {

struct Damage {
  std::vector<const FunctionDecl *> Dispensable;
  SetVector<const FunctionDecl *> Damaged;
  DenseSet<const Stmt *> InstantiatedBodies;
  /// These two are about all else.
  SetVector<const Decl *> Invalid;
  bool HasOtherDamage = false;
};

/// Finds what Clang has marked as wrong, which it may do without a message.
class DamageSurvey : public AstVisitor {
public:
  DamageSurvey() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(const Decl *D) override {
    if (!D || isFailedCandidate(*D))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(D);
    const bool Enters = Function && !Current && hasDispensableBody(*Function);
    if (Enters)
      Found.Dispensable.push_back(Current = Function);
    if (const FunctionDecl *Pattern =
            Enters ? Function->getTemplateInstantiationPattern() : nullptr)
      Found.InstantiatedBodies.insert(Pattern->getBody());
    if (D->isInvalidDecl() && Current)
      Found.Damaged.insert(Current);
    // Clang drops the uses of an invalid function. An instantiation fails late,
    // when a use can only make the function around it invalid too.
    if (D->isInvalidDecl() &&
        (!Current || (Enters && !Function->isTemplateInstantiation())))
      Found.Invalid.insert(D);
    AstVisitor::TraverseDecl(D);
    if (Enters)
      Current = nullptr;
    return true;
  }
  bool VisitExpr(const Expr *E) override {
    if (E->containsErrors() && Current)
      Found.Damaged.insert(Current);
    Found.HasOtherDamage |= E->containsErrors() && !Current;
    return true;
  }

  Damage Found;

private:
  const FunctionDecl *Current = nullptr;
};

class LostBodyFinder : public AstVisitor {
public:
  LostBodyFinder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitFunctionDecl(const FunctionDecl *D) override {
    if (!D->isTemplated() && hasLostBody(*D))
      Found.push_back(D);
    return true;
  }

  std::vector<const FunctionDecl *> Found;
};

} // namespace

static Damage surveyDamage(ASTContext &AST) {
  DamageSurvey Survey;
  Survey.TraverseAST(AST);
  return std::move(Survey.Found);
}

/// Clang takes a declaration with other marks for an overload, and rejects it.
/// To nvcc it is the same function, with the marks of both.
static bool mergeWithEarlier(FunctionDecl &Later) {
  ASTContext &AST = Later.getASTContext();
  if (Later.isTemplated() || Later.hasAttr<CUDAGlobalAttr>() ||
      Later.getReturnType()->getContainedAutoType() ||
      isa<CXXConstructorDecl, CXXDestructorDecl>(Later))
    return false;
  for (NamedDecl *Found : Later.getDeclContext()->getRedeclContext()->lookup(
           Later.getDeclName())) {
    auto *Earlier = dyn_cast<FunctionDecl>(Found);
    if (!Earlier || Earlier->isInvalidDecl() ||
        Earlier->hasAttr<CUDAGlobalAttr>() ||
        !AST.hasSameType(Earlier->getType(), Later.getType()))
      continue;
    Later.setInvalidDecl(false);
    Later.setAccess(Earlier->getAccess());
    Later.setPreviousDeclaration(Earlier);
    for (FunctionDecl *Declared : Later.redecls()) {
      Declared->addAttr(CUDAHostAttr::CreateImplicit(AST));
      Declared->addAttr(CUDADeviceAttr::CreateImplicit(AST));
    }
    return true;
  }
  return false;
}

static const Decl *findInvalid(const Damage &Survey, SourceLocation Where) {
  const auto *Found = find_if(
      Survey.Invalid, [&](const Decl *D) { return D->getLocation() == Where; });
  return Found == Survey.Invalid.end() ? nullptr : *Found;
}

static bool mergeMarks(const Damage &Survey, const StoredDiagnostic &Error) {
  const auto *Later = dyn_cast_if_present<FunctionDecl>(
      findInvalid(Survey, Error.getLocation()));
  return Later && Error.getID() == diag::err_cuda_ovl_target &&
         mergeWithEarlier(const_cast<FunctionDecl &>(*Later));
}

/// Whether a definition clashes with its declaration only by its marks, or with
/// a function that only Clang has built in.
static bool clashesForClang(const FunctionDecl &Defined, unsigned ErrorId) {
  auto IsForDevice = [](const NamedDecl *Found) {
    const FunctionDecl *Declared = Found->getAsFunction();
    return Declared && runsOnDevice(*Declared);
  };
  return ErrorId == diag::err_cuda_ovl_target ||
         (Defined.getIdentifier() && Defined.getIdentifier()->getBuiltinID() &&
          Defined.getName().starts_with("__")) ||
         (ErrorId == diag::err_member_decl_does_not_match &&
          any_of(Defined.getDeclContext()->lookup(Defined.getDeclName()),
                 IsForDevice));
}

/// Whether nvcc is known to be laxer about such an error in a host function.
static bool isPedantic(const Damage &Survey, const FunctionDecl &Function,
                       const ParseError &Found) {
  const Stmt *Body = writtenBody(Function);
  const unsigned Id = Found.Error.getID();
  // It looks into a template only to instantiate it, and not at the marks then.
  if ((Function.isTemplated() && !Survey.InstantiatedBodies.contains(Body) &&
       Id >= diag::DIAG_START_SEMA) ||
      Id == diag::err_ref_bad_target ||
      any_of(Found.Notes, [](const StoredDiagnostic &Note) {
        return Note.getID() == diag::note_ovl_candidate_bad_target;
      }))
    return true;
  // Clang instantiates this where it stands, and misses later declarations.
  if (Function.getTemplateSpecializationKind() ==
      TSK_ExplicitInstantiationDefinition)
    return true;
  if (Found.Error.getMessage().contains("'__cuda_builtin_"))
    return true;
  // To Clang, no two arrays of variable length have the same type.
  return Found.Error.getMessage().contains("(*)[") &&
         contains<ExplicitCastExpr>(Body, [](const ExplicitCastExpr &Cast) {
           return Cast.getType()->isVariablyModifiedType();
         });
}

/// Adds the functions that an error is in. Returns whether there are any.
static bool blameBodies(Damage &Survey, const Preprocessing &PP,
                        const ParseError &Found) {
  const FullSourceLoc &Where = Found.Error.getLocation();
  if (Where.isInvalid())
    return false;
  // The project's own compiler takes another way through such an `#if`.
  const bool IsOnlyForClang = PP.isChosenForClang(Where);
  bool IsInBody = false;
  for (const FunctionDecl *Function : Survey.Dispensable)
    if (const Stmt *Body = writtenBody(*Function);
        Body->getSourceRange().isValid() &&
        Where.getManager().isPointWithin(Where, Body->getBeginLoc(),
                                         Body->getEndLoc()) &&
        (!runsOnHost(*Function) || IsOnlyForClang ||
         isPedantic(Survey, *Function, Found))) {
      Survey.Damaged.insert(Function);
      IsInBody = true;
    }
  return IsInBody;
}

/// Clang gives these other types than nvcc does.
static bool isBuiltInVariable(const Decl &D) {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  return Variable && Variable->getIdentifier() &&
         is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                      Variable->getName());
}

static bool excuse(Damage &Survey, const Preprocessing &PP,
                   const ParseError &Found) {
  const StoredDiagnostic &Error = Found.Error;
  // Only the hint is lost.
  if (Error.getID() == diag::err_pragma_loop_precedes_nonloop ||
      Error.getID() == diag::err_requires_positive_value ||
      Error.getID() == diag::err_typecheck_invalid_restrict_not_pointer)
    return true;
  const Decl *Rejected = findInvalid(Survey, Error.getLocation());
  if (Rejected && Error.getID() == diag::err_shared_var_init) {
    // Nothing records who uses an invalid variable.
    for (const FunctionDecl *User : Survey.Dispensable)
      if (!runsOnHost(*User))
        Survey.Damaged.insert(User);
    return Survey.Invalid.remove(Rejected);
  }
  // Names still find Clang's own declaration.
  if (Rejected && Error.getID() == diag::err_redeclaration_different_type &&
      isBuiltInVariable(*Rejected))
    return Survey.Invalid.remove(Rejected);
  // Calls still find the declaration.
  if (const FunctionDecl *Defined =
          Rejected ? Rejected->getAsFunction() : nullptr;
      Defined && hasDispensableBody(*Defined) &&
      clashesForClang(*Defined, Error.getID())) {
    Survey.Damaged.insert(Defined);
    Survey.Invalid.remove_if(
        [&](const Decl *D) { return D->getAsFunction() == Defined; });
    return true;
  }
  return blameBodies(Survey, PP, Found);
}

SmallVector<const ParseError *> recover(ASTContext &AST, Preprocessing &PP,
                                        ArrayRef<const ParseError *> Errors) {
  SmallVector<const ParseError *> Standing(Errors);
  Damage Survey = surveyDamage(AST);
  erase_if(Standing,
           [&](auto *Found) { return mergeMarks(Survey, Found->Error); });
  // The host may run those functions now.
  if (Standing.size() < Errors.size())
    Survey = surveyDamage(AST);
  erase_if(Standing, [&](auto *Found) { return excuse(Survey, PP, *Found); });
  if (!Standing.empty())
    return Standing;
  if (Survey.HasOtherDamage || !Survey.Invalid.empty())
    return to_vector(Errors);

  for (const FunctionDecl *Damaged : Survey.Damaged)
    if (runsOnHost(*Damaged))
      PP.addUnparsed(
          {Damaged->getLocation(), writtenBody(*Damaged)->getEndLoc()},
          /*MayRun=*/!Damaged->isTemplated());
  for (const FunctionDecl *Damaged : Survey.Damaged) {
    auto *Function = const_cast<FunctionDecl *>(Damaged);
    Function->setBody(nullptr);
    Function->getFirstDecl()->addAttr(
        AnnotateAttr::CreateImplicit(AST, LostBody, nullptr, 0));
  }
  return {};
}

bool hasLostBody(const FunctionDecl &Function) {
  return any_of(
      Function.getFirstDecl()->specific_attrs<AnnotateAttr>(),
      [](const AnnotateAttr *A) { return A->getAnnotation() == LostBody; });
}

std::vector<const FunctionDecl *> findLostBodies(ASTContext &AST) {
  LostBodyFinder Finder;
  if (AST.getDiagnostics().hasUncompilableErrorOccurred())
    Finder.TraverseAST(AST);
  return std::move(Finder.Found);
}

} // namespace gsohc
