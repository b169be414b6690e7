//===- DeviceText.cpp - Device code that the AST lacks --------------------===//

#include "analysis/lower/DeviceText.h"
#include "analysis/lower/Toolkit.h"
#include "analysis/lower/Types.h"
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

const DeviceText::Header &DeviceText::header(const UnitLowering &Owner,
                                             FileID File) {
  const auto [It, IsNew] = Headers.try_emplace(File);
  Header &Read = It->second;
  // In other headers, both sides see the same definitions.
  if (!IsNew || !Owner.SM.getBufferData(File).contains("__CUDA_ARCH__"))
    return Read;
  for (const RawToken &T : Owner.PP.lex(File, 0, NoId))
    if (T.Directive.empty())
      Read.Text.push_back(T.Word);
    else if (T.Directive.size() > 2 && T.Directive[0] == "define")
      append_range(Read.Macros[T.Directive[1]], drop_begin(T.Directive, 2));
  return Read;
}

std::vector<Words> DeviceText::within(const UnitLowering &Owner,
                                      const FunctionDecl &Defined) {
  std::vector<Words> Found;
  const SourceRange Range = Defined.getBody()->getSourceRange();
  const CharSourceRange Body = Owner.SM.getExpansionRange(Range);
  const auto [File, Begin] = Owner.SM.getDecomposedLoc(Body.getBegin());
  if (File.isInvalid())
    return Found;
  if (!Owner.isLibrary(Defined)) {
    for (const HiddenText &Hidden : Owner.PP.hiddenText(
             File, Begin, Owner.SM.getFileOffset(Body.getEnd())))
      Found.push_back(Owner.PP.expand(Hidden.Text));
    return Found;
  }

  const Header &Around = header(Owner, File);
  Words Text = wordsIn(Owner, Range);
  if (Defined.getIdentifier())
    addDefinitions(Text, Around.Text, Defined.getName());
  StringSet<> Expanded;
  // The list grows on the way.
  for (size_t Done = 0; Done < Text.size(); ++Done)
    if (const auto Macro = Around.Macros.find(Text[Done]);
        Macro != Around.Macros.end() && Expanded.insert(Text[Done]).second)
      append_range(Text, Macro->second);
  Found.push_back(Owner.PP.expand(Text));
  return Found;
}

Words DeviceText::definitionsOf(const UnitLowering &Owner, StringRef Name) {
  if (!FilesWithHiddenText) {
    FilesWithHiddenText.emplace();
    for (const unsigned Index : seq(1U, Owner.SM.local_sloc_entry_size())) {
      const SrcMgr::SLocEntry &Entry = Owner.SM.getLocalSLocEntry(Index);
      if (!Entry.isFile())
        continue;
      const FileID File = Owner.SM.getFileID(
          SourceLocation::getFromRawEncoding(Entry.getOffset()));
      if (!Owner.PP.hiddenText(File).empty())
        FilesWithHiddenText->push_back(File);
    }
  }
  Words Found;
  for (const FileID File : *FilesWithHiddenText)
    for (const HiddenText &Hidden : Owner.PP.hiddenText(File))
      addDefinitions(Found, Hidden.Text, Name);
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
