//===- GlobalNames.cpp - The names that set a unit apart ------------------===//

#include "analysis/lower/text/GlobalNames.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static bool looksLikeVariable(StringRef Name) {
  return !Name.starts_with('_') && (Name.size() <= 2 || any_of(Name, isLower));
}

static bool hasUsersDirective(const Preprocessing &PP,
                              const MacroDirective *Step) {
  const SourceManager &SM = PP.preprocessor().getSourceManager();
  for (; Step; Step = Step->getPrevious())
    if (const SourceLocation Where = Step->getLocation();
        Where.isValid() && !SM.isWrittenInBuiltinFile(Where) &&
        (SM.isWrittenInCommandLineFile(Where) || !PP.isLibrary(Where)))
      return true;
  return false;
}

static uint64_t hashHistory(const Preprocessor &PP,
                            const MacroDirective *Step) {
  std::string Text;
  for (; Step; Step = Step->getPrevious()) {
    if (const auto *Defined = dyn_cast<DefMacroDirective>(Step)) {
      for (const IdentifierInfo *Parameter : Defined->getInfo()->params())
        Text += (Parameter->getName() + ",").str();
      for (const Token &Part : Defined->getInfo()->tokens())
        Text += " " + PP.getSpelling(Part);
    }
    Text += '\n';
  }
  return xxh3_64bits(Text);
}

using NameTable = std::map<StringRef, GlobalName>;

static void addMacros(const Preprocessing &PP, NameTable &Names) {
  const Preprocessor &Lexer = PP.preprocessor();
  const SourceManager &SM = Lexer.getSourceManager();
  for (const IdentifierInfo *Name : make_first_range(Lexer.macros())) {
    const MacroDirective *Last = Lexer.getLocalMacroDirectiveHistory(Name);
    if (hasUsersDirective(PP, Last))
      Names[Name->getName()].Meaning += hashHistory(Lexer, Last);
    else if (Last && Last->getMacroInfo() &&
             Last->getMacroInfo()->isObjectLike() &&
             looksLikeVariable(Name->getName()))
      Names.try_emplace(Name->getName());
  }
  for (const auto &[Name, Bodies] : PP.inactiveNames().Macros)
    for (const Words &Body : Bodies)
      Names[Name].Meaning += xxh3_64bits(join(Body, " "));
  for (const FileID File : PP.enteredFiles())
    if (File != SM.getMainFileID() &&
        !PP.isLibrary(SM.getLocForStartOfFile(File)))
      for (const MacroUse &Use : PP.macroUses(File, 0, NoId))
        if (const auto It = Names.find(Use.Name->getName()); It != Names.end())
          It->second.ShapesHeader = It->second.Meaning != 0;
}

/// A sum of hashes is the same in any order of the declarations.
static void addFunctions(const Preprocessing &PP, const DeclContext &Scope,
                         NameTable &Names) {
  for (const Decl *Member : Scope.decls()) {
    if (PP.isLibrary(Member->getLocation()))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(Member))
      addFunctions(PP, *cast<DeclContext>(Member), Names);
    else if (const FunctionDecl *Declared = Member->getAsFunction();
             Declared && Declared->getIdentifier() && Declared->isFirstDecl() &&
             !isa<CXXMethodDecl>(Declared))
      Names[Declared->getName()].Meaning +=
          xxh3_64bits(Declared->getQualifiedNameAsString() +
                      Declared->getType().getCanonicalType().getAsString());
  }
}

std::vector<GlobalName> listGlobalNames(const ASTContext &AST,
                                        const Preprocessing &PP) {
  NameTable Names;
  addMacros(PP, Names);
  addFunctions(PP, *AST.getTranslationUnitDecl(), Names);
  std::vector<GlobalName> Found;
  for (const auto &[Name, Entry] : Names)
    Found.push_back({Name.str(), Entry.Meaning, Entry.ShapesHeader});
  return Found;
}

} // namespace gsohc
