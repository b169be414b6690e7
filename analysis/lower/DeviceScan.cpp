//===- DeviceScan.cpp - What device code does -----------------------------===//

#include "analysis/lower/DeviceScan.h"
#include "analysis/Versions.h"
#include "analysis/lower/Types.h"
#include "analysis/lower/UnitLowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool isManaged(const UnitLowering &Owner, const VarDecl &Declared) {
  // For CUDA, Clang drops the attribute, so only the macro still shows it.
  return any_of(Declared.redecls(), [&](const VarDecl *D) {
    const auto [File, Begin] =
        Owner.SM.getDecomposedExpansionLoc(D->getBeginLoc());
    const uint32_t End =
        Owner.SM.getDecomposedExpansionLoc(D->getLocation()).second;
    return any_of(
        Owner.PP.macroUses(File, Begin, End + 1),
        [](const MacroUse &Use) { return Use.Name->isStr("__managed__"); });
  });
}

bool isPlainConstant(const VarDecl &Declared) {
  QualType T = Declared.getType();
  return T.isConstantStorage(Declared.getASTContext(), /*ExcludeCtor=*/true,
                             /*ExcludeDtor=*/false) &&
         !holdsPointers(T) && !T.isVolatileQualified() &&
         (!Declared.getInit() || Declared.hasConstantInitialization() ||
          !Declared.getInit()->HasSideEffects(Declared.getASTContext()));
}

/// What a library function, or a word in inactive text, stands for.
static DeviceTrait traitsOfName(StringRef Name) {
  using enum DeviceTrait;
  return StringSwitch<DeviceTrait>(Name)
      .EndsWith("printf", Prints)
      .Case("assert", Traps | Asserts)
      .Case("__assert_fail", Traps | Asserts)
      .Case("__assertfail", Traps | Asserts)
      .Case("__trap", Traps)
      .Case("__builtin_trap", Traps)
      .Case("__brkpt", Traps)
      .Case("abort", Traps)
      .Case("terminate", Traps)
      .StartsWith("tex1D", ForgesPointers)
      .StartsWith("tex2D", ForgesPointers)
      .StartsWith("tex3D", ForgesPointers)
      .StartsWith("texCubemap", ForgesPointers)
      .StartsWith("surf", ForgesPointers)
      .Case("wait", Polls)
      .Case("__nanosleep", Polls)
      .StartsWith("cuda", All)
      .Default(None);
}

namespace {

class Scanner : public AstVisitor {
public:
  explicit Scanner(UnitLowering &Owner) : Owner(Owner) {
    ShouldVisitImplicitCode = true;
  }

  void addCallee(const FunctionDecl &Callee);
  void addMethods(QualType T);
  DeviceCode scan();

  bool TraverseTypeLoc(TypeLoc, bool) override { return true; }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override;
  bool VisitCallExpr(const CallExpr *E) override;
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    addCallee(*E->getConstructor());
    if (const CXXDestructorDecl *Destructor =
            E->getConstructor()->getParent()->getDestructor())
      addCallee(*Destructor);
    return true;
  }
  bool VisitCastExpr(const CastExpr *E) override;
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    if (E->getOpcode() == BO_Assign)
      addAssignment(*E->getLHS());
    return true;
  }
  bool VisitStmt(const Stmt *S) override {
    const auto *For = dyn_cast<ForStmt>(S);
    HasOpenLoop |=
        isa<WhileStmt, DoStmt, GotoStmt>(S) || (For && !For->getInc());
    ReadsShared |= isa<AtomicExpr>(S);
    return true;
  }
  bool VisitGCCAsmStmt(const GCCAsmStmt *S) override;

private:
  void addGlobal(const VarDecl &Used);
  void addAssignment(const Expr &Assigned);
  void addHiddenText(const FunctionDecl &Defined);
  void addHiddenCallees(StringRef Name);

  UnitLowering &Owner;
  DeviceCode Found;
  SetVector<const FunctionDecl *> Reached;
  bool HasOpenLoop = false;
  /// Whether it reads memory in a way that sees the stores of others.
  bool ReadsShared = false;
};

} // namespace

