//===- Declarations.cpp - Conditional text outside of bodies --------------===//
///
/// \file
/// A declaration differs between builds if an `#if` cuts it, or if it lies in a
/// group and text outside that group declares its name too.
///
//===----------------------------------------------------------------------===//

#include "analysis/ast/Types.h"
#include "analysis/ast/Walk.h"
#include "analysis/lower/builds/Heads.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// The offsets of the first and the last of some tokens.
struct Span {
  FileID File;
  uint32_t First = 0, Last = 0;
};

} // namespace

/// Fails unless the tokens are in one of the user's files.
static std::optional<Span> spanOf(const Preprocessing &PP, SourceRange Tokens) {
  if (Tokens.isInvalid() || PP.isLibrary(Tokens.getBegin()))
    return std::nullopt;
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  const CharSourceRange Expanded = SM.getExpansionRange(Tokens);
  const auto [File, First] = SM.getDecomposedLoc(Expanded.getBegin());
  const auto [EndFile, Last] = SM.getDecomposedLoc(Expanded.getEnd());
  if (File != EndFile || Last < First)
    return std::nullopt;
  return Span{File, First, Last};
}

SourceRange withNextToken(const Preprocessing &PP, SourceRange Tokens) {
  if (!spanOf(PP, Tokens))
    return Tokens;
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  if (const std::optional<Token> Next =
          Lexer::findNextToken(SM.getExpansionRange(Tokens).getEnd(), SM,
                               PP.preprocessor().getLangOpts()))
    Tokens.setEnd(Next->getLocation());
  return Tokens;
}

static bool isChosen(const Group &G) {
  return G.Present == Presence::Sometimes && !G.IsMirrored;
}

bool Configuration::isCut(SourceRange Tokens) const {
  const std::optional<Span> Where = spanOf(PP, Tokens);
  auto IsInside = [&](uint32_t Offset) {
    return Offset > Where->First && Offset <= Where->Last;
  };
  return Where && any_of(PP.groups(Where->File), [&](const Group &G) {
           return isChosen(G) && (IsInside(G.Begin) || IsInside(G.End));
         });
}

bool Configuration::hasConditional(SourceRange Tokens) const {
  return isCut(withNextToken(PP, Tokens));
}

ArrayRef<InactiveText> Configuration::inactiveText(SourceRange Tokens) const {
  const std::optional<Span> Where = spanOf(PP, Tokens);
  return Where ? PP.inactiveText(Where->File, Where->First, Where->Last + 1)
               : ArrayRef<InactiveText>();
}

/// None if the tokens are the same in all builds, but for macros that stand for
/// a value. Those are judged one by one.
std::optional<Words> Configuration::otherText(SourceRange Tokens) const {
  Tokens = withNextToken(PP, Tokens);
  bool Differs = isCut(Tokens);
  Words All;
  for (const InactiveText &Inactive : inactiveText(Tokens)) {
    Differs |= !Inactive.Macro.empty() && !Inactive.IsOperand;
    append_range(All, Inactive.Text);
    All.push_back(";");
  }
  return Differs ? std::optional(std::move(All)) : std::nullopt;
}

SmallVector<Configuration::Redeclaration, 0>
Configuration::redeclarations(const NamedDecl &Declared) const {
  const auto *Callee = dyn_cast<FunctionDecl>(&Declared);
  const StringRef Name = Callee                     ? plainName(*Callee)
                         : Declared.getIdentifier() ? Declared.getName()
                                                    : "";
  if (Name.empty() || PP.isLibrary(Declared.getLocation()))
    return {};
  const auto [It, IsNew] = Redeclarations.try_emplace(&Declared);
  if (!IsNew)
    return It->second;

  auto AddFrom = [&Found = It->second, Name](ArrayRef<StringRef> Text) {
    for (size_t Index = 0, Start = 0; Index < Text.size(); ++Index)
      if (Text[Index] == "{" && Index > 0 && Text[Index - 1] == ")")
        Start = (Index = findCloser(Text, Index)) + 1; // A function's body.
      else if (is_contained({";", "{", "}"}, Text[Index]))
        Start = Index + 1;
      else if (Text[Index] == Name)
        Found.push_back({Words(Text.slice(Start, Index - Start)),
                         Words(Text.drop_front(Index + 1).take_until(
                             [](StringRef Word) { return Word == ";"; }))});
  };
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  // The group may be around an `#include`.
  for (SourceLocation Where = SM.getExpansionLoc(Declared.getLocation());
       !PP.isLibrary(Where); Where = SM.getIncludeLoc(SM.getFileID(Where))) {
    const auto [File, Offset] = SM.getDecomposedLoc(Where);
    const Group *Innermost = nullptr;
    for (const Group &G : PP.groups(File))
      if (isChosen(G) && G.contains(Offset))
        Innermost = &G;
    if (!Innermost)
      continue;
    for (const InactiveText &Inactive : PP.inactiveText(File))
      if (Inactive.Setting != 0 && !Innermost->contains(Inactive.Offset)) {
        AddFrom(Inactive.Text);
        if (is_contained(Inactive.Text, "#"))
          AddFrom(PP.inactiveFilesWith(Name));
      }
  }
  return It->second;
}

