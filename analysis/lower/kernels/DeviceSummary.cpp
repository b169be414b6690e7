//===- DeviceSummary.cpp - What one device function does ------------------===//

#include "analysis/lower/kernels/DeviceSummary.h"
#include "analysis/ast/Recovery.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Versions.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/kernels/DevicePointers.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "analysis/lower/kernels/DeviceVariants.h"
#include "analysis/lower/kernels/Polling.h"
#include "analysis/lower/kernels/Toolkit.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

namespace {

class Summarizer : public AstVisitor {
public:
  Summarizer(const UnitLowering &Owner, DeviceText &Text)
      : Owner(Owner), Text(Text) {
    ShouldVisitImplicitCode = true;
  }

  void addBody(const FunctionDecl &Function);
  void addMethods(QualType T, bool IsElement = false);

  bool TraverseTypeLoc(TypeLoc, bool) override { return true; }
  bool VisitStmt(const Stmt *S) override;
  bool VisitVarDecl(const VarDecl *D) override {
    if (D->getIdentifier())
      Locals.try_emplace(D->getName(), D->getType());
    addDestructors(D->getType());
    if (!IsInToolkit && Owner.Choices.isSwapped(D->getType()))
      addCallees(variantsOf(Owner).lifetimeMembers());
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return addNamed(*E->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return addNamed(*E->getMemberDecl());
  }
  bool VisitCallExpr(const CallExpr *E) override;
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    addDestructors(E->getType());
    return addNamed(*E->getConstructor());
  }
  bool
  VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *E) override {
    return addNamed(*E->getConstructor());
  }
  bool VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *E) override {
    addDestructors(E->getType());
    return true;
  }
  bool VisitCXXNewExpr(const CXXNewExpr *E) override {
    if (E->getNumPlacementArgs() == 0 && !IsInToolkit)
      Found.Traits |= traitsOfName("malloc");
    return !E->getOperatorNew() || addNamed(*E->getOperatorNew());
  }
  bool VisitCXXDeleteExpr(const CXXDeleteExpr *E) override;
  bool VisitInitListExpr(const InitListExpr *E) override {
    return TraverseStmt(E->getArrayFiller());
  }
  bool VisitCXXParenListInitExpr(const CXXParenListInitExpr *E) override {
    return TraverseStmt(E->getArrayFiller());
  }

  DeviceSummary Found;

private:
  bool addNamed(const NamedDecl &Named);
  void addCallee(const FunctionDecl &Callee);
  void addCallees(ArrayRef<const FunctionDecl *> Callees) {
    for (const FunctionDecl *Callee : Callees)
      addCallee(*Callee);
  }
  void addDestructors(QualType T);
  void addElement(QualType T);
  void addElementsOf(QualType T);
  void addGlobal(const VarDecl &Used);
  void addMembers(const CXXMethodDecl &Method);
  void addLoop(const Stmt &Loop);
  void addInactiveText();
  void addDiscarded(Words Branch);
  void addWords(ArrayRef<StringRef> Inactive);
  void addInactiveName(StringRef Name);

  const UnitLowering &Owner;
  DeviceText &Text;
  const FunctionDecl *Defined = nullptr;
  /// If so, only what the body leads to counts, and not how it works.
  bool IsInToolkit = false;
  /// Whether the arguments at hand go to Thrust or CUB, whose device code this
  /// parse may lack.
  bool IsInAlgorithm = true;
  bool HasOpenLoop = false;
  StringMap<QualType> Locals;
  /// The names that the AST has resolved.
  StringSet<> Resolved;
  SmallPtrSet<const Stmt *, 4> Harmless;
  /// The types that addElement() has been given.
  SmallPtrSet<const clang::Type *, 4> Elements;
};

} // namespace

