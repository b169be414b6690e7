//===- ShellPrefix.cpp - What precedes the compiler in a command ----------===//

#include "tools/gsohc/compdb/ShellPrefix.h"
#include "analysis/index/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral PrependName = "NVCC_PREPEND_FLAGS";
static constexpr StringLiteral AppendName = "NVCC_APPEND_FLAGS";

NvccEnvironment NvccEnvironment::inherited() {
  return {sys::Process::GetEnv(PrependName).value_or(""),
          sys::Process::GetEnv(AppendName).value_or("")};
}

void NvccEnvironment::set(StringRef Name, StringRef Value) {
  if (Name != PrependName && Name != AppendName)
    return;
  std::string &Flags = Name == PrependName ? PrependFlags : AppendFlags;
  // As in NAME="$NAME -DMORE".
  std::string Expanded = Value.str();
  for (const std::string &Old : {"$" + Name.str(), "${" + Name.str() + "}"})
    Expanded = join(to_vector(split(Expanded, Old)), Flags);
  Flags = Expanded;
}

static bool isAssignment(StringRef Word) {
  const StringRef Rest =
      Word.drop_while([](char C) { return isAlnum(C) || C == '_'; });
  return Rest != Word && Rest.starts_with('=');
}

/// Whether the word only leads on to the rest of the command.
static bool isPassedOver(StringRef Word) {
  return is_contained(
      {"&&", ";", "--", "export", "env", "ccache", "sccache", "distcc"},
      sys::path::filename(Word));
}

void consumeShellPrefix(clang::tooling::CompileCommand &Command,
                        NvccEnvironment &Variables) {
  std::vector<std::string> &Words = Command.CommandLine;
  size_t Next = 0;
  auto Take = [&] { return StringRef(Words[Next++]).rtrim(';'); };
  // The flags are those of `env`, as no compiler has been named yet.
  while (Next + 1 < Words.size()) {
    StringRef Word = Words[Next];
    if (!isPassedOver(Word) && !isAssignment(Word) && Word != "cd" &&
        (Next == 0 || !Word.starts_with('-')))
      break;
    Word = Take();
    if (isAssignment(Word))
      Variables.set(Word.split('=').first, Word.split('=').second);
    else if (Word == "cd" || Word == "-C" || Word == "--chdir")
      Command.Directory = absolutePath(Take(), Command.Directory);
    else if (Word.consume_front("--chdir="))
      Command.Directory = absolutePath(Word, Command.Directory);
    else if (Word == "-u" || Word == "--unset")
      Variables.set(Take(), "");
    else if (Word.consume_front("--unset=") || Word.consume_front("-u"))
      Variables.set(Word, "");
    else if (Word == "-" || Word == "-i" || Word == "--ignore-environment")
      Variables = {};
  }
  Words.erase(Words.begin(), Words.begin() + Next);
}

} // namespace gsohc