DeviceCode Scanner::scan() {
  // The list grows on the way.
  for (size_t Done = 0; Done < Reached.size();) {
    auto *Next = Reached[Done++];
    if (!runsOnDevice(*Next) && !Next->isImplicit() && !Next->isDefaulted())
      Found.Traits = DeviceTrait::All;
    TraverseDecl(Next);
    addHiddenText(*Next);
  }
  if (HasOpenLoop && ReadsShared)
    Found.Traits |= DeviceTrait::Polls;
  return std::move(Found);
}

void Scanner::addCallee(const FunctionDecl &Callee) {
  const FunctionDecl *Defined = Callee.getDefinition();
  if ((Owner.isLibrary(Callee) && !Callee.hasAttr<CUDAGlobalAttr>()) ||
      Callee.getBuiltinID()) {
    const std::string Name = Callee.getNameAsString();
    Found.Traits |= traitsOfName(Name);
    ReadsShared |=
        StringRef(apiName(Callee)).contains("atomic") || Name == "__ldcv";
  } else if (Defined) {
    Reached.insert(Defined);
  } else if (Callee.isTemplated()) {
    Found.Traits = DeviceTrait::All;
  } else if (!Callee.isTrivial() && !Callee.isDefaulted()) {
    Found.ExternalCallees.push_back(Owner.symbol(Callee));
  }
}

/// A library may call any method of an object that it is given.
void Scanner::addMethods(QualType T) {
  anyPart(T, [&](QualType Part) {
    const CXXRecordDecl *Record = Part->getAsCXXRecordDecl();
    if (!Record || Owner.isLibrary(*Record))
      return false;
    auto AddIfUsed = [&](const FunctionDecl *Method) {
      if (Method->isUsed())
        addCallee(*Method);
    };
    for (const Decl *Member : Record->decls())
      if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
        for_each(Template->specializations(), AddIfUsed);
    for_each(Record->methods(), AddIfUsed);
    return false;
  });
}

void Scanner::addGlobal(const VarDecl &Used) {
  if (!Used.hasGlobalStorage() || Used.hasAttr<CUDASharedAttr>() ||
      Owner.isLibrary(Used) ||
      (isPlainConstant(Used) && Used.getAnyInitializer()))
    return;
  Found.Traits |= DeviceTrait::UsesGlobals;
  if (isManaged(Owner, Used) || holdsPointers(Used.getType()))
    Found.Traits |= DeviceTrait::FollowsGlobals;
}

bool Scanner::VisitDeclRefExpr(const DeclRefExpr *E) {
  if (const auto *Used = dyn_cast<VarDecl>(E->getDecl()))
    addGlobal(*Used);
  else if (const auto *Callee = dyn_cast<FunctionDecl>(E->getDecl()))
    addCallee(*Callee);
  return true;
}

bool Scanner::VisitCallExpr(const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Callee);
  if (!Callee || (Method && Method->isVirtual())) {
    // A template that only hidden text uses has calls that are not resolved.
    if (const auto *Unresolved = dyn_cast<OverloadExpr>(E->getCallee())) {
      for (const NamedDecl *Candidate : Unresolved->decls())
        if (const FunctionDecl *Overload =
                Candidate->getUnderlyingDecl()->getAsFunction())
          addCallee(*Overload);
    } else if (!E->isInstantiationDependent()) {
      Found.Traits = DeviceTrait::All;
    }
    return true;
  }
  addCallee(*Callee);
  if (isa<CXXOperatorCallExpr>(E) &&
      Callee->getOverloadedOperator() == OO_Equal)
    addAssignment(*E->getArg(0));
  if (!Owner.isLibrary(*Callee))
    return true;
  for (const Expr *Argument : E->arguments()) {
    addMethods(Argument->getType());
    const QualType Pointee =
        Argument->IgnoreImpCasts()->getType()->getPointeeType();
    if (!Pointee.isNull() && !Pointee.isConstQualified() &&
        holdsPointers(Pointee))
      Found.Traits |= DeviceTrait::StoresPointers;
  }
  return true;
}

void Scanner::addAssignment(const Expr &Assigned) {
  const auto *Named = dyn_cast<DeclRefExpr>(Assigned.IgnoreParenImpCasts());
  const auto *Variable = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  if (holdsPointers(Assigned.getType()) &&
      !(Variable && Variable->hasLocalStorage() &&
        !Variable->getType()->isReferenceType()))
    Found.Traits |= DeviceTrait::StoresPointers;
}