void Summarizer::addCallee(const FunctionDecl &Callee) {
  if (hasLostBody(Callee))
    Found.Traits = DeviceTrait::All;
  const FunctionDecl *Body = Callee.getDefinition();
  if (!hasContract(Owner, Callee)) {
    if (Body || !(Callee.isTrivial() || Callee.isDefaulted()))
      Found.Callees.insert(Body ? Body : &Callee);
    return;
  }
  if (!IsInToolkit)
    Found.Traits |= traitsOfContract(Callee);
  // It may call back, or use a variable.
  if (Body && runsOnDevice(*Body) && !Body->isTemplated())
    Found.Callees.insert(Body);
}

void Summarizer::addDestructors(QualType T) {
  if (T.isNull() || T->isDependentType() || !T.isDestructedType())
    return;
  anyPart(T, [&](QualType Part) {
    const CXXRecordDecl *Record = Part->getAsCXXRecordDecl();
    if (Record && Record->hasDefinition() && Record->getDestructor())
      addCallee(*Record->getDestructor());
    return false;
  });
}

/// The methods and friends of a class that the unit uses.
static SmallVector<const FunctionDecl *>
usedFunctionsOf(const UnitLowering &Owner, QualType T) {
  SmallVector<const FunctionDecl *> Used;
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record || isToolkit(Owner, *Record))
    return Used;
  for (const Decl *Member : Record->decls()) {
    if (const auto *Friend = dyn_cast<FriendDecl>(Member))
      Member = Friend->getFriendDecl();
    if (const auto *Template =
            dyn_cast_if_present<FunctionTemplateDecl>(Member))
      append_range(Used, Template->specializations());
    else if (const auto *Declared = dyn_cast_if_present<FunctionDecl>(Member))
      Used.push_back(Declared);
  }
  erase_if(Used, [](const FunctionDecl *F) { return !F->isUsed(); });
  return Used;
}

/// The toolkit may call any method of an object that it is given. Of elements,
/// it calls those that have no name.
void Summarizer::addMethods(QualType T, bool IsElement) {
  anyPart(T, [&](QualType Part) {
    addElementsOf(Part);
    for (const FunctionDecl *Callee : usedFunctionsOf(Owner, Part))
      if (!IsElement || !isa<CXXMethodDecl>(Callee) ||
          !Callee->getIdentifier()) {
        addCallee(*Callee);
        addElement(Callee->getReturnType());
      }
    return false;
  });
}

void Summarizer::addElement(QualType T) {
  if (IsInAlgorithm && Elements.insert(T->getUnqualifiedDesugaredType()).second)
    addMethods(T, /*IsElement=*/true);
}

/// Whether operators could be overloaded for it. The toolkit's iterators,
/// policies and functors are empty or hold pointers.
static bool isOperand(const UnitLowering &Owner, QualType T) {
  const TagDecl *Tag = T->getAsTagDecl();
  if (!Tag || T->isIncompleteType())
    return false;
  const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
  if (Class && (Class->isLambda() || (Class->isEmpty() && isFunctor(T))))
    return false;
  return !isToolkit(Owner, *Tag) ||
         (Class && !Class->isEmpty() && !holdsPointers(T));
}

void Summarizer::addElementsOf(QualType T) {
  if (isAddress(T))
    addElement(T->getPointeeType());
  if (const auto *Instance =
          dyn_cast_if_present<ClassTemplateSpecializationDecl>(
              T->getAsCXXRecordDecl()))
    for (const TemplateArgument &A : Instance->getTemplateArgs().asArray())
      if (A.getKind() == TemplateArgument::Type)
        addElement(A.getAsType());
  if (!IsInAlgorithm || !isOperand(Owner, T))
    return;
  if (Owner.PP.isNamedInInactiveText("operator") ||
      Owner.PP.isDefinedInInactiveText("operator") ||
      Owner.PP.isDefinedInInactiveText(T->getAsTagDecl()->getName()))
    Found.Traits |= DeviceTrait::UsesGlobals;
  for (const FunctionDecl *Operator : Text.operators(Owner)) {
    if (!mayTake(*Operator, *T->getAsTagDecl()))
      continue;
    addCallee(*Operator);
    for (const ParmVarDecl *Parameter : Operator->parameters())
      for (const FunctionDecl *Callee :
           usedFunctionsOf(Owner, Parameter->getType().getNonReferenceType()))
        if (isa<CXXConstructorDecl>(Callee))
          addCallee(*Callee);
  }
}

