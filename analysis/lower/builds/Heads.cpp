//===- Heads.cpp - Declarations that mean something else elsewhere --------===//

#include "analysis/lower/builds/Heads.h"
#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

const Expr *copiedObject(const Expr &Init) {
  const Expr *Source = Init.IgnoreImplicit();
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Source);
      Copy && Copy->getConstructor()->isCopyConstructor())
    Source = Copy->getArg(0)->IgnoreImplicit();
  return Init.isPRValue() && Source->isLValue() ? Source : nullptr;
}

/// The inactive text among the tokens, and that of each `#if` which cuts them.
Words Heads::otherWords(SourceRange Tokens) const {
  Words All;
  for (const InactiveText &Inactive : Choices.inactiveText(Tokens))
    append_range(All, Inactive.Text);
  if (Choices.isCut(Tokens)) {
    const auto [File, First] =
        PP.preprocessor().getSourceManager().getDecomposedExpansionLoc(
            Tokens.getBegin());
    const uint32_t Last = PP.preprocessor()
                              .getSourceManager()
                              .getDecomposedExpansionLoc(Tokens.getEnd())
                              .second;
    for (const Group &Own : PP.groups(File))
      if (Own.contains(First) && !Own.contains(Last))
        for (const Group &Sibling : PP.groups(File))
          if (Sibling.Chain == Own.Chain && Sibling.Begin < Own.Begin)
            for (const InactiveText &Inactive :
                 PP.inactiveText(File, Sibling.Begin, Sibling.End))
              append_range(All, Inactive.Text);
  }
  return PP.expand(All);
}

/// The text that names a declaration, and may stand in place of its group.
Words Heads::rivalWords(const NamedDecl &Declared) const {
  Words All;
  if (!Declared.getIdentifier() || PP.isLibrary(Declared.getLocation()))
    return All;
  const StringRef Name = Declared.getName();
  const bool IsGlobal =
      Declared.getDeclContext()->getRedeclContext()->isFileContext();
  const ArrayRef<StringRef> Included =
      IsGlobal ? PP.inactiveFilesWith(Name) : ArrayRef<StringRef>();
  if (Included.empty() && !PP.isNamedInInactiveText(Name))
    return All;
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  bool IncludesOthers = false;
  // The group may be around an `#include`.
  for (SourceLocation Where = SM.getExpansionLoc(Declared.getLocation());
       !PP.isLibrary(Where); Where = SM.getIncludeLoc(SM.getFileID(Where))) {
    const auto [File, Offset] = SM.getDecomposedLoc(Where);
    for (const Group &Own : PP.groups(File)) {
      if (Own.Present != Presence::Sometimes || !Own.contains(Offset))
        continue;
      for (const InactiveText &Inactive : PP.inactiveText(File)) {
        if (Inactive.Setting != Own.Setting || Own.contains(Inactive.Offset))
          continue;
        if (is_contained(Inactive.Text, Name)) {
          append_range(All, Inactive.Text);
          All.push_back(";");
        }
        IncludesOthers |= is_contained(Inactive.Text, "#");
      }
    }
    if (!IsGlobal)
      break;
  }
  if (IncludesOthers)
    append_range(All, Included);
  return All;
}

/// Whether \p Test holds for the words ahead of a use of \p Name, back to one
/// of \p Ends, and all those behind it.
static bool
anyUse(ArrayRef<StringRef> Text, StringRef Name, ArrayRef<StringRef> Ends,
       function_ref<bool(ArrayRef<StringRef>, ArrayRef<StringRef>)> Test) {
  size_t Start = 0;
  for (const auto [Index, Word] : enumerate(Text))
    if (is_contained(Ends, Word))
      Start = Index + 1;
    else if (Word == Name &&
             Test(Text.slice(Start, Index - Start), Text.drop_front(Index + 1)))
      return true;
  return false;
}