bool Scanner::VisitCastExpr(const CastExpr *E) {
  const QualType Operand = E->getSubExpr()->getType();
  if (E->getCastKind() == CK_LValueToRValue)
    ReadsShared |= Operand.isVolatileQualified();
  if (E->getCastKind() == CK_IntegralToPointer)
    Found.Traits |= DeviceTrait::ForgesPointers;

  const QualType From = E->isGLValue() ? Operand : Operand->getPointeeType();
  const QualType To =
      E->isGLValue() ? E->getType() : E->getType()->getPointeeType();
  if (From.isNull() || To.isNull() || !isa<ExplicitCastExpr>(E))
    return true;
  // The operand of a C-style cast may have been converted already.
  const QualType Written = E->getSubExprAsWritten()->getType();
  const QualType Original = E->isGLValue() ? Written
                            : Written->isArrayType()
                                ? Written
                                : Written->getPointeeType();
  if (Original.isNull())
    return true;
  if (Original.isConstant(Owner.AST) && !To.isConstant(Owner.AST))
    Found.Traits |= DeviceTrait::CastsAwayConst;
  if (!To->isVoidType() && holdsPointers(To) && !holdsPointers(Original))
    Found.Traits |= DeviceTrait::ForgesPointers;
  return true;
}

bool Scanner::VisitGCCAsmStmt(const GCCAsmStmt *S) {
  const std::string Assembly = assemblyOf(*S);
  const StringRef Text = Assembly;
  if (Text.contains("trap") || Text.contains("brkpt"))
    Found.Traits |= DeviceTrait::Traps;
  // It may load or store through any operand, whatever its type.
  if (Text.contains('[')) {
    Found.Traits |= DeviceTrait::ForgesPointers | DeviceTrait::CastsAwayConst;
    ReadsShared = true;
  }
  return true;
}

/// This includes what stands under `#ifdef __CUDA_ARCH__`.
void Scanner::addHiddenText(const FunctionDecl &Defined) {
  if (!Defined.getBody())
    return;
  if (Owner.PP.isDefinedInHiddenText(plainName(Defined)))
    addHiddenCallees(plainName(Defined));
  const CharSourceRange Body =
      Owner.SM.getExpansionRange(Defined.getBody()->getSourceRange());
  const auto [File, Begin] = Owner.SM.getDecomposedLoc(Body.getBegin());
  const uint32_t End = Owner.SM.getFileOffset(Body.getEnd());
  for (const MacroUse &Use : Owner.PP.macroUses(File, Begin, End))
    if (Use.Name->isStr("assert"))
      Found.Traits |= traitsOfName("assert");
  for (const HiddenText &Hidden : Owner.PP.hiddenText(File, Begin, End))
    for (const StringRef Word : Owner.PP.expand(Hidden.Text)) {
      Found.Traits |= traitsOfName(Word);
      HasOpenLoop |= Word == "while";
      ReadsShared |= Word == "volatile" || Word.starts_with("atomic");
      for (const VarDecl *Used : Owner.globalsNamed(Word))
        addGlobal(*Used);
      addHiddenCallees(Word);
    }
}

void Scanner::addHiddenCallees(StringRef Name) {
  for (const FunctionDecl *Callee : Owner.NamedInHiddenText.lookup(Name))
    if (runsOnDevice(*Callee))
      addCallee(*Callee);
  if (!Owner.PP.isDefinedInHiddenText(Name))
    return;
  Found.Traits |= DeviceTrait::UsesGlobals;
  for (const StringRef Word : {"printf", "assert", "__trap"})
    if (Owner.PP.isUsedByHiddenFunction(Word))
      Found.Traits |= traitsOfName(Word);
}

DeviceCode scanDeviceCode(UnitLowering &Owner, const FunctionDecl &Defined) {
  Scanner Code(Owner);
  Code.addCallee(Defined);
  return Code.scan();
}

bool isQuietOnDevice(UnitLowering &Owner, QualType T) {
  Scanner Code(Owner);
  Code.addMethods(T);
  const DeviceCode Found = Code.scan();
  return (Found.Traits & ~DeviceTrait::CastsAwayConst) == DeviceTrait::None &&
         Found.ExternalCallees.empty();
}

} // namespace gsohc
