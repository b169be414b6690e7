//===- Recovery.cpp - Analysing a unit in spite of errors -----------------===//

#include "analysis/ast/Recovery.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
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

/// Whether only the device runs the body, and no other code's meaning depends
/// on it. A lambda's body decides what the code around it captures.
static bool hasDispensableBody(const FunctionDecl &Function) {
  return runsOnDevice(Function) && !Function.hasAttr<CUDAHostAttr>() &&
         !Function.isConstexpr() && !Function.getParentFunctionOrMethod() &&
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

/// Adds the functions that an error is in. Returns whether there are any.
static bool blameBodies(Damage &Survey, const FullSourceLoc &Where) {
  if (Where.isInvalid())
    return false;
  bool IsInBody = false;
  for (const FunctionDecl *Function : Survey.Dispensable)
    if (const Stmt *Body = writtenBody(*Function);
        Body->getSourceRange().isValid() &&
        Where.getManager().isPointWithin(Where, Body->getBeginLoc(),
                                         Body->getEndLoc())) {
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

static bool excuse(Damage &Survey, const StoredDiagnostic &Error) {
  // Only the hint is lost.
  if (Error.getID() == diag::err_pragma_loop_precedes_nonloop ||
      Error.getID() == diag::err_typecheck_invalid_restrict_not_pointer)
    return true;
  const Decl *Rejected = findInvalid(Survey, Error.getLocation());
  if (Rejected && Error.getID() == diag::err_shared_var_init) {
    // Nothing records who uses an invalid variable.
    Survey.Damaged.set_union(Survey.Dispensable);
    return Survey.Invalid.remove(Rejected);
  }
  // Names still find Clang's own declaration.
  if (Rejected && Error.getID() == diag::err_redeclaration_different_type &&
      isBuiltInVariable(*Rejected))
    return Survey.Invalid.remove(Rejected);
  return blameBodies(Survey, Error.getLocation());
}

SmallVector<const StoredDiagnostic *>
recover(ASTContext &AST, ArrayRef<const StoredDiagnostic *> Errors) {
  SmallVector<const StoredDiagnostic *> Standing(Errors);
  Damage Survey = surveyDamage(AST);
  erase_if(Standing, [&](auto *Error) { return mergeMarks(Survey, *Error); });
  // The host may run those functions now.
  if (Standing.size() < Errors.size())
    Survey = surveyDamage(AST);
  erase_if(Standing, [&](auto *Error) { return excuse(Survey, *Error); });
  if (!Standing.empty())
    return Standing;
  if (Survey.HasOtherDamage || !Survey.Invalid.empty())
    return to_vector(Errors);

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