void Summarizer::addGlobal(const VarDecl &Used) {
  if (!Used.hasGlobalStorage() || Used.hasAttr<CUDASharedAttr>() ||
      isToolkitConstant(Owner, Used) ||
      (isPlainConstant(Used) && Used.getAnyInitializer()))
    return;
  const bool IsManaged = isManaged(Owner, Used);
  // The host's side of a function may use the variables of the C library.
  if (Owner.isLibrary(Used) && !IsManaged && !Used.hasAttr<CUDADeviceAttr>() &&
      !Used.hasAttr<CUDAConstantAttr>() &&
      (!Used.isStaticLocal() || IsInToolkit))
    return;
  Found.Traits |= DeviceTrait::UsesGlobals;
  if (IsManaged || holdsPointers(Used.getType()))
    Found.Traits |= DeviceTrait::FollowsGlobals;
}

bool Summarizer::addNamed(const NamedDecl &Named) {
  if (const auto *Used = dyn_cast<VarDecl>(&Named))
    addGlobal(*Used);
  else if (const auto *Callee = dyn_cast<FunctionDecl>(&Named))
    addCallee(*Callee);
  if (Named.getIdentifier())
    Resolved.insert(Named.getName());
  return true;
}

bool Summarizer::VisitCXXDeleteExpr(const CXXDeleteExpr *E) {
  const QualType T = E->getDestroyedType();
  addDestructors(T);
  if (IsInToolkit)
    return true;
  const CXXRecordDecl *Record = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  Found.Traits |= Record && Record->hasDefinition() && Record->isPolymorphic()
                      ? DeviceTrait::All
                      : traitsOfName("free");
  return !E->getOperatorDelete() || addNamed(*E->getOperatorDelete());
}

bool Summarizer::VisitCallExpr(const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Callee);
  if (!IsInToolkit)
    addCallees(variantsOf(Owner).rivalsOf(*E));
  if (Callee && !(Method && Method->isVirtual() && runsOnDevice(*Method))) {
    if (isa_and_present<CXXDestructorDecl>(Method))
      addDestructors(Method->getFunctionObjectParameterType());
    if (!IsInToolkit && hasContract(Owner, *Callee)) {
      IsInAlgorithm =
          is_contained({"cub", "thrust"}, outermostNamespace(*Callee));
      for (const Expr *Argument : E->arguments())
        addMethods(Argument->getType());
    }
  } else if (const auto *Unresolved = dyn_cast<OverloadExpr>(E->getCallee())) {
    // A template that only inactive text uses has calls that are not resolved.
    for (const NamedDecl *Candidate : Unresolved->decls())
      if (const FunctionDecl *Overload =
              Candidate->getUnderlyingDecl()->getAsFunction())
        addCallee(*Overload);
  } else if (!E->isInstantiationDependent() &&
             !isa<CXXPseudoDestructorExpr>(E->getCallee()->IgnoreParens())) {
    Found.Traits = DeviceTrait::All;
  }
  return true;
}

void Summarizer::addLoop(const Stmt &Loop) {
  HasOpenLoop |= isOpenLoop(Owner.AST, Loop);
  for (const Stmt *Decider : findDeciders(Owner, Loop, *Defined->getBody()))
    forEach<Stmt>(Decider, [&](const Stmt &Part) {
      if (isSharedRead(Owner, Part))
        Found.Traits |= DeviceTrait::Polls;
      const auto *Call = dyn_cast<CallExpr>(&Part);
      if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr)
        Found.Awaited.insert(Callee->isDefined() ? Callee->getDefinition()
                                                 : Callee);
    });
}

