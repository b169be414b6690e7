//===- Preprocessing.cpp - What the preprocessor hides --------------------===//

#include "analysis/preprocessor/Preprocessing.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroArgs.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

class Preprocessing::Recorder : public PPCallbacks {
public:
  explicit Recorder(Preprocessing &Record) : Record(Record) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Record.addSkipped(Range);
  }
  void PragmaDirective(SourceLocation Where,
                       PragmaIntroducerKind Kind) override {
    if (Kind != PIK_HashPragma)
      Record.addPragmaOperator(Where);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *Arguments) override {
    if (!Record.PP.isParsingIfOrElifDirective())
      Record.addExpansion(Name, *Definition.getMacroInfo(), Arguments);
  }

private:
  Preprocessing &Record;
};

Preprocessing::Preprocessing(Preprocessor &PP)
    : PP(PP), SM(PP.getSourceManager()) {
  PP.addPPCallbacks(std::make_unique<Recorder>(*this));
}

bool Preprocessing::isLibrary(SourceLocation Where) const {
  if (Where.isInvalid())
    return true;
  Where = SM.getExpansionLoc(Where);
  const FileID File = SM.getFileID(Where);
  const auto [It, IsNew] = LibraryFiles.try_emplace(File, true);
  const OptionalFileEntryRef Entry =
      IsNew ? SM.getFileEntryRefForID(File) : std::nullopt;
  if (!Entry || SM.isInSystemHeader(Where))
    return It->second;

  // Builds often name the toolkit's headers with a plain -I.
  FileManager &Files = SM.getFileManager();
  const StringRef Main =
      Files.getCanonicalName(*SM.getFileEntryRefForID(SM.getMainFileID()));
  for (StringRef Directory =
           sys::path::parent_path(Files.getCanonicalName(*Entry));
       !Main.starts_with(Directory);
       Directory = sys::path::parent_path(Directory))
    if (Files.getOptionalFileRef((Directory + "/cuda_runtime_api.h").str()))
      return true;
  return It->second = false;
}

std::vector<RawToken> Preprocessing::lex(FileID File, uint32_t Begin,
                                         uint32_t End) const {
  return gsohc::lex(SM.getBufferData(File), Begin, End, PP.getLangOpts());
}

void Preprocessing::addInactiveText(FileID File, InactiveText Added,
                                    const InactiveNames &Defined) {
  // To define a function is not to call it.
  const Words Used = expand(Added.Text);
  for (const StringRef Word : Used)
    if (!Defined.Functions.contains(Word) ||
        size_t(count(Used, Word)) > Defined.Functions.at(Word).size())
      Named.insert(Word);
  // Any word may be the argument that a macro pastes to a part of a name.
  for (size_t Index = 1; Index + 1 < Used.size(); ++Index)
    if (Used[Index] == "##")
      for (const StringRef Argument : Added.Text) {
        Named.insert((Used[Index - 1] + Argument).str());
        Named.insert((Argument + Used[Index + 1]).str());
      }
  std::vector<InactiveText> &All = Texts[File];
  All.insert(
      partition_point(
          All, [&](const InactiveText &T) { return T.Offset <= Added.Offset; }),
      std::move(Added));
}

ArrayRef<Group> Preprocessing::groups(FileID File) const {
  const auto [It, IsNew] = Groups.try_emplace(File);
  if (IsNew)
    It->second = findGroups(SM.getBufferName(SM.getLocForStartOfFile(File)),
                            lex(File, 0, NoId));
  return It->second;
}

bool Preprocessing::isActive(FileID File, const Group &G) const {
  return !InactiveGroups.contains({File, G.Begin});
}

SmallVector<const Group *, 2>
Preprocessing::groupsAround(SourceLocation Where) const {
  SmallVector<const Group *, 2> Around;
  if (isLibrary(Where))
    return Around;
  const auto [File, Offset] = SM.getDecomposedExpansionLoc(Where);
  for (const Group &G : groups(File))
    if (G.contains(Offset))
      Around.push_back(&G);
  return Around;
}