static StringRef nameOf(const NamedDecl &Declared) {
  return Declared.getIdentifier() ? Declared.getName() : "";
}

static ArrayRef<StringRef> upTo(ArrayRef<StringRef> Text, StringRef End) {
  return Text.take_until([&](StringRef Word) { return Word == End; });
}

bool Heads::spellsReference(const Decl &Near, ArrayRef<StringRef> Text) const {
  auto NamesReference = [&](StringRef Word) {
    for (const DeclContext *Up = Near.getDeclContext(); Up;
         Up = Up->getParent())
      if (Up->isFileContext() || Up->isRecord())
        for (const NamedDecl *Found :
             Up->lookup(PP.preprocessor().getIdentifierInfo(Word)))
          if (const auto *Alias = dyn_cast<TypedefNameDecl>(Found);
              Alias && Alias->getUnderlyingType()->isReferenceType())
            return true;
    return false;
  };
  return any_of(PP.expand(Text), [&](StringRef Word) {
    return Word == "&" || Word == "&&" || Word == "decltype" ||
           Word.ends_with("reference") ||
           PP.inactiveNames().References.contains(Word) ||
           (PP.isIdentifier(Word) && NamesReference(Word));
  });
}

bool Heads::mayAliasReference(const TypedefNameDecl &Alias) const {
  return PP.inactiveNames().References.contains(Alias.getName()) ||
         spellsReference(Alias, otherWords(Alias.getSourceRange())) ||
         anyUse(rivalWords(Alias), Alias.getName(), {";", "{", "}"},
                [&](ArrayRef<StringRef> Before, ArrayRef<StringRef> After) {
                  return is_contained(Before, "typedef")
                             ? spellsReference(Alias, Before)
                             : Before.size() == 1 && Before[0] == "using" &&
                                   spellsReference(Alias, upTo(After, ";"));
                });
}

bool Heads::mayBeReference(QualType T) const {
  if (!Choices.varies(T))
    return false;
  // Such as `std::conditional_t`.
  if (const auto *Instance = dyn_cast<TemplateSpecializationType>(T);
      Instance && Instance->isTypeAlias() &&
      any_of(Instance->template_arguments(), [](const TemplateArgument &A) {
        return A.getKind() == TemplateArgument::Type &&
               A.getAsType()->isReferenceType();
      }))
    return true;
  if (const auto *Sugar = dyn_cast<TypedefType>(T)) {
    const TypedefNameDecl &Alias = *Sugar->getDecl();
    if (Choices.remember(Alias, [&] { return mayAliasReference(Alias); }))
      return true;
  }
  const QualType Next = T->getLocallyUnqualifiedSingleStepDesugaredType();
  return Next.getTypePtr() != T.getTypePtr() && mayBeReference(Next);
}

/// \p T is the type that stands ahead of the name.
bool Heads::mayDeclareReference(const DeclaratorDecl &Declared,
                                QualType T) const {
  return mayBeReference(T) || Choices.remember(Declared, [&] {
    return spellsReference(Declared, otherWords({Declared.getBeginLoc(),
                                                 Declared.getLocation()})) ||
           anyUse(rivalWords(Declared), nameOf(Declared),
                  {";", "{", "}", "(", ")", ",", "="},
                  [&](ArrayRef<StringRef> Before, ArrayRef<StringRef>) {
                    // A lone `&` takes an address.
                    return !(Before.size() == 1 && Before[0] == "&") &&
                           spellsReference(Declared, Before);
                  });
  });
}

bool Heads::mayBeReference(const DeclaratorDecl &Declared) const {
  if (Declared.getType()->isReferenceType() || Declared.isImplicit() ||
      PP.isLibrary(Declared.getLocation()))
    return false;
  const auto *Variable = dyn_cast<VarDecl>(&Declared);
  const AutoType *Deduced = Declared.getType()->getContainedAutoType();
  return mayDeclareReference(Declared, Declared.getType()) ||
         (Deduced && Deduced->isDecltypeAuto() && Variable &&
          Variable->getInit() && mayYieldReference(*Variable->getInit()));
}

