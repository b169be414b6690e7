//===- Macros.cpp - The macros that set a unit apart ----------------------===//

#include "analysis/lower/text/Macros.h"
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

std::vector<Macro> listMacros(const Preprocessing &PP) {
  const Preprocessor &Lexer = PP.preprocessor();
  const SourceManager &SM = Lexer.getSourceManager();
  DenseSet<const IdentifierInfo *> InHeaders;
  for (const FileID File : PP.enteredFiles())
    if (File != SM.getMainFileID() &&
        !PP.isLibrary(SM.getLocForStartOfFile(File)))
      for (const MacroUse &Use : PP.macroUses(File, 0, NoId))
        InHeaders.insert(Use.Name);

  std::vector<Macro> Found;
  for (const IdentifierInfo *Name : make_first_range(Lexer.macros())) {
    const MacroDirective *Last = Lexer.getLocalMacroDirectiveHistory(Name);
    const bool IsUsers = hasUsersDirective(PP, Last);
    if (IsUsers ||
        (Last && Last->getMacroInfo() && Last->getMacroInfo()->isObjectLike() &&
         looksLikeVariable(Name->getName())))
      Found.push_back({Name->getName().str(),
                       IsUsers ? hashHistory(Lexer, Last) : 0,
                       IsUsers && InHeaders.contains(Name)});
  }
  sort(Found, [](const Macro &L, const Macro &R) { return L.Name < R.Name; });
  return Found;
}

} // namespace gsohc