bool Preprocessing::isOptional(SourceLocation Where) const {
  for (; !isLibrary(Where);
       Where = SM.getIncludeLoc(SM.getFileID(SM.getExpansionLoc(Where))))
    if (any_of(groupsAround(Where), [](const Group *G) {
          return G->Present == Presence::Sometimes && !G->IsMirrored;
        }))
      return true;
  return false;
}

SmallVector<FileID> Preprocessing::enteredFiles() const {
  SmallVector<FileID> Files;
  for (const unsigned Index : seq(1U, SM.local_sloc_entry_size()))
    if (const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(Index);
        Entry.isFile())
      Files.push_back(
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset())));
  return Files;
}

SmallVector<SourceLocation, 0> Preprocessing::findOptionalPackings() const {
  const Regex Pragma("pragma[ \t(\"]*pack", Regex::IgnoreCase);
  auto Packs = [&](StringRef Text) {
    return Text.contains("pack") && Pragma.match(Text);
  };
  const bool IsInUnreadFile = any_of(InactiveFiles, [&](const auto &Unread) {
    return Unread.second && Packs(Unread.second->getBuffer());
  });
  SmallVector<SourceLocation, 0> Found;
  for (const FileID File : enteredFiles()) {
    const SourceLocation Start = SM.getLocForStartOfFile(File);
    if (isLibrary(Start))
      continue;
    const StringRef Text = SM.getBufferData(File);
    if (Packs(Text) && isOptional(Start))
      Found.push_back(Start);
    for (const Group &G : groups(File))
      if (const StringRef Own = Text.slice(G.Begin, G.End);
          G.Present == Presence::Sometimes &&
          (Packs(Own) || (IsInUnreadFile && Own.contains("include"))))
        Found.push_back(Start.getLocWithOffset(static_cast<int>(G.Begin)));
  }
  return Found;
}

bool Preprocessing::followsOptionalPacking(SourceLocation Where) const {
  if (isLibrary(Where))
    return false;
  if (!Packings)
    Packings = findOptionalPackings();
  return any_of(*Packings, [&](SourceLocation Pragma) {
    return SM.isBeforeInTranslationUnit(Pragma, Where);
  });
}

bool Preprocessing::isChosenForClang(SourceLocation Where) const {
  return any_of(groupsAround(Where), [&](const Group *Around) {
    return any_of(groups(SM.getFileID(SM.getExpansionLoc(Where))),
                  [&](const Group &G) {
                    return G.Chain == Around->Chain &&
                           is_contained(G.Condition, "__clang__");
                  });
  });
}

bool Preprocessing::mayBeStubFor(StringRef Name, SourceLocation Where) const {
  return (Others.HasUnreadInclude || Others.HasUsingDirective ||
          Others.Aliases.contains(Name) || Others.Declared.contains(Name)) &&
         isOptional(Where);
}

/// Drops the tokens that no build compiles for the host.
static void dropDeadText(std::vector<RawToken> &Tokens,
                         ArrayRef<Group> Groups) {
  for (const Group &G : Groups)
    if (G.Present == Presence::Never && !Tokens.empty() &&
        G.Begin >= Tokens.front().Offset && G.Begin < Tokens.back().Offset)
      erase_if(Tokens, [&](const RawToken &T) { return G.contains(T.Offset); });
}

bool Preprocessing::addInclude(StringRef Directive, FileEntryRef Includer) {
  const StringRef Operand =
      Directive.drop_until([](char C) { return C == '"' || C == '<'; });
  if (Operand.empty())
    return false;
  const StringRef Name = Operand.drop_front().take_until(
      [](char C) { return C == '"' || C == '>'; });
  ConstSearchDirIterator Directory = nullptr;
  const OptionalFileEntryRef File = PP.getHeaderSearchInfo().LookupFile(
      Name, SourceLocation(), /*isAngled=*/Operand[0] == '<', nullptr,
      &Directory, {{Includer, Includer.getDir()}}, nullptr, nullptr, nullptr,
      nullptr, nullptr, nullptr, /*SkipCache=*/true);
  if (!File || (Directory && Directory->isSystemHeaderDirectory()))
    return false;
  const auto [It, IsNew] = InactiveFiles.try_emplace(
      SM.getFileManager().getCanonicalName(*File).str());
  if (!IsNew)
    return It->second != nullptr;
  if (auto Buffer = SM.getFileManager().getBufferForFile(*File))
    It->second = std::move(*Buffer);
  if (!It->second)
    return false;
  const StringRef Text = It->second->getBuffer();
  std::vector<RawToken> Tokens = gsohc::lex(Text, 0, NoId, PP.getLangOpts());
  dropDeadText(Tokens, findGroups(Name, Tokens));
  return addNames(Text, Tokens, *File, {.Path = It->first});
}