bool Heads::mayTakeReference(const FunctionDecl &Callee) const {
  const FunctionDecl &Own =
      Callee.isDefined() ? *Callee.getDefinition() : Callee;
  if (PP.isLibrary(Own.getLocation()))
    return false;
  return any_of(Own.parameters(),
                [&](const ParmVarDecl *P) { return mayBeReference(*P); }) ||
         // Its parameters may go by any name.
         anyUse(rivalWords(Own), nameOf(Own), {";", "{", "}", "(", ")", "="},
                [&](ArrayRef<StringRef> Before, ArrayRef<StringRef> After) {
                  return !Before.empty() && Before.back() != "return" &&
                         spellsReference(Own, upTo(After, ")"));
                });
}

/// From \p Begin to the body, or else to the end of the declaration.
static SourceRange headFrom(SourceLocation Begin, const FunctionDecl &Callee) {
  const Stmt *Body =
      Callee.doesThisDeclarationHaveABody() ? Callee.getBody() : nullptr;
  return {Begin, Body ? Body->getBeginLoc() : Callee.getEndLoc()};
}

bool Heads::mayReturnReference(const FunctionDecl &Callee) const {
  const FunctionDecl &Own =
      Callee.isDefined() ? *Callee.getDefinition() : Callee;
  const QualType T = Own.getReturnType();
  if (T->isVoidType() || T->isReferenceType() || Own.isImplicit() ||
      PP.isLibrary(Own.getLocation()))
    return false;
  const FunctionTypeLoc Written = Own.getFunctionTypeLoc();
  const auto *Type = Own.getType()->getAs<FunctionProtoType>();
  return mayDeclareReference(Own, T) ||
         (Written && Type && Type->hasTrailingReturn() &&
          spellsReference(Own,
                          otherWords(headFrom(Written.getRParenLoc(), Own))));
}

bool Heads::mayYieldReference(const Expr &E) const {
  const auto *Call = dyn_cast<CallExpr>(E.IgnoreImplicit()->IgnoreParens());
  return Call && Call->getDirectCallee() &&
         mayReturnReference(*Call->getDirectCallee());
}

bool Heads::mayCaptureOtherwise(const CXXRecordDecl &Closure) const {
  const CXXMethodDecl *Call =
      Closure.isLambda() ? Closure.getLambdaCallOperator() : nullptr;
  if (!Call)
    return false;
  const SourceRange Head = headFrom(Closure.getLocation(), *Call);
  return Choices.isCut(Head) || is_contained(otherWords(Head), "&");
}

bool Heads::mayBeVirtual(const CXXMethodDecl &Method) const {
  const SourceLocation Name = Method.getCanonicalDecl()->getLocation();
  const auto [File, Offset] =
      PP.preprocessor().getSourceManager().getDecomposedExpansionLoc(Name);
  // The word may stand ahead of all that this build sees of the method.
  return !Method.isVirtual() && !Method.isImplicit() &&
         any_of(Choices.inactiveText(
                    {Method.getParent()->getBraceRange().getBegin(), Name}),
                [&](const InactiveText &Inactive) {
                  return is_contained(PP.expand(Inactive.Text), "virtual") &&
                         none_of(PP.lex(File, Inactive.Offset, Offset),
                                 [](const RawToken &T) {
                                   return T.Word == ";" || T.Word == "}";
                                 });
                });
}

