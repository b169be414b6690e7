//===- ElementLoops.cpp - Loops over a Thrust vector's elements -----------===//

#include "analysis/lower/text/ElementLoops.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/kernels/KernelReader.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

namespace {

struct StagedVector {
  /// How the loop names it, and the name of its copy.
  std::string Written, Copy;
  bool IsAssigned = false, IsAlwaysUsed = false;
};

class ElementReader {
public:
  ElementReader(const UnitLowering &Owner, FileID File, const ForStmt &Loop)
      : Owner(Owner), File(File), Loop(Loop),
        Parents(const_cast<ForStmt *>(&Loop)) {}

  std::optional<ElementsText> run();

private:
  bool readHead();
  bool isPlainRead(const Stmt &Conversion) const;
  bool isUnconditional(const Stmt *S) const;
  bool addUse(const Expr &Name);
  bool mayAlias() const;
  std::string elementType(const ValueDecl &Vector, StringRef Written) const;
  const Stmt *userOf(const Stmt *S) const;
  StringRef slice(TextRange R) const {
    return Owner.SM.getBufferData(File).slice(R.Begin, R.End);
  }

  const UnitLowering &Owner;
  const FileID File;
  const ForStmt &Loop;
  const ParentMap Parents;
  const VarDecl *Counter = nullptr;
  StringRef Bound;
  MapVector<const ValueDecl *, StagedVector> Vectors;
  ElementsText Result;
};

} // namespace

static bool leadsToDevice(QualType T) {
  return anyPart(T->isPointerType() ? T->getPointeeType() : T,
                 [](QualType P) { return isRecordNamed(P, "device_ptr"); });
}

/// The type of the elements, if \p T is a `device_vector` of numbers that the
/// host cannot reach otherwise. A `std::vector` of `bool` is no array.
static QualType numbersIn(QualType T) {
  const auto *Vector = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      T.getNonReferenceType()->getAsCXXRecordDecl());
  if (!Vector || Vector->getName() != "device_vector" ||
      Vector->getTemplateArgs().size() != 2 ||
      any_of(Vector->getTemplateArgs().asArray(), [](const auto &Argument) {
        return Argument.getKind() != TemplateArgument::Type;
      }))
    return {};
  const QualType Element = Vector->getTemplateArgs()[0].getAsType();
  return Element->isBuiltinType() && !Element->isBooleanType() &&
                 isRecordNamed(Vector->getTemplateArgs()[1].getAsType(),
                               "device_allocator")
             ? Element
             : QualType();
}

/// Whether \p S asks a container of a library for its size.
static bool isSize(const UnitLowering &Owner, const Stmt *S) {
  const auto *Call = dyn_cast_if_present<CXXMemberCallExpr>(S);
  const CXXMethodDecl *Method = Call ? Call->getMethodDecl() : nullptr;
  return Method && Owner.isLibrary(*Method) && plainName(*Method) == "size" &&
         isPlainExpression(Call->getImplicitObjectArgument());
}

/// The parent of \p S, beyond what the compiler has added.
const Stmt *ElementReader::userOf(const Stmt *S) const {
  do
    S = Parents.getParent(S);
  while (isa_and_present<ImplicitCastExpr, ParenExpr, FullExpr,
                         MaterializeTemporaryExpr, CXXBindTemporaryExpr>(S));
  return S;
}

/// Accepts `for (T I = 0; I < Bound; ++I)`.
bool ElementReader::readHead() {
  const auto *Start = dyn_cast_if_present<DeclStmt>(Loop.getInit());
  const auto *Test = dyn_cast_if_present<BinaryOperator>(Loop.getCond());
  const auto *Step = dyn_cast_if_present<UnaryOperator>(Loop.getInc());
  Counter = Start && Start->isSingleDecl()
                ? dyn_cast<VarDecl>(Start->getSingleDecl())
                : nullptr;
  if (!Counter || !Counter->getInit() || !Counter->getType()->isIntegerType() ||
      Owner.AST.isPromotableIntegerType(Counter->getType()) || !Test ||
      Test->getOpcode() != BO_LT || !Step || !Step->isIncrementOp() ||
      !isa<DeclRefExpr>(Test->getLHS()->IgnoreImpCasts()) ||
      namedBy(Test->getLHS()) != Counter ||
      namedBy(Step->getSubExpr()) != Counter)
    return false;
  const auto *First =
      dyn_cast<IntegerLiteral>(Counter->getInit()->IgnoreImpCasts());
  const Expr *Count = Test->getRHS()->IgnoreImpCasts();
  const auto Written = Owner.textOf(Count->getSourceRange(), File);
  const bool IsSize = isSize(Owner, Count->IgnoreParenCasts());
  // `T Copy(size_t(N))` would declare a function.
  if (!First || !First->getValue().isZero() ||
      First->getLocation().isMacroID() || !Written ||
      !Count->getType()->isIntegerType() || mentions(Count, Counter) ||
      isa<CXXFunctionalCastExpr>(Count) ||
      !(IsSize || isPlainExpression(Count)))
    return false;
  Bound = slice(*Written);
  Result.NeedsIteration = !IsSize;
  return true;
}

