//===- Respelling.cpp - Text that nvcc takes and Clang does not -----------===//

#include "analysis/preprocessor/Respelling.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

struct Spelled {
  StringRef Text;
  bool StartsLine;
};

/// Reads the tokens of a text, and overwrites them in a copy.
class Respeller {
public:
  Respeller(StringRef Text, const LangOptions &Language);

  void joinLaunchBrackets();
  void multiplyBracedSizes();
  void dropZeroInitializers();
  void enableNvccText();

  std::string Result;

private:
  /// Empty beyond either end.
  StringRef word(size_t Index) const {
    return Index < Tokens.size() ? Tokens[Index].Text : "";
  }
  void overwrite(StringRef Part, StringRef With);
  bool joinThree(size_t Last, char Bracket);
  bool isVariable(size_t Use) const;
  bool isInParentheses(size_t Index) const;
  bool isPointerDeclaration(size_t Star) const;

  StringRef Text;
  std::vector<Spelled> Tokens;
};

} // namespace

Respeller::Respeller(StringRef Text, const LangOptions &Language)
    : Result(Text), Text(Text) {
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);)
    Tokens.push_back({{Raw.getBufferLocation() - T.getLength(), T.getLength()},
                      T.isAtStartOfLine()});
}

void Respeller::overwrite(StringRef Part, StringRef With) {
  std::string Padded = With.str();
  Padded.resize(Part.size(), ' ');
  Result.replace(Part.begin() - Text.begin(), Part.size(), Padded);
}

/// Joins the three brackets that end with a token, if there are three.
bool Respeller::joinThree(size_t Last, char Bracket) {
  const std::string Joined(3, Bracket);
  size_t First = Last + 1, Count = 0;
  while (Count < Joined.size() && word(First - 1).starts_with(Bracket))
    Count += word(--First).size();
  if (Count != Joined.size() || word(First - 1) == "operator")
    return false;
  const StringRef Written(word(First).begin(),
                          word(Last).end() - word(First).begin());
  if (Written.find_first_not_of(Joined + " \t") != StringRef::npos)
    return false;
  overwrite(Written, Joined);
  return true;
}

/// Visual Studio formats a launch as `k << <g, b >> > ()`. If three brackets
/// close templates instead, Clang splits them again.
void Respeller::joinLaunchBrackets() {
  bool IsInLaunch = false;
  for (const size_t I : seq(Tokens.size()))
    if (joinThree(I, '<'))
      IsInLaunch = true;
    else if (word(I) == ";")
      IsInLaunch = false;
    else if (IsInLaunch && !word(I + 1).starts_with('>'))
      joinThree(I, '>');
}

/// Clang takes no `{X, Y, Z}` between a launch's brackets. Their product is
/// zero only if one of them is, and says how many threads run.
void Respeller::multiplyBracedSizes() {
  bool IsInLaunch = false, IsInBraces = false;
  int Depth = 0;
  for (const auto [I, T] : enumerate(Tokens)) {
    if (T.Text == "<<<" || T.Text == ">>>" || T.Text == ";")
      std::tie(IsInLaunch, IsInBraces, Depth) =
          std::tuple(T.Text == "<<<", false, 0);
    if (!IsInLaunch)
      continue;
    if (T.Text == "{" && Depth == 0 &&
        is_contained({"<<<", ","}, word(I - 1))) {
      IsInBraces = true;
      overwrite(T.Text, "(");
    } else if (IsInBraces && Depth == 1 && (T.Text == "," || T.Text == "}")) {
      IsInBraces = T.Text == ",";
      overwrite(T.Text, IsInBraces ? "*" : ")");
    }
    Depth +=
        is_contained({"(", "{"}, T.Text) - is_contained({")", "}"}, T.Text);
  }
}

static bool isNumberType(StringRef Word) {
  return is_contained({"bool", "char", "short", "int", "long", "unsigned",
                       "float", "double", "size_t"},
                      Word) ||
         (Word.ends_with("_t") &&
          (Word.starts_with("int") || Word.starts_with("uint")));
}

/// Whether a name is plainly that of a variable: its nearest declaration in a
/// scope around it has a number's type, and no `const`.
bool Respeller::isVariable(size_t Use) const {
  int Depth = 0;
  size_t OpenBlock = 0;
  for (size_t I = Use; I-- > 0;) {
    // Parentheses are in scope if they lead to a block that is still open.
    if (word(I) == "}" || (word(I) == ")" && I + 1 != OpenBlock))
      ++Depth;
    else if (Depth > 0 && (word(I) == "{" || word(I) == "("))
      --Depth;
    else if (word(I) == "{")
      OpenBlock = I;
    if (Depth > 0 || word(I) != word(Use))
      continue;
    if (word(I + 1) == "=" && !isNumberType(word(I - 1)) &&
        !is_contained({";", "{", "}", ")"}, word(I - 1)))
      return false;
    size_t Start = I;
    while (isNumberType(word(Start - 1)))
      --Start;
    if (Start < I)
      return is_contained({";", "{", "}", "("}, word(Start - 1)) ||
             (word(Start - 1) == "," && isInParentheses(Start));
  }
  return false;
}