bool Heads::maySpecify(const FunctionDecl &Declared,
                       ArrayRef<StringRef> Specifiers) const {
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  return any_of(Declared.redecls(), [&](const FunctionDecl *Own) {
    const auto [File, Name] = SM.getDecomposedExpansionLoc(Own->getLocation());
    const auto [LastFile, Last] =
        SM.getDecomposedExpansionLoc(headFrom({}, *Own).getEnd());
    // The word may stand ahead of all that this build sees of the function.
    const size_t First =
        SM.getBufferData(File).take_front(Name).find_last_of(";}") + 1;
    return any_of(PP.inactiveText(File, First, LastFile == File ? Last : Name),
                  [&](const InactiveText &Inactive) {
                    return any_of(
                        PP.expand(Inactive.Text), [&](StringRef Word) {
                          return is_contained(Specifiers, Word.trim('_'));
                        });
                  });
  });
}

bool Heads::mayThrowOtherwise(const FunctionDecl &Callee) const {
  const SourceRange Head = headFrom(Callee.getLocation(), Callee),
                    Own = Callee.getExceptionSpecSourceRange();
  const auto *Type = Callee.getType()->getAs<FunctionProtoType>();
  if (Own.isValid() &&
      (Choices.isCut(Head) || PP.isConfigured(Own.getBegin()) ||
       !Choices.inactiveText(Own).empty() ||
       (Type && Type->getNoexceptExpr() &&
        Choices.varies(*Type->getNoexceptExpr()))))
    return true;
  return any_of(otherWords(Head), [](StringRef Word) {
    return Word == "noexcept" || Word == "throw";
  });
}

bool Heads::mayActOtherwise(const FunctionDecl &Callee) const {
  if (PP.isLibrary(Callee.getLocation()))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  return mayThrowOtherwise(Callee) ||
         (Method &&
          (mayBeVirtual(*Method) || mayCaptureOtherwise(*Method->getParent())));
}

bool Heads::mayOverlapOtherwise(const RecordDecl &Record) const {
  if (Record.isUnion() && !PP.isLibrary(Record.getLocation()) &&
      any_of(Record.fields(),
             [&](const FieldDecl *Field) { return hasOtherSize(*Field); }))
    return true;
  const StringRef Other = Record.isUnion() ? "struct" : "union";
  return is_contained(otherWords({Record.getBeginLoc(),
                                  Record.getBraceRange().getBegin()}),
                      Other) ||
         anyUse(rivalWords(Record), nameOf(Record), {";", "{", "}"},
                [&](ArrayRef<StringRef> Before, ArrayRef<StringRef>) {
                  return !Before.empty() && Before.back() == Other;
                });
}

bool Heads::hasOtherSize(const DeclaratorDecl &Declared) const {
  if (hasOtherSize(Declared.getType()) || hasOtherType(Declared))
    return true;
  const TypeSourceInfo *Written = Declared.getTypeSourceInfo();
  if (!Written)
    return false;
  for (auto Array =
           Written->getTypeLoc().getUnqualifiedLoc().getAs<ArrayTypeLoc>();
       Array;
       Array = Array.getElementLoc().getUnqualifiedLoc().getAs<ArrayTypeLoc>())
    // Without a bound, the initializer gives the length.
    if (Array.getSizeExpr() ? Choices.varies(*Array.getSizeExpr())
                            : Choices.otherInitializer(Declared) ||
                                  PP.isConfigured(Declared.getEndLoc()))
      return true;
  return false;
}

/// Whether a member's words, up to its `;` or its body, are sure to declare
/// something that takes no room in an object.
static bool takesNoRoom(const Preprocessing &PP, ArrayRef<StringRef> Member,
                        StringRef Class) {
  while (Member.size() > 1 && Member[1] == ":" && !PP.isIdentifier(Member[0]))
    Member = Member.drop_front(2); // An access specifier.
  const ArrayRef<StringRef> Head = Member.take_until(
      [](StringRef Word) { return Word == "(" || Word == "="; });
  if (Head.empty() || any_of(Head, [](StringRef Word) {
        return is_contained({"static", "using", "typedef", "friend", "template",
                             "operator", "static_assert"},
                            Word);
      }))
    return true;
  const ArrayRef<StringRef> Rest = Member.drop_front(Head.size());
  return Rest.size() > 1 && Rest[0] == "(" && Rest[1] != "*" &&
         Rest[1] != "&" && PP.isIdentifier(Head.back()) &&
         !PP.isMacro(Head.back()) &&
         (Head.size() > 1 || Head.back() == Class) &&
         count(Head, "<") == count(Head, ">");
}