/// Whether a number in the place of the converted reference has the same
/// meaning. It might select another overload, or outlast the statement.
bool ElementReader::isPlainRead(const Stmt &Conversion) const {
  const Stmt *User = userOf(&Conversion);
  for (const Stmt *Up = &Conversion; Up != User; Up = Parents.getParent(Up))
    if (isa<MaterializeTemporaryExpr>(Up))
      return false;
  if (const auto *Declaration = dyn_cast<DeclStmt>(User))
    return all_of(Declaration->decls(), [](const Decl *D) {
      return isa<VarDecl>(D) && cast<VarDecl>(D)->getType()->isScalarType();
    });
  return isa<BinaryOperator, UnaryOperator, ExplicitCastExpr,
             ArraySubscriptExpr, IfStmt>(User);
}

bool ElementReader::isUnconditional(const Stmt *S) const {
  for (const Stmt *Up = nullptr; (Up = Parents.getParent(S)) != &Loop; S = Up) {
    const auto *Pair = dyn_cast<BinaryOperator>(Up);
    const auto *If = dyn_cast<IfStmt>(Up);
    if (If ? If->getCond() != S
           : !isa<Expr, CompoundStmt, DeclStmt>(Up) ||
                 isa<AbstractConditionalOperator, UnaryExprOrTypeTraitExpr,
                     CXXNoexceptExpr>(Up) ||
                 (Pair && Pair->isLogicalOp() && Pair->getRHS() == S))
      return false;
  }
  return S == Loop.getBody();
}

bool ElementReader::addUse(const Expr &Name) {
  const ValueDecl *Vector = namedBy(&Name);
  const Stmt *User = userOf(&Name);
  if (!Vector || numbersIn(Vector->getType()).isNull())
    return false;
  if (isa<MemberExpr>(User))
    return isSize(Owner, userOf(User));
  const auto *Member = dyn_cast<MemberExpr>(&Name);
  const auto *Element = dyn_cast<CXXOperatorCallExpr>(User);
  const auto Written = Owner.textOf(Name.getSourceRange(), File);
  // A macro may also print its argument.
  if (!Element || Element->getOperator() != OO_Subscript || !Written ||
      Name.getExprLoc().isMacroID() ||
      (Member && !isa<CXXThisExpr>(Member->getBase()->IgnoreImpCasts())) ||
      !isa<DeclRefExpr>(Element->getArg(1)->IgnoreParenImpCasts()) ||
      Element->getArg(1)->getExprLoc().isMacroID() ||
      namedBy(Element->getArg(1)) != Counter)
    return false;

  StagedVector &Staged = Vectors[Vector];
  const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(userOf(Element));
  const auto *Method = dyn_cast<MemberExpr>(userOf(Element));
  if (Assignment && Assignment->getOperator() == OO_Equal &&
      Assignment->getArg(1)->IgnoreImplicit()->getType()->isBuiltinType() &&
      isa<CompoundStmt, ForStmt, IfStmt>(userOf(Assignment)))
    Staged.IsAssigned = true;
  else if (!Method || !isa<CXXConversionDecl>(Method->getMemberDecl()) ||
           Method->getMemberLoc().isValid() || !isPlainRead(*userOf(Method)))
    return false;
  Staged.IsAlwaysUsed |= isUnconditional(Element);
  Staged.Written = slice(*Written);
  // Vectors of one name in one loop must get different copies.
  const bool HasNamesake = any_of(Vectors, [&](const auto &Other) {
    return Other.first != Vector && Other.first->getName() == Vector->getName();
  });
  Staged.Copy = KernelReader::of(Owner).freshName(
      Vector->getName().rtrim('_') + "_host", Vector->getIdentifier());
  Result.Changes.push_back({*Written, Staged.Copy});
  return !HasNamesake;
}