std::optional<Words> Configuration::otherInitializer(const Expr &Init) const {
  if (!spanOf(PP, Init.getSourceRange()))
    return std::nullopt;
  std::optional<Words> Found = otherText(Init.getSourceRange());
  // A number that a macro chooses is known as such; an address is not.
  if (!Found && contains<Expr>(&Init, [&](const Expr &E) {
        return !E.getType().isNull() && E.getType()->isPointerType() &&
               !isa<clang::StringLiteral>(E.IgnoreParenImpCasts()) &&
               PP.isConfigured(E.getExprLoc());
      })) {
    Found.emplace();
    for (const InactiveText &Inactive : inactiveText(Init.getSourceRange()))
      append_range(*Found, Inactive.Text);
  }
  return Found;
}

std::optional<Words>
Configuration::otherInitializer(const ValueDecl &Declared) const {
  if (PP.isLibrary(Declared.getLocation()))
    return std::nullopt;
  const Expr *Init = nullptr;
  const NamedDecl *Named = &Declared;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Declared)) {
    if (const auto *Callee =
            dyn_cast<FunctionDecl>(Declared.getDeclContext())) {
      if (Parameter->hasInheritedDefaultArg() && Callee->getPreviousDecl())
        return otherInitializer(*Callee->getPreviousDecl()->getParamDecl(
            Parameter->getFunctionScopeIndex()));
      Named = Callee;
    }
    Init = Parameter->getInit();
  } else if (const auto *Variable = dyn_cast<VarDecl>(&Declared)) {
    Init = Variable->getInit();
  } else if (const auto *Field = dyn_cast<FieldDecl>(&Declared)) {
    Init = Field->getInClassInitializer();
  }

  std::optional<Words> Found =
      otherText({Declared.getLocation(), Declared.getEndLoc()});
  if (!Found && Init)
    Found = otherInitializer(*Init);
  // A local variable's name says nothing about text outside its function.
  if (Named->getParentFunctionOrMethod())
    return Found;
  for (const Redeclaration &Other : redeclarations(*Named)) {
    if (!Found)
      Found.emplace();
    append_range(*Found, Other.After);
    Found->push_back(";");
  }
  return Found;
}

bool Configuration::isRetyped(const Decl *Declared) const {
  const auto *Variable = dyn_cast_if_present<VarDecl>(Declared);
  if (!isa_and_present<FieldDecl>(Declared) &&
      !(Variable && Variable->isFileVarDecl()))
    return false;
  const SourceRange Head(Declared->getBeginLoc(), Declared->getLocation());
  const std::optional<Span> Where = spanOf(PP, Head);
  if (!Where)
    return false;
  return isCut(Head) ||
         any_of(redeclarations(*cast<NamedDecl>(Declared)),
                [&](const Redeclaration &Other) {
                  Words Own;
                  for (const RawToken &T :
                       PP.lex(Where->File, Where->First, Where->Last))
                    Own.push_back(T.Word);
                  return !isSameText(Own, Other.Before);
                });
}

bool Configuration::isManagedElsewhere(const VarDecl &Global) const {
  auto SaysManaged = [&](ArrayRef<StringRef> Text) {
    return is_contained(PP.expand(Text), "__managed__");
  };
  if (any_of(redeclarations(Global), [&](const Redeclaration &Other) {
        return SaysManaged(Other.Before);
      }))
    return true;
  // The attribute may stand ahead of all that this build sees of it.
  const std::optional<Span> Name = spanOf(PP, Global.getLocation());
  return Name && PP.isNamedInInactiveText("__managed__") &&
         any_of(PP.inactiveText(Name->File, 0, Name->First),
                [&](const InactiveText &Inactive) {
                  if (!SaysManaged(Inactive.Text))
                    return false;
                  return none_of(
                      PP.lex(Name->File, Inactive.Offset, Name->First),
                      [](const RawToken &T) { return T.Word == ";"; });
                });
}