static bool spellsAlignment(ArrayRef<StringRef> Text) {
  return any_of(Text, [](StringRef Word) {
    return is_contained({"align", "aligned", "alignas", "Alignas", "packed"},
                        Word.trim('_'));
  });
}

/// \p Head is where other builds may have attributes that this one lacks.
bool Heads::hasOtherAlignment(const Decl &Declared, SourceRange Head) const {
  auto Varies = [&](const AlignedAttr &Aligned) {
    if (Aligned.isAlignmentExpr())
      return Aligned.getAlignmentExpr() &&
             Choices.varies(*Aligned.getAlignmentExpr());
    return Choices.varies(Aligned.getAlignmentType()->getType());
  };
  return spellsAlignment(otherWords(Head)) ||
         any_of(Declared.attrs(), [&](const Attr *A) {
           const auto *Aligned = dyn_cast<AlignedAttr>(A);
           if (!Aligned && !isa<PackedAttr>(A))
             return false;
           return PP.isConfigured(A->getLocation()) ||
                  !Choices.inactiveText(A->getRange()).empty() ||
                  (Aligned && Varies(*Aligned));
         });
}

/// \p Inactive stands between the members of the class.
bool Heads::mayAddToLayout(const CXXRecordDecl &Class,
                           const InactiveText &Inactive) const {
  const Words Expanded = PP.expand(Inactive.Text);
  if (is_contained(Expanded, "virtual") || spellsAlignment(Expanded) ||
      is_contained(Inactive.Text, "#"))
    return true;
  if (!Inactive.Macro.empty())
    return any_of(PP.otherDefinitions(Inactive.Macro, {}),
                  [](const Words &Body) { return is_contained(Body, ";"); });
  for (ArrayRef<StringRef> Rest = Inactive.Text; !Rest.empty();) {
    const ArrayRef<StringRef> Member = Rest.take_until(
        [](StringRef Word) { return Word == ";" || Word == "{"; });
    if (!takesNoRoom(PP, Member, nameOf(Class)))
      return true;
    size_t End = Member.size();
    if (End < Rest.size() && Rest[End] == "{")
      End = findCloser(Rest, End);
    Rest = Rest.drop_front(std::min(End + 1, Rest.size()));
  }
  return false;
}

/// Whether the class is packed, or has gaps that packing would close.
static bool dependsOnPacking(const CXXRecordDecl &Class) {
  if (Class.hasAttr<MaxFieldAlignmentAttr>() || Class.isDependentType() ||
      Class.isInvalidDecl())
    return true;
  const ASTContext &AST = Class.getASTContext();
  int64_t Filled = 0;
  for (const FieldDecl *Field : Class.fields())
    Filled += sizeOf(AST, Field->getType());
  return Filled != AST.getASTRecordLayout(&Class).getSize().getQuantity();
}

