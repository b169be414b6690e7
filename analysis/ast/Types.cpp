//===- Types.cpp - Questions about types and declarations -----------------===//

#include "analysis/ast/Types.h"
#include "analysis/facts/Operation.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

int64_t sizeOf(const ASTContext &AST, QualType T) {
  if (T->isReferenceType())
    return PointerSize;
  if (T->isIncompleteType() || T->isDependentType() || T->isFunctionType() ||
      T->isPlaceholderType() || !T->isConstantSizeType())
    return 0;
  return AST.getTypeSizeInChars(T).getQuantity();
}

int64_t offsetOf(const FieldDecl &Field) {
  const ASTContext &AST = Field.getASTContext();
  return AST.getFieldOffset(&Field) / AST.getCharWidth();
}

int64_t offsetOf(const CXXRecordDecl &Derived, const CXXRecordDecl &Base) {
  return Derived.getASTContext()
      .getASTRecordLayout(&Derived)
      .getBaseClassOffset(&Base)
      .getQuantity();
}

bool anyPart(QualType T, function_ref<bool(QualType)> Test) {
  if (Test(T))
    return true;
  if (const clang::ArrayType *Array = T->getAsArrayTypeUnsafe())
    return anyPart(Array->getElementType(), Test);
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() &&
         (any_of(Record->bases(),
                 [&](const CXXBaseSpecifier &B) {
                   return anyPart(B.getType(), Test);
                 }) ||
          any_of(Record->fields(), [&](const FieldDecl *F) {
            return anyPart(F->getType(), Test);
          }));
}

QualType mostDerived(QualType T) {
  if (const auto *Base = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
          T->getAsCXXRecordDecl()))
    for (const TemplateArgument &A : Base->getTemplateArgs().asArray())
      if (const CXXRecordDecl *Derived =
              A.getKind() == TemplateArgument::Type
                  ? A.getAsType()->getAsCXXRecordDecl()
                  : nullptr;
          Derived && Derived->hasDefinition() && Derived->isDerivedFrom(Base))
        return A.getAsType();
  return T;
}

bool isFunctor(QualType T) {
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() &&
         !Record
              ->lookup(
                  Record->getASTContext().DeclarationNames.getCXXOperatorName(
                      OO_Call))
              .empty();
}

bool holdsPointers(QualType T) {
  return anyPart(T, [](QualType Part) {
    return isAddress(Part) ||
           (Part->isIncompleteType() && !Part->isArrayType());
  });
}

const CXXRecordDecl *findRecord(QualType T, StringRef Name) {
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record || (Record->getIdentifier() && Record->getName() == Name))
    return Record;
  if (Record->hasDefinition())
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (const CXXRecordDecl *Found = findRecord(Base.getType(), Name))
        return Found;
  return nullptr;
}

bool isPlainExpression(const Stmt *S) {
  if (isa<UnaryExprOrTypeTraitExpr>(S))
    return true;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  return (isa<DeclRefExpr, MemberExpr, CXXThisExpr, ArraySubscriptExpr,
              IntegerLiteral, FloatingLiteral, ParenExpr, CastExpr>(S) ||
          (Unary && !Unary->isIncrementDecrementOp()) ||
          (Binary && !Binary->isAssignmentOp() && !Binary->isCommaOp())) &&
         !cast<Expr>(S)->getType().isVolatileQualified() &&
         all_of(S->children(), isPlainExpression);
}

std::string apiName(const FunctionDecl &Callee) {
  std::string Name = Callee.getNameAsString();
  std::replace(Name.begin(), Name.end(), ' ', '_');
  if (Callee.isExternC())
    return Name;
  for (const DeclContext *Scope = Callee.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && Named->getIdentifier() && !Scope->isInlineNamespace())
      Name = (Named->getName() + "::" + Name).str();
  return Name;
}

StringRef plainName(const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const NamedDecl &Named = Method && !Callee.getIdentifier()
                               ? *cast<NamedDecl>(Method->getParent())
                               : Callee;
  return Named.getIdentifier() ? Named.getName() : "";
}

bool runsOnHost(const FunctionDecl &Callee) {
  return Callee.hasAttr<CUDAHostAttr>() || !runsOnDevice(Callee);
}

bool runsOnDevice(const FunctionDecl &Callee) {
  return Callee.hasAttr<CUDADeviceAttr>() || Callee.hasAttr<CUDAGlobalAttr>();
}

} // namespace gsohc
