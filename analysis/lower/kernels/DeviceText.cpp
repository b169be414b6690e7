//===- DeviceText.cpp - Device code that the AST lacks --------------------===//

#include "analysis/lower/kernels/DeviceText.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/kernels/Toolkit.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

Words wordsIn(const UnitLowering &Owner, SourceRange Range) {
  const CharSourceRange Written = Owner.SM.getExpansionRange(Range);
  Words Text;
  if (Written.isInvalid())
    return Text;
  const auto [File, Begin] = Owner.SM.getDecomposedLoc(Written.getBegin());
  for (const RawToken &T :
       Owner.PP.lex(File, Begin, Owner.SM.getFileOffset(Written.getEnd()) + 1))
    Text.push_back(T.Word);
  return Text;
}

/// The definition of a function or a class whose name \p Text starts with;
/// empty if the name is only used there.
static ArrayRef<StringRef> leadingDefinition(ArrayRef<StringRef> Text) {
  int Parentheses = 0, Braces = 0;
  for (const auto [Index, Word] : enumerate(Text)) {
    Parentheses += (Word == "(") - (Word == ")");
    Braces += (Word == "{") - (Word == "}");
    if (Parentheses < 0 || Braces < 0 || (Braces == 0 && Word == ";"))
      return {};
    // Braces may also initialize a member, ahead of a constructor's body.
    if (Word == "}" && Braces == 0 && Parentheses == 0 &&
        (Index + 1 == Text.size() ||
         !is_contained({",", "{"}, Text[Index + 1])))
      return Text.take_front(Index + 1);
  }
  return Braces > 0 ? Text : ArrayRef<StringRef>();
}

static void addDefinitions(Words &Found, ArrayRef<StringRef> Text,
                           StringRef Name) {
  for (const auto [Index, Word] : enumerate(Text))
    if (Word == Name)
      append_range(Found, leadingDefinition(Text.drop_front(Index)));
}

void DeviceText::readHeader(const UnitLowering &Owner, FileID File) {
  Words &Text = Headers[File];
  int Depth = 0;
  for (const RawToken &T : Owner.PP.lex(File, 0, NoId)) {
    const ArrayRef<StringRef> Directive = T.Directive;
    if (Directive.empty()) {
      if (T.Word == "(" && !Text.empty())
        Called.insert(Text.back());
      Text.push_back(T.Word);
      continue;
    }
    Depth += Directive[0].starts_with("if") - (Directive[0] == "endif");
    if (Depth > 0 && Directive.size() > 2 && Directive[0] == "define")
      append_range(Macros[Directive[1]], Directive.drop_front(2));
  }
}

void DeviceText::read(const UnitLowering &Owner) {
  if (std::exchange(IsRead, true))
    return;
  const SourceManager &SM = Owner.SM;
  for (const FileID File : Owner.PP.enteredFiles()) {
    const SourceLocation Start = SM.getLocForStartOfFile(File);
    if (!Owner.PP.inactiveText(File).empty())
      UserFiles.push_back(File);
    // In other headers, both sides see the same definitions.
    else if (Owner.PP.isLibrary(Start) && !isToolkitHeader(Owner, Start) &&
             SM.getBufferData(File).contains("__CUDA_ARCH__"))
      readHeader(Owner, File);
  }
}

Words DeviceText::otherExpansions(const UnitLowering &Owner,
                                  ArrayRef<StringRef> Written) {
  Words Text = Owner.PP.expand(Written);
  const size_t Compiled = Text.size();
  StringSet<> Expanded;
  // The list grows on the way.
  for (size_t Done = 0; Done < Text.size(); ++Done)
    if (const auto Macro = Macros.find(Text[Done]);
        Macro != Macros.end() && Expanded.insert(Text[Done]).second)
      append_range(Text, Macro->second);
  return Words(ArrayRef(Text).drop_front(Compiled));
}

std::vector<Words> DeviceText::within(const UnitLowering &Owner,
                                      const FunctionDecl &Defined) {
  read(Owner);
  std::vector<Words> Found;
  const SourceRange Range = Defined.getBody()->getSourceRange();
  const CharSourceRange Body = Owner.SM.getExpansionRange(Range);
  const auto [File, Begin] = Owner.SM.getDecomposedLoc(Body.getBegin());
  if (File.isInvalid())
    return Found;

  Words Text = wordsIn(Owner, Range);
  if (!Owner.isLibrary(Defined)) {
    for (const InactiveText &Inactive : Owner.PP.inactiveText(
             File, Begin, Owner.SM.getFileOffset(Body.getEnd())))
      Found.push_back(Owner.PP.expand(Inactive.Text));
  } else {
    Words Definitions;
    if (const auto It = Headers.find(File);
        It != Headers.end() && Defined.getIdentifier())
      addDefinitions(Definitions, It->second, Defined.getName());
    // This very body is among them.
    const bool HasOthers = count(Definitions, "{") > count(Text, "{");
    if (HasOthers)
      append_range(Text, Definitions);
    if (Words All = Owner.PP.expand(Text);
        HasOthers || is_contained(Text, "#") ||
        any_of(All, [](StringRef Word) { return Word.starts_with("NV_"); }))
      Found.push_back(std::move(All));
  }
  if (const Words Others = otherExpansions(Owner, Text); !Others.empty())
    Found.push_back(Owner.PP.expand(Others));
  return Found;
}

Words DeviceText::definitionsOf(const UnitLowering &Owner, StringRef Name) {
  read(Owner);
  Words Found;
  if (Owner.PP.isDefinedInInactiveText(Name))
    for (const FileID File : UserFiles)
      for (const InactiveText &Inactive : Owner.PP.inactiveText(File))
        addDefinitions(Found, Inactive.Text, Name);
  if (Called.contains(Name) && inLibraries(Owner, Name).empty())
    for (const Words &Text : make_second_range(Headers))
      addDefinitions(Found, Text, Name);
  append_range(Found, otherExpansions(Owner, Found));
  return Owner.PP.expand(Found);
}

void DeviceText::index(const UnitLowering &Owner, const DeclContext &Scope) {
  for (const Decl *Member : Scope.decls()) {
    if (const auto *Template = dyn_cast<TemplateDecl>(Member))
      Member = Template->getTemplatedDecl();
    if (const auto *Variable = dyn_cast_if_present<VarDecl>(Member)) {
      if (Variable->getIdentifier() && Owner.isLibrary(*Variable) &&
          !isToolkit(Owner, *Variable))
        Declarations[Variable->getName()].push_back(Variable);
    } else if (const auto *Callee = dyn_cast_if_present<FunctionDecl>(Member)) {
      if (runsOnDevice(*Callee) && Owner.isLibrary(*Callee) &&
          !hasContract(Owner, *Callee))
        Declarations[plainName(*Callee)].push_back(Callee);
    } else if (isa_and_present<NamespaceDecl, LinkageSpecDecl, RecordDecl>(
                   Member) &&
               (isa<LinkageSpecDecl>(Member) || !isToolkit(Owner, *Member))) {
      index(Owner, *cast<DeclContext>(Member));
    }
  }
}

ArrayRef<const NamedDecl *> DeviceText::inLibraries(const UnitLowering &Owner,
                                                    StringRef Name) {
  if (!std::exchange(IsIndexed, true))
    index(Owner, *Owner.AST.getTranslationUnitDecl());
  const auto It = Declarations.find(Name);
  return It == Declarations.end() ? ArrayRef<const NamedDecl *>() : It->second;
}

} // namespace gsohc
