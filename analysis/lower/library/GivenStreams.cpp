//===- GivenStreams.cpp - Streams that a call could have had --------------===//
///
/// \file
/// Only warnings rest on these flags.
///
//===----------------------------------------------------------------------===//

#include "analysis/ast/Walk.h"
#include "analysis/lower/BodyLowering.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// Whether it is a stream, or a class that wraps one or hands one out.
static bool standsForStream(QualType T) {
  T = T.getNonReferenceType();
  if (isStream(T))
    return true;
  const CXXRecordDecl *Record = T->isPointerType()
                                    ? T->getPointeeCXXRecordDecl()
                                    : T->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition())
    return false;
  auto IsGetter = [](const CXXMethodDecl *M) {
    return M->param_empty() &&
           isStream(M->getReturnType().getNonReferenceType());
  };
  return any_of(Record->methods(), IsGetter) ||
         (hasSingleElement(Record->fields()) &&
          isStream(Record->field_begin()->getType()));
}

/// Whether it belongs to a framework that runs each operator on a current
/// stream: a tensor of PyTorch, or the context of a TensorFlow kernel.
static bool impliesStream(QualType T) {
  T = T.getNonReferenceType();
  const CXXRecordDecl *Record = T->isPointerType()
                                    ? T->getPointeeCXXRecordDecl()
                                    : T->getAsCXXRecordDecl();
  return Record && Record->getIdentifier() &&
         (Record->getName() == "Tensor" ||
          Record->getName() == "OpKernelContext") &&
         is_contained({"at::Tensor", "torch::stable::Tensor",
                       "tensorflow::OpKernelContext"},
                      StringRef(Record->getQualifiedNameAsString()));
}

static bool takesStream(const FunctionDecl &Declared) {
  return any_of(Declared.parameters(), [](const ParmVarDecl *Parameter) {
    return standsForStream(Parameter->getType());
  });
}

/// Whether an overload takes the same arguments, and a stream as well.
static bool hasOverloadWithStream(const FunctionDecl &Callee) {
  return Callee.getIdentifier() &&
         any_of(Callee.getDeclContext()->getRedeclContext()->lookup(
                    Callee.getDeclName()),
                [&](const NamedDecl *Found) {
                  const FunctionDecl *Other = Found->getAsFunction();
                  return Other &&
                         Other->getNumParams() > Callee.getNumParams() &&
                         Other->getMinRequiredArguments() <=
                             Callee.getNumParams() + 1 &&
                         takesStream(*Other);
                });
}

OperationFlag BodyLowering::streamFlagsOf(const CallSite &Call) const {
  if (!Defined || Owner.isLibrary(*Defined))
    return OperationFlag::None;
  bool Omits = false;
  for (const Argument &Passed : Call.Arguments) {
    if (!Passed.Written || !standsForStream(Passed.Type))
      continue;
    if (!isa<CXXDefaultArgExpr>(Passed.Written))
      return OperationFlag::NamesStream;
    Omits = true;
  }
  return Omits || (Call.Callee && hasOverloadWithStream(*Call.Callee))
             ? OperationFlag::OmitsStream
             : OperationFlag::None;
}

/// Whether the variable holds a stream that others made, and that the function
/// has asked for.
static bool fetchesStream(const VarDecl &Local) {
  return Local.getInit() && standsForStream(Local.getType()) &&
         contains<CallExpr>(Local.getInit(), [](const CallExpr &Call) {
           const FunctionDecl *Callee = Call.getDirectCallee();
           return Callee && standsForStream(Call.getType()) &&
                  (!Callee->isDefined() || isa<CXXMethodDecl>(Callee));
         });
}

static bool bringsStream(const ValueDecl *Declared) {
  return standsForStream(Declared->getType()) ||
         impliesStream(Declared->getType());
}

/// Whether it is a lambda in a function that is given a stream.
static bool inheritsStream(const FunctionDecl &Defined) {
  const auto *Outer =
      isLambdaCallOperator(&Defined)
          ? dyn_cast<FunctionDecl>(Defined.getParent()->getParent())
          : nullptr;
  return Outer &&
         (any_of(Outer->parameters(), bringsStream) || inheritsStream(*Outer));
}

void BodyLowering::markStreamsAtHand() {
  // Function::Streams has the parameters and members that are plain streams.
  auto IsWrapper = [](const ValueDecl *Declared) {
    return !isStream(Declared->getType().getNonReferenceType()) &&
           bringsStream(Declared);
  };
  const bool UsesMember =
      !isa<CXXConstructorDecl, CXXDestructorDecl>(Defined) &&
      contains<MemberExpr>(Defined->getBody(), [&](const MemberExpr &Member) {
        const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
        const Decl *Object = Member.getBase()->getReferencedDeclOfCallee();
        return Field && (Member.isImplicitAccess()
                             ? IsWrapper(Field)
                             : isa_and_present<ParmVarDecl>(Object) &&
                                   standsForStream(Field->getType()));
      });
  uint32_t From = UsesMember || inheritsStream(*Defined) ||
                          any_of(Defined->parameters(), IsWrapper)
                      ? 0
                      : NoId;
  if (const auto *Body = dyn_cast<CompoundStmt>(Defined->getBody()))
    for (const Stmt *S : Body->body())
      if (const auto *Declaration = dyn_cast<DeclStmt>(S);
          Declaration && any_of(Declaration->decls(), [](const Decl *D) {
            return isa<VarDecl>(D) && fetchesStream(*cast<VarDecl>(D));
          }))
        if (const std::optional<Position> End = Owner.position(S->getEndLoc()))
          From = std::min(From, End->Offset);
  for (Operation &Op : Out.Code.Operations)
    if (Op.Offset >= From &&
        (isCudaCall(Op.Kind) || Op.Kind == OperationKind::Call))
      Op.Flags |= OperationFlag::HasStreamAtHand;
}

} // namespace gsohc
