//===- NvccArguments.cpp - The syntax of nvcc's command line --------------===//

#include "tools/gsohc/compdb/NvccArguments.h"
#include "analysis/index/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace gsohc {
namespace {

enum class Shape { Flag, Value, List };

struct OptionSpec {
  StringLiteral LongName;
  StringLiteral ShortName;
  Shape Takes;
  NvccOption Meaning;
};

constexpr OptionSpec Options[] = {
#define OPTION(Long, Short, Takes, Meaning)                                    \
  {Long, Short, Shape::Takes, NvccOption::Meaning},
#include "tools/gsohc/compdb/NvccOptions.def"
};

struct Match {
  const OptionSpec *Spec = nullptr;
  /// The value, if it is in the same word.
  std::optional<StringRef> Value;
};

class Parser {
public:
  Parser(StringRef Directory, vfs::FileSystem &Files)
      : Directory(Directory), Files(Files) {}

  Error parse(ArrayRef<std::string> Words);
  std::vector<NvccArgument> takeArguments() { return std::move(Arguments); }

private:
  Error add(NvccOption Option, StringRef Value);
  Error parseOptionsFile(StringRef Name);

  StringRef Directory;
  vfs::FileSystem &Files;
  std::vector<std::string> OpenFiles;
  std::vector<NvccArgument> Arguments;
};

} // namespace

static Match matchOption(StringRef Word) {
  const bool IsLong = Word.consume_front("--");
  if (!IsLong && !Word.consume_front("-"))
    return {};
  auto [Name, Value] = Word.split('=');
  for (const OptionSpec &Spec : Options)
    if (Name == (IsLong ? Spec.LongName : Spec.ShortName))
      return {&Spec, Name == Word ? std::nullopt : std::optional(Value)};

  const StringRef Letter = Word.take_front(),
                  Rest = Word.drop_front(!Word.empty());
  const bool IsJoined =
      StringRef("DILUl").contains(Letter) ||
      (StringRef("Ot").contains(Letter) && all_of(Rest, isDigit));
  if (!IsLong && IsJoined)
    for (const OptionSpec &Spec : Options)
      if (Letter == Spec.ShortName)
        return {&Spec, Rest};
  return {};
}

/// Splits at the commas that are neither escaped nor in double quotes.
static std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Elements(1);
  bool IsQuoted = false;
  for (; !List.empty(); List = List.drop_front()) {
    if (List.starts_with("\\,"))
      List = List.drop_front();
    else if (List.front() == ',' && !IsQuoted) {
      Elements.emplace_back();
      continue;
    }
    IsQuoted ^= List.front() == '"';
    Elements.back() += List.front();
  }
  erase(Elements, "");
  return Elements;
}

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::vector<std::string> splitFlagsVariable(StringRef Text) {
  std::vector<std::string> Words(1);
  bool IsQuoted = false;
  for (const char Next : Text) {
    IsQuoted ^= Next == '"';
    if (isSpace(Next) && !IsQuoted)
      Words.emplace_back();
    else if (Next != '"' || StringRef(Words.back()).starts_with("-D"))
      Words.back() += Next;
  }
  erase(Words, "");
  return Words;
}

Error Parser::parse(ArrayRef<std::string> Words) {
  auto TakeWord = [&]() -> const std::string & {
    return std::exchange(Words, Words.drop_front()).front();
  };
  while (!Words.empty()) {
    const std::string &Word = TakeWord();
    if (StringRef Name = Word; Name.consume_front("@")) {
      if (Error Failure = parseOptionsFile(Name))
        return Failure;
      continue;
    }
    auto [Spec, Value] = matchOption(Word);
    if (!Spec) {
      Arguments.push_back({NvccOption::Other, Word});
      continue;
    }
    // Clang's -Werror has no value, and a word after nvcc's is never a flag.
    if (Word == "-Werror" && (Words.empty() || Words.front().starts_with('-')))
      continue;
    if (Spec->Takes != Shape::Flag && !Value) {
      if (Words.empty())
        return createStringError("'" + Word + "' lacks its value");
      Value = TakeWord();
    }
    for (const std::string &Element :
         Spec->Takes == Shape::List ? splitList(*Value)
                                    : std::vector{Value.value_or("").str()})
      if (Error Failure = add(Spec->Meaning, Element))
        return Failure;
  }
  return Error::success();
}

Error Parser::add(NvccOption Option, StringRef Value) {
  if (Option == NvccOption::OptionsFile)
    return parseOptionsFile(Value);
  Arguments.push_back({Option, Value.str()});
  return Error::success();
}

Error Parser::parseOptionsFile(StringRef Name) {
  const std::string Path = absolutePath(Name, Directory);
  if (is_contained(OpenFiles, Path))
    return createStringError("options file '" + Path + "' includes itself");
  const auto Contents = Files.getBufferForFile(Path);
  if (!Contents)
    return createStringError("cannot read options file '" + Path +
                             "': " + Contents.getError().message());
  OpenFiles.push_back(Path);
  Error Failure = parse(splitWords((*Contents)->getBuffer()));
  OpenFiles.pop_back();
  return Failure;
}

Expected<std::vector<NvccArgument>>
parseNvccArguments(ArrayRef<std::string> Words, StringRef Directory,
                   vfs::FileSystem &Files) {
  Parser Reader(Directory, Files);
  if (Error Failure = Reader.parse(Words))
    return Failure;
  return Reader.takeArguments();
}

} // namespace gsohc