/// Whether another build may give the class other bases, fields, virtual
/// methods or padding.
bool Heads::hasOtherLayout(const CXXRecordDecl &Class) const {
  auto MayDiffer = [&](const Decl *Member) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Member))
      return Method->isVirtual() ? Choices.isOptional(Class, *Method) ||
                                       Choices.isCut({Method->getBeginLoc(),
                                                      Method->getLocation()}) ||
                                       PP.isConfigured(Method->getBeginLoc())
                                 : mayBeVirtual(*Method);
    const auto *Field = dyn_cast<FieldDecl>(Member);
    return Field &&
           (Choices.isOptional(Class, *Member) ||
            (Field->isBitField() && Choices.varies(*Field->getBitWidth())) ||
            Choices.isCut(Member->getSourceRange()) ||
            hasOtherAlignment(*Member, {}));
  };
  auto Defines = [](ArrayRef<StringRef> Before, ArrayRef<StringRef> After) {
    // In a typedef, the name may follow the body.
    return (Before.empty() && upTo(After, ";").empty()) ||
           any_of(Before, [](StringRef Word) {
             return is_contained(
                 {"struct", "class", "union", "typedef", "using"}, Word);
           });
  };
  const SourceRange Head(Class.getBeginLoc(), Class.getBraceRange().getBegin());
  return Choices.isCut(Head) || hasOtherAlignment(Class, Head) ||
         spellsAlignment(
             otherWords(withNextToken(PP, Class.getBraceRange().getEnd()))) ||
         (dependsOnPacking(Class) &&
          PP.followsOptionalPacking(Class.getLocation())) ||
         anyUse(rivalWords(Class), nameOf(Class), {";", "{", "}"}, Defines) ||
         any_of(Class.decls(), MayDiffer) ||
         any_of(Choices.textBetweenMembers(Class),
                [&](const InactiveText *Inactive) {
                  return mayAddToLayout(Class, *Inactive);
                });
}

bool Heads::hasOtherSize(QualType T) const {
  if (Choices.varies(T))
    return true;
  for (const auto *Alias = T->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (const TypedefNameDecl &Named = *Alias->getDecl();
        !PP.isLibrary(Named.getLocation()) &&
        hasOtherAlignment(Named, Named.getSourceRange()))
      return true;
  const clang::Type *Element =
      T.getNonReferenceType()->getBaseElementTypeUnsafe();
  if (const auto *Enum = dyn_cast_if_present<EnumDecl>(Element->getAsTagDecl()))
    return Enum->getIntegerTypeSourceInfo() &&
           (isChosen(Enum->getIntegerTypeSourceInfo()) ||
            Choices.varies(Enum->getIntegerTypeSourceInfo()->getType()));
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class)
    return false;
  return hasOtherLayout(*Class) ||
         any_of(Class->bases(),
                [&](const CXXBaseSpecifier &Base) {
                  return hasOtherSize(Base.getType());
                }) ||
         any_of(Class->fields(), [&](const FieldDecl *Field) {
           return !Field->getType()->isReferenceType() && hasOtherSize(*Field);
         });
}

bool Heads::hasOtherStride(const Expr &E) const {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
      Call && Call->getOperator() == OO_Subscript)
    return hasOtherSize(Call->getArg(0)->IgnoreImplicit()->getType());
  const auto *Declared =
      dyn_cast_if_present<DeclaratorDecl>(E.getReferencedDeclOfCallee());
  const clang::ArrayType *Array =
      E.IgnoreImpCasts()->getType()->getAsArrayTypeUnsafe();
  if (Array && Array->getElementType()->isArrayType())
    return Declared && hasOtherSize(*Declared);
  if (!Array &&
      (!E.getType()->isPointerType() || E.getType()->isFunctionPointerType()))
    return false;
  const QualType Element =
      Array ? Array->getElementType() : E.getType()->getPointeeType();
  if (hasOtherSize(Element))
    return true;
  // Such as a stream, which is not stepped.
  if (Element->isIncompleteType())
    return false;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E.IgnoreParens());
      Cast && isChosen(Cast->getTypeInfoAsWritten()))
    return true;
  return Declared && hasOtherType(*Declared);
}

bool Heads::mayCompareOtherwise(const BinaryOperator &Test) const {
  return PP.isConfigured(Test.getOperatorLoc()) ||
         contains<Expr>(&Test, [&](const Expr &E) {
           const auto *Declared = dyn_cast_if_present<DeclaratorDecl>(
               E.getReferencedDeclOfCallee());
           return E.getType()->isArithmeticType() &&
                  (Choices.varies(E.getType()) ||
                   (Declared && hasOtherType(*Declared)));
         });
}

} // namespace gsohc