ArrayRef<StringRef> Preprocessing::inactiveFilesWith(StringRef Name) const {
  const auto [It, IsNew] = FilesByName.try_emplace(Name);
  if (IsNew)
    for (const auto &[Path, Contents] : InactiveFiles)
      if (Contents && Contents->getBuffer().contains(Name))
        for (const RawToken &T :
             gsohc::lex(Contents->getBuffer(), 0, NoId, PP.getLangOpts()))
          if (T.Directive.empty())
            It->second.push_back(T.Word);
  return It->second;
}

bool Preprocessing::addNames(StringRef Text, ArrayRef<RawToken> Tokens,
                             FileEntryRef File,
                             const InactiveFunction &Origin) {
  InactiveNames Own;
  Own.add(Tokens, Origin);
  Others.add(Tokens, Origin);
  for (const auto &Overloads : Own.Functions)
    for (const InactiveFunction &Defined : Overloads.second) {
      const Words Used = expand(Defined.Body);
      set_union(UsedByFunctions, Used);
      set_union(Named, Used);
    }
  bool IsComplete = true;
  for (const RawToken &T : Tokens)
    if (T.directiveName() == "include")
      IsComplete &= addInclude(Text.slice(T.Offset, T.End), File);
  Others.HasUnreadInclude |= !IsComplete;
  return IsComplete;
}

void Preprocessing::addUnparsed(SourceRange Function, bool MayRun) {
  const CharSourceRange Written = SM.getExpansionRange(Function);
  const auto [File, Begin] = SM.getDecomposedLoc(Written.getBegin());
  const auto [EndFile, End] = SM.getDecomposedLoc(Written.getEnd());
  Words Text;
  for (const RawToken &T : lex(File, Begin, EndFile == File ? End + 1 : NoId))
    Text.push_back(T.Word);
  const Words Used = expand(Text);
  Others.addCalls(Used);
  set_union(UsedByFunctions, Used);
  set_union(Named, Used);
  if (MayRun && !isLibrary(Function.getBegin()) &&
      any_of(Used, [](StringRef Word) {
        return Word == "<<<" || Word.starts_with("cuda");
      }))
    Unparsed.insert(Written.getBegin());
}

void Preprocessing::addGroup(FileID File, const Group &Skipped) {
  std::vector<RawToken> Tokens = lex(File, Skipped.Begin, Skipped.End);
  dropDeadText(Tokens, groups(File));
  const InactiveFunction Origin{.Where =
                                    SM.getComposedLoc(File, Skipped.Begin)};
  if (!addNames(SM.getBufferData(File), Tokens, *SM.getFileEntryRefForID(File),
                Origin))
    for (const Group &Sibling : groups(File))
      if (Sibling.Chain == Skipped.Chain && &Sibling != &Skipped) {
        InactiveNames Stubs;
        Stubs.add(lex(File, Sibling.Begin, Sibling.End), Origin);
        Others.addReplaced(Stubs);
      }

  InactiveText Inactive{.Offset = Skipped.Begin,
                        .IsOperand = true,
                        .IsForDevice = Skipped.Present == Presence::OnDevice,
                        .Setting = Skipped.Setting};
  for (const RawToken &T : Tokens)
    if (T.Directive.empty() || T.directiveName() == "include")
      Inactive.Text.push_back(T.Word);
  InactiveNames Defined;
  Defined.add(Tokens, Origin);
  if (!Inactive.Text.empty())
    addInactiveText(File, std::move(Inactive), Defined);
}