bool Summarizer::VisitStmt(const Stmt *S) {
  if (IsInToolkit)
    return true;
  if (!Harmless.contains(S))
    Found.Traits |= pointerTraitsOf(Owner, *S);
  findHarmlessCasts(Owner.AST, *S, Harmless);
  Found.ReadsShared |= isSharedRead(Owner, *S);
  if (isa<ForStmt, WhileStmt, DoStmt>(S))
    addLoop(*S);
  // Nothing tells which reads such a loop depends on.
  if (isa<GotoStmt>(S))
    Found.Awaited.insert(Defined);
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S)) {
    const std::string Written = assemblyOf(*Assembly);
    auto Has = [&](StringRef Part) {
      return StringRef(Written).contains(Part);
    };
    if (Has("trap") || Has("brkpt"))
      Found.Traits |= DeviceTrait::Traps;
    if (Has("%clock") || Has("%globaltimer"))
      Found.Traits |= DeviceTrait::ReadsClock;
  }
  return true;
}

void Summarizer::addInactiveName(StringRef Name) {
  if (!Found.InactiveNames.insert(Name).second)
    return;
  auto Add = [&](const NamedDecl *Declared) {
    addNamed(*Declared);
    const auto *Used = dyn_cast<VarDecl>(Declared);
    if (Used && holdsPointers(Used->getType()) &&
        !Used->getType().isConstant(Owner.AST))
      Found.Traits |= DeviceTrait::StoresPointers;
  };
  for_each(Owner.globalsNamed(Name), Add);
  for (const FunctionDecl *Callee : Owner.NamedInInactiveText.lookup(Name))
    if (runsOnDevice(*Callee))
      addCallee(*Callee);
  if (!Locals.contains(Name))
    for_each(Text.inLibraries(Owner, Name), Add);
  const Words Definitions = Text.definitionsOf(Owner, Name);
  // They may use variables that only such text declares.
  if (!Definitions.empty() || Owner.PP.isDefinedInInactiveText(Name)) {
    Found.Traits |= DeviceTrait::UsesGlobals;
    addWords(Definitions);
  }
}

void Summarizer::addWords(ArrayRef<StringRef> Inactive) {
  const bool IsLibrary = Owner.isLibrary(*Defined);
  Found.HasInactiveText = true;
  Found.Traits |= pointerTraitsOf(Inactive, Locals);
  // A hook that the build may fill.
  if (!IsLibrary && is_contained(Inactive, UnseenBody.front()))
    Found.Traits |= DeviceTrait::Prints;
  for (const auto [Index, Word] : enumerate(Inactive)) {
    const ArrayRef<StringRef> Rest = Inactive.drop_front(Index + 1);
    if (IsLibrary && (Resolved.contains(Word) || Locals.contains(Word) ||
                      (!Rest.empty() && Rest.front() == "::")))
      continue;
    const bool Reads = Word == "volatile" || Word.starts_with("atomic");
    const bool Repeats =
        (Word == "while" && !(Rest.size() > 2 && Rest[2] == ")" &&
                              is_contained({"0", "false"}, Rest[1]))) ||
        Word == "goto";
    Found.ReadsShared |= Reads;
    if (Repeats || (Reads && HasOpenLoop))
      Found.Awaited.insert(Defined);
    if (!Owner.PP.isIdentifier(Word))
      continue;
    Found.Traits |= traitsOfName(Word);
    addInactiveName(Word);
  }
}

/// Whether the name at \p Index has a subscript, and the element is an operand
/// that is only read.
static bool readsElement(ArrayRef<StringRef> Text, size_t Index) {
  size_t Next = Index + 1;
  if (Index == 0 || Next == Text.size() || Text[Next] != "[")
    return false;
  for (int Depth = 1; Depth > 0 && ++Next < Text.size();)
    Depth += (Text[Next] == "[") - (Text[Next] == "]");
  if (++Next >= Text.size())
    return false;
  const StringRef Before = Text[Index - 1], After = Text[Next];
  if (is_contained({"+", "-", "*", "/"}, After))
    return !is_contained({"&", "++", "--"}, Before);
  // It may also be bound to a reference.
  return After == ";" &&
         (is_contained({"+", "-", "*", "/", "+=", "-=", "*="}, Before) ||
          (Before == "=" && Index > 1 && Text[Index - 2] == "]"));
}