void Configuration::addGlobal(const VarDecl &Global) {
  // An array or a container may give way to a pointer to any memory.
  if (isManagedElsewhere(Global) || Heads(PP, *this).mayBeReference(Global) ||
      (isAggregate(Global.getType()) && !Global.getType().isConstQualified() &&
       isRetyped(&Global)))
    Relocated.insert(Global.getCanonicalDecl());
}

SmallVector<const InactiveText *>
Configuration::textBetweenMembers(const CXXRecordDecl &Class) const {
  SmallVector<const InactiveText *> All;
  for (const InactiveText &Inactive : inactiveText(Class.getBraceRange())) {
    const bool IsNested = any_of(Class.decls(), [&](const Decl *Member) {
      if (Member->isImplicit() ||
          !(Member->getAsFunction() || isa<TagDecl>(Member)))
        return false;
      const ArrayRef<InactiveText> Own = inactiveText(Member->getSourceRange());
      return !Own.empty() && &Inactive >= Own.begin() && &Inactive < Own.end();
    });
    if (!IsNested)
      All.push_back(&Inactive);
  }
  return All;
}

Words Configuration::otherMembers(const CXXRecordDecl &Class) const {
  Words All;
  for (const InactiveText *Inactive : textBetweenMembers(Class))
    if (!Inactive->IsForDevice) {
      append_range(All, Inactive->Text);
      All.push_back(";");
    }
  return All;
}

bool Configuration::isOptional(const CXXRecordDecl &Class,
                               const Decl &Member) const {
  const std::optional<Span> Whole = spanOf(PP, Class.getBraceRange()),
                            Own = spanOf(PP, Member.getLocation());
  if (!Whole || !Own)
    return false;
  if (Whole->File != Own->File)
    return isCut(Class.getBraceRange());
  return any_of(PP.groups(Own->File), [&](const Group &G) {
    return isChosen(G) && G.Begin > Whole->First && G.contains(Own->First);
  });
}

bool Configuration::hasOtherBases(const CXXRecordDecl &Class) const {
  return isCut({Class.getLocation(), Class.getBraceRange().getBegin()}) ||
         any_of(redeclarations(Class),
                [](const Redeclaration &Other) {
                  return !Other.After.empty() && Other.After.front() == ":";
                }) ||
         (Class.getNumBases() != 0 &&
          any_of(redeclarations(Class), [](const Redeclaration &Other) {
            return !Other.After.empty() && Other.After.front() == "{";
          }));
}

static void forEachBase(const CXXRecordDecl &Class,
                        function_ref<void(const CXXRecordDecl &)> Visit) {
  for (const CXXBaseSpecifier &Written : Class.bases())
    if (const CXXRecordDecl *Base = Written.getType()->getAsCXXRecordDecl();
        Base && Base->hasDefinition() && !Base->isDependentContext()) {
      Visit(*Base->getDefinition());
      forEachBase(*Base, Visit);
    }
}

/// A member that only some builds have hides or overrides those of the bases.
void Configuration::addClass(const CXXRecordDecl &Named) {
  const CXXRecordDecl *Class = Named.getDefinition();
  if (!Class || PP.isLibrary(Class->getLocation()) ||
      !Classes.insert(Class).second)
    return;
  for (const FieldDecl *Field : Class->fields())
    if (Field->getIdentifier() && PP.isNamedInInactiveText(Field->getName()))
      Fields[Field->getName()].push_back(Field);
  if (Class->getNumBases() == 0)
    return;

  const Words Members = PP.expand(otherMembers(*Class));
  const bool HasOtherBases = hasOtherBases(*Class);
  auto Swap = [&](const Decl *Member) {
    Swapped.insert(Member->getCanonicalDecl());
  };
  forEachBase(*Class, [&](const CXXRecordDecl &Base) {
    if (PP.isLibrary(Base.getLocation()))
      return;
    if (HasOtherBases)
      Swap(&Base);
    for (const Decl *Member : Base.decls()) {
      const FunctionDecl *Method = Member->getAsFunction();
      if (!Method || Member->isImplicit() ||
          isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
        continue;
      if (is_contained(Members, Method->getIdentifier() ? Method->getName()
                                                        : "operator"))
        Swap(Member);
      for (const NamedDecl *Hiding : Class->lookup(Method->getDeclName()))
        if (isOptional(*Class, *Hiding))
          Swap(Hiding->getUnderlyingDecl());
    }
  });
}

} // namespace gsohc