void Preprocessing::addSkipped(SourceRange Skipped) {
  if (isLibrary(Skipped.getBegin()))
    return;
  const auto [File, Begin] = SM.getDecomposedLoc(Skipped.getBegin());
  const uint32_t End = SM.getFileOffset(Skipped.getEnd());
  // An include guard hides nothing that was not compiled before.
  const bool IsRepeated =
      SM.translateFile(*SM.getFileEntryRefForID(File)) != File;
  const ArrayRef<Group> All = groups(File);
  const Group *First =
      partition_point(All, [&](const Group &G) { return G.Begin < Begin; });
  for (const Group *G = First; G != All.end() && G->Begin < End; ++G) {
    if (G->End >= End)
      continue;
    InactiveGroups.insert({File, G->Begin});
    if (G->Chain == First->Chain && !IsRepeated && !G->IsMirrored &&
        G->Present != Presence::Never)
      addGroup(File, *G);
  }
}

void Preprocessing::addPragmaOperator(SourceLocation Where) {
  const auto [SpellingFile, Spelled] = SM.getDecomposedSpellingLoc(Where);
  StringRef Operand = SM.getBufferData(SpellingFile)
                          .drop_front(Spelled)
                          .split('(')
                          .second.ltrim();
  // One that a macro puts together may be anything.
  if (isLibrary(Where) ||
      (Operand.consume_front("\"") && !Operand.starts_with("omp") &&
       !Operand.starts_with("acc")))
    return;
  const auto [File, Offset] = SM.getDecomposedExpansionLoc(Where);
  addInactiveText(File, {Offset, {"#"}});
}

static bool evaluates(const MacroInfo &Macro, const IdentifierInfo *Parameter) {
  const ArrayRef<Token> Body = Macro.tokens();
  return any_of(seq(Body.size()), [&](size_t I) {
    return Body[I].getIdentifierInfo() == Parameter &&
           (I == 0 || Body[I - 1].isNot(tok::hash));
  });
}

/// Whether a `-D` gives the macro, or may take the place of its definition.
bool Preprocessing::isDefault(StringRef Name, const MacroInfo &Macro) const {
  const SourceLocation Defined = Macro.getDefinitionLoc();
  if (Defined.isInvalid() || Name.starts_with("__"))
    return false;
  if (SM.isWrittenInCommandLineFile(Defined))
    return true;
  if (isLibrary(Defined))
    return false;
  const auto [File, Offset] = SM.getDecomposedLoc(Defined);
  const ArrayRef<Group> All = groups(File);
  return any_of(All, [&](const Group &Around) {
    return Around.contains(Offset) && any_of(All, [&](const Group &G) {
             return G.Chain == Around.Chain && is_contained(G.Condition, Name);
           });
  });
}

SmallVector<Words, 1>
Preprocessing::otherDefinitions(StringRef Macro,
                                ArrayRef<StringRef> Own) const {
  SmallVector<Words, 1> Found = Others.Macros.lookup(Macro);
  erase_if(Found, [&](const Words &Other) { return isSameText(Own, Other); });
  return Found;
}

static bool isPositiveNumber(ArrayRef<StringRef> Body) {
  while (Body.size() > 2 && Body.front() == "(" && Body.back() == ")")
    Body = Body.drop_front().drop_back();
  return Body.size() == 1 && Body[0][0] >= '1' && Body[0][0] <= '9';
}

static bool doesNothing(ArrayRef<StringRef> Body) {
  return all_of(Body,
                [](StringRef Word) {
                  return is_contained({"do", "while", "void", "0", "$", "(",
                                       ")", "{", "}", ";"},
                                      Word);
                }) &&
         (Body.empty() || is_contained(Body, "void") ||
          is_contained(Body, "{"));
}

/// Whether a function-like macro only passes its arguments on, or gives the one
/// back.
static bool onlyForwards(ArrayRef<StringRef> Body) {
  if (Body.size() > 3 && isAsciiIdentifierStart(Body[0][0]))
    Body = Body.drop_front();
  return is_contained(Body, "$") && all_of(Body, [](StringRef Word) {
           return is_contained({"(", "$", ",", "0", ")"}, Word);
         });
}