/// Whether a vector that is assigned to may have a second copy.
bool ElementReader::mayAlias() const {
  return any_of(Vectors, [&](const auto &One) {
    return One.second.IsAssigned && any_of(Vectors, [&](const auto &Other) {
             const QualType L = One.first->getType(),
                            R = Other.first->getType();
             return One.first != Other.first &&
                    (L->isReferenceType() || R->isReferenceType());
           });
  });
}

/// The plain name, unless a template or a build may choose another type.
std::string ElementReader::elementType(const ValueDecl &Vector,
                                       StringRef Written) const {
  const std::string Plain = numbersIn(Vector.getType()).getAsString();
  const StringRef Declared =
      slice(Owner.textOf({Vector.getBeginLoc(), Vector.getLocation()}, File)
                .value_or(TextRange()));
  std::string Argument =
      Declared.split("device_vector<").second.split('>').first.str();
  if (is_contained({Argument, Argument + " int"}, Plain) &&
      !Owner.PP.isNamedInInactiveText(Vector.getName()))
    return Argument;
  return formatv("typename std::decay<decltype({0})>::type::value_type",
                 Written);
}

std::optional<ElementsText> ElementReader::run() {
  auto IsMisuse = [&](const Expr &E) {
    if (isa<CallExpr, CXXConstructExpr>(E) && leadsToDevice(E.getType())) {
      const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
      const Expr *Object = Call ? Call->getArg(0)->IgnoreImplicit() : nullptr;
      // The operand is judged in its turn.
      return !Object || !leadsToDevice(Object->getType()) ||
             !isa<DeclRefExpr, MemberExpr, CXXOperatorCallExpr>(Object);
    }
    return isa<DeclRefExpr, MemberExpr>(E) && leadsToDevice(E.getType()) &&
           !addUse(E);
  };
  auto DeclaresVector = [&](const DeclStmt &S) {
    return any_of(S.decls(), [&](const Decl *D) {
      return !isa<VarDecl>(D) || Vectors.contains(cast<VarDecl>(D));
    });
  };
  if (!readHead() || contains<Expr>(Loop.getBody(), IsMisuse) ||
      Vectors.empty() || mayAlias() ||
      contains<DeclStmt>(&Loop, DeclaresVector) ||
      containsAny<LambdaExpr, StmtExpr>(&Loop))
    return std::nullopt;
  for (const auto &[Vector, Staged] : Vectors) {
    // Otherwise the vector may be shorter than the loop.
    if (!Staged.IsAlwaysUsed)
      return std::nullopt;
    Result.Ahead += formatv("{0}std::vector<{1}> {2}({3});\n"
                            "thrust::copy_n({4}.begin(), {2}.size(), "
                            "{2}.data());",
                            Result.Ahead.empty() ? "" : "\n",
                            elementType(*Vector, Staged.Written), Staged.Copy,
                            Bound, Staged.Written)
                        .str();
    if (Staged.IsAssigned)
      Result.Behind +=
          formatv("{0}thrust::copy_n({1}.data(), {1}.size(), {2}.begin());",
                  Result.Behind.empty() ? "" : "\n", Staged.Copy,
                  Staged.Written)
              .str();
  }
  sort(Result.Changes, [](const Replacement &L, const Replacement &R) {
    return L.Old.Begin < R.Old.Begin;
  });
  return std::move(Result);
}

std::optional<ElementsText> spellElements(const UnitLowering &Owner,
                                          FileID File, const Stmt &Loop) {
  const auto *For = dyn_cast<ForStmt>(&Loop);
  if (!For || Loop.getBeginLoc().isMacroID() ||
      !contains<CXXOperatorCallExpr>(For, [](const CXXOperatorCallExpr &Call) {
        return isRecordNamed(Call.getType(), "device_reference");
      }))
    return std::nullopt;
  return ElementReader(Owner, File, *For).run();
}

} // namespace gsohc