/// Tells a function's parameter from a template's.
bool Respeller::isInParentheses(size_t Index) const {
  while (!is_contained({"(", "template", ""}, word(Index)))
    --Index;
  return word(Index) == "(";
}

/// Tells `T *a[n]` from a statement that begins with `*a[n]`.
bool Respeller::isPointerDeclaration(size_t Star) const {
  size_t Type = Star;
  while (word(Type) == "*")
    --Type;
  return Type != Star && !word(Type).empty() &&
         (word(Type) == ">" || isAsciiIdentifierStart(word(Type).front())) &&
         !is_contained({"else", "do", "return"}, word(Type));
}

/// Clang takes no initializer for an array of variable length. Zeros in a new
/// local array have no bearing on the analysis.
void Respeller::dropZeroInitializers() {
  for (const size_t I : seq(Tokens.size())) {
    if (word(I + 2) != "[" ||
        !(isNumberType(word(I)) || isPointerDeclaration(I)))
      continue;
    size_t End = I + 3;
    while (!is_contained({"=", ";", ",", "{", "(", ""}, word(End)))
      ++End;
    size_t Last = End + (word(End) == "=");
    if (word(End - 1) != "]" || word(Last++) != "{")
      continue;
    Last += is_contained(
        {"0", "0.", "0.0", "0.f", "0.0f", "false", "nullptr", "NULL"},
        word(Last));
    if (word(Last) == "}" && any_of(seq(I + 3, End), [&](size_t Bound) {
          return isAsciiIdentifierStart(word(Bound).front()) &&
                 !is_contained({"::", "sizeof"}, word(Bound - 1)) &&
                 isVariable(Bound);
        }))
      for (const size_t Dropped : seq_inclusive(End, Last))
        overwrite(word(Dropped), "");
  }
}

/// Libraries take `__NVCC__` as leave to use nvcc's extensions. So it holds
/// only in a file that makes no provision for Clang, and there in every
/// conditional, as one may declare what another uses.
void Respeller::enableNvccText() {
  if (Text.contains("__clang__") || Text.contains("__CUDA__"))
    return;
  StringRef Directive;
  for (const auto [I, T] : enumerate(Tokens)) {
    if (T.StartsLine)
      Directive = T.Text == "#" ? word(I + 1) : "";
    if (T.Text == "__NVCC__" && Directive.contains("if"))
      overwrite(T.Text, "__CUDA__");
  }
}

/// Clang's wrapper would find a project's own `cuda.h` first. No fix edits the
/// wrapper, so its length may change.
static std::string includeToolkitsHeader(StringRef Wrapper) {
  const auto [Before, After] = Wrapper.split("#include \"cuda.h\"");
  return After.empty() ? Wrapper.str()
                       : (Before + "#include <crt/../cuda.h>" + After).str();
}

class Respelling::IncludeWatcher : public PPCallbacks {
public:
  explicit IncludeWatcher(Respelling &Owner) : Owner(Owner) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File)
      Owner.respell(*File, SrcMgr::isSystem(Kind));
  }

private:
  Respelling &Owner;
};

Respelling::Respelling(Preprocessor &PP) : PP(PP) {
  if (!PP.getLangOpts().CPlusPlus)
    return;
  const SourceManager &SM = PP.getSourceManager();
  if (const auto Main = SM.getFileEntryRefForID(SM.getMainFileID()))
    respell(*Main, /*IsSystem=*/false);
  PP.addPPCallbacks(std::make_unique<IncludeWatcher>(*this));
}

void Respelling::respell(FileEntryRef File, bool IsSystem) {
  if (!Seen.insert(&File.getFileEntry()).second)
    return;
  SourceManager &SM = PP.getSourceManager();
  const auto Buffer = SM.getMemoryBufferForFileOrNone(File);
  if (!Buffer)
    return;
  const StringRef Text = Buffer->getBuffer();
  std::string Respelled;
  if (File.getName().ends_with("/__clang_cuda_runtime_wrapper.h")) {
    Respelled = includeToolkitsHeader(Text);
  } else if (!IsSystem || Text.contains("<< <")) {
    Respeller Copy(Text, PP.getLangOpts());
    Copy.dropZeroInitializers();
    if (PP.getLangOpts().CUDA) {
      Copy.joinLaunchBrackets();
      Copy.multiplyBracedSizes();
      Copy.enableNvccText();
    }
    Respelled = std::move(Copy.Result);
  }
  if (Respelled.empty() || Respelled == Text)
    return;
  Originals[SM.getFileManager().getCanonicalName(File)] = Text;
  SM.overrideFileContents(File, MemoryBuffer::getMemBufferCopy(
                                    Respelled, Buffer->getBufferIdentifier()));
}

std::optional<StringRef> Respelling::original(StringRef RealPath) const {
  const auto It = Originals.find(RealPath);
  if (It == Originals.end())
    return std::nullopt;
  return It->second;
}

} // namespace gsohc