bool Preprocessing::hasCalls(ArrayRef<StringRef> Body) const {
  const Words All = expand(Body);
  return any_of(seq<size_t>(1, std::max<size_t>(All.size(), 1)), [&](size_t I) {
    return All[I] == "(" && isIdentifier(All[I - 1]) && !isMacro(All[I - 1]);
  });
}

/// A `-D` may put anything in the place of a default. Where that concerns the
/// runtime, the least that it can do is to evaluate what it wraps.
void Preprocessing::addOverride(StringRef Name, const MacroInfo &Default,
                                const MacroArgs &Arguments) {
  const Words Body = bodyOf(Default);
  if (Others.Macros.contains(Name) || onlyForwards(Body) || !hasCalls(Body))
    return;
  Words Text = expand(Body);
  const bool Wraps = is_contained(Body, "$");
  if (Wraps)
    for (const Token *T = Arguments.getUnexpArgument(0); T->isNot(tok::eof);
         ++T)
      Text.push_back(wordOf(*T));
  if (any_of(Text, [](StringRef Word) { return Word.starts_with("cuda"); }))
    Others.Macros[Name].push_back(Wraps ? Words{"$"} : Words());
}

void Preprocessing::addExpansion(const Token &Name, const MacroInfo &Macro,
                                 const MacroArgs *Arguments) {
  if (isLibrary(Name.getLocation()))
    return;
  const auto [File, Offset] = SM.getDecomposedExpansionLoc(Name.getLocation());
  Uses[File].push_back({Offset, Name.getIdentifierInfo(), &Macro});

  const StringRef Spelling = Name.getIdentifierInfo()->getName();
  const Words Body = bodyOf(Macro);
  const auto [Default, IsNew] = Defaults.try_emplace(&Macro);
  if (IsNew)
    Default->second = isDefault(Spelling, Macro);
  if (Default->second && Arguments)
    addOverride(Spelling, Macro, *Arguments);
  SmallVector<Words, 1> Definitions = otherDefinitions(Spelling, Body);
  const bool IsStatement =
      Macro.isFunctionLike() || !Body.empty() ||
      StringRef(SM.getCharacterData(Name.getEndLoc()), 1) == ";";
  // A default that does nothing is a hook for the build to fill, and a macro
  // may be the stub of another build's function.
  const SourceLocation Defined = Macro.getDefinitionLoc();
  const bool IsHook = IsStatement && doesNothing(Body) &&
                      (Default->second || mayBeStubFor(Spelling, Defined));
  const bool HidesFunction = Macro.isFunctionLike() &&
                             (Others.Declared.contains(Spelling) ||
                              Others.Functions.contains(Spelling)) &&
                             isOptional(Defined);
  if (Definitions.empty() && (IsHook || HidesFunction))
    Definitions.push_back(UnseenBody);
  const bool HasCalls =
      (Default->second || !Definitions.empty()) && hasCalls(Body);
  const bool IsValue = Macro.isObjectLike() && !doesNothing(Body) && !HasCalls;
  // What cannot be seen of a value is a value too.
  const bool IsUnseen = IsValue && is_contained(Definitions, UnseenBody);
  if (IsUnseen)
    erase(Definitions, UnseenBody);

  const bool IsOpen = IsUnseen || (Default->second && Macro.isObjectLike());
  if ((IsOpen || !Definitions.empty()) && !HasCalls &&
      !is_contained(expand(Body), "{"))
    Configured[Spelling] = {.IsPositive = !IsOpen && isPositiveNumber(Body) &&
                                          all_of(Definitions, isPositiveNumber),
                            .IsOneName =
                                IsOpen && count_if(Body, [](StringRef Word) {
                                            return Word != "(" && Word != ")";
                                          }) == 1};
  if (Default->second && Macro.isFunctionLike() &&
      (onlyForwards(Body) || (!HasCalls && !is_contained(Body, "{"))))
    Configured.try_emplace(Spelling);

  // NDEBUG leaves an assertion out.
  InactiveText Inactive{.Offset = Offset, .Replaces = Spelling == "assert"};
  for (const Words &Other : Definitions) {
    append_range(Inactive.Text, Other);
    Inactive.Text.push_back(";");
    Inactive.Replaces |= !IsValue && !doesNothing(Body);
    Inactive.IsOperand = IsValue;
    Inactive.Macro = Spelling;
    Inactive.IsMacroUse = true;
  }
  if (Inactive.IsOperand)
    append_range(Inactive.Text, Body);
  for (auto [Index, Parameter] : enumerate(Macro.params())) {
    if (!Arguments || (Definitions.empty() && evaluates(Macro, Parameter)))
      continue;
    // Only a macro that evaluates its argument can be a check of it.
    if (Index == 0 && !evaluates(Macro, Parameter) &&
        any_of(Definitions,
               [](const Words &Other) { return is_contained(Other, "$"); }))
      Inactive.Macro = {};
    Inactive.IsAssertion = Spelling == "assert" && !evaluates(Macro, Parameter);
    Inactive.Text.push_back(";");
    for (const Token *T = Arguments->getUnexpArgument(Index);
         T->isNot(tok::eof); ++T)
      Inactive.Text.push_back(wordOf(*T));
  }
  if (Inactive.Replaces || !Inactive.Text.empty())
    addInactiveText(File, std::move(Inactive));
}