void Summarizer::addDiscarded(Words Branch) {
  for (const auto [Index, Word] : enumerate(Branch)) {
    const QualType T = Locals.lookup(Word);
    if (T.isNull() && Owner.PP.isIdentifier(Word))
      addCallees(variantsOf(Owner).named(Word));
    else if (!T.isNull() && T->isPointerType() &&
             T->getPointeeType()->isArithmeticType() &&
             readsElement(Branch, Index))
      Word = "0";
  }
  addWords(Branch);
}

void Summarizer::addInactiveText() {
  const SourceRange Body = Defined->getBody()->getSourceRange();
  if (IsInToolkit) {
    for (const StringRef Word : wordsIn(Owner, Body))
      Found.Traits |= traitsWithinToolkit(Word);
    return;
  }
  // NDEBUG leaves it out of this build alone.
  if (is_contained(Owner.PP.expand(wordsIn(Owner, Body)), "assert"))
    Found.Traits |= traitsOfName("assert");
  // The other definitions of a library's function come with its text.
  if (Owner.isLibrary(*Defined))
    Resolved.insert(plainName(*Defined));
  else if (Owner.PP.isDefinedInInactiveText(plainName(*Defined)))
    addInactiveName(plainName(*Defined));
  for (const Words &Inactive : Text.within(Owner, *Defined))
    addWords(Inactive);
  for (Words &Branch : variantsOf(Owner).discardedIn(*Defined))
    addDiscarded(std::move(Branch));
}

/// Inactive text can name these as it does a variable.
void Summarizer::addMembers(const CXXMethodDecl &Method) {
  const CXXRecordDecl &Class = *Method.getParent();
  if (Class.isLambda())
    for (const LambdaCapture &Capture : Class.captures())
      if (Capture.capturesVariable() &&
          Capture.getCapturedVar()->getIdentifier())
        Locals.try_emplace(Capture.getCapturedVar()->getName(),
                           Capture.getCapturedVar()->getType());
  auto AddFields = [&](const CXXRecordDecl *Record) {
    for (const FieldDecl *Field : Record->fields())
      if (Field->getIdentifier())
        Locals.try_emplace(Field->getName(),
                           Method.isConst() ? Field->getType()
                                            : Owner.AST.getLValueReferenceType(
                                                  Field->getType()));
    return true;
  };
  AddFields(&Class);
  Class.forallBases(AddFields);
}

void Summarizer::addBody(const FunctionDecl &Function) {
  Defined = &Function;
  IsInToolkit = hasContract(Owner, Function);
  if (!runsOnDevice(Function) && !Function.isImplicit() &&
      !Function.isDefaulted())
    Found.Traits = DeviceTrait::All;
  for (const ParmVarDecl *Parameter : Function.parameters())
    VisitVarDecl(Parameter);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    addMembers(*Method);
  if (!IsInToolkit)
    addCallees(variantsOf(Owner).rivalsOf(Function));
  // A trivial assignment has no effect but the one that its caller shows.
  if (!Function.getBody() || Function.isTrivial())
    return;
  TraverseDecl(&Function);
  if (!Function.isDefaulted())
    addInactiveText();
}

DeviceSummary summarize(const UnitLowering &Owner, DeviceText &Text,
                        const FunctionDecl &Defined) {
  Summarizer Code(Owner, Text);
  Code.addBody(Defined);
  return std::move(Code.Found);
}

DeviceSummary summarizeMethods(const UnitLowering &Owner, DeviceText &Text,
                               QualType T) {
  Summarizer Code(Owner, Text);
  Code.addMethods(T);
  return std::move(Code.Found);
}

} // namespace gsohc