template <typename Item>
static ArrayRef<Item> within(const DenseMap<FileID, std::vector<Item>> &ByFile,
                             FileID File, uint32_t Begin, uint32_t End) {
  const auto It = ByFile.find(File);
  if (It == ByFile.end())
    return {};
  const ArrayRef<Item> All = It->second;
  return {partition_point(All, [&](const Item &I) { return I.Offset < Begin; }),
          partition_point(All, [&](const Item &I) { return I.Offset < End; })};
}

ArrayRef<InactiveText> Preprocessing::inactiveText(FileID File, uint32_t Begin,
                                                   uint32_t End) const {
  return within(Texts, File, Begin, End);
}

ArrayRef<MacroUse> Preprocessing::macroUses(FileID File, uint32_t Begin,
                                            uint32_t End) const {
  return within(Uses, File, Begin, End);
}

bool Preprocessing::isIdentifier(StringRef Word) const {
  return !Word.empty() && isAsciiIdentifierStart(Word[0]) &&
         !PP.getIdentifierInfo(Word)->isKeyword(PP.getLangOpts());
}

const ConfiguredMacro *
Preprocessing::findConfigured(SourceLocation Token) const {
  while (Token.isMacroID() && !Configured.empty()) {
    // An argument is the same, whichever macro it is given to.
    if (SM.isMacroArgExpansion(Token)) {
      Token = SM.getImmediateSpellingLoc(Token);
      continue;
    }
    if (const auto It = Configured.find(
            Lexer::getImmediateMacroName(Token, SM, PP.getLangOpts()));
        It != Configured.end())
      return &It->second;
    Token = SM.getImmediateExpansionRange(Token).getBegin();
  }
  return nullptr;
}

bool Preprocessing::isMacro(StringRef Word) const {
  return Others.Macros.contains(Word) || PP.isMacroDefined(Word);
}

Words Preprocessing::expand(ArrayRef<StringRef> Text) const {
  Words Expanded(Text);
  StringSet<> Seen;
  for (size_t I = 0; I < Expanded.size(); ++I) {
    const StringRef Word = Expanded[I];
    if (!isIdentifier(Word) || !isMacro(Word) || !Seen.insert(Word).second)
      continue;
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Word));
    const Words Own = Macro ? bodyOf(*Macro) : Words{Word};
    for (const Words &Body : otherDefinitions(Word, Own)) {
      Expanded.push_back(";");
      append_range(Expanded, Body);
    }
    Expanded.push_back(";");
    if (Macro)
      append_range(Expanded, Own);
  }
  return Expanded;
}

} // namespace gsohc
