//===- Toolkit.cpp - The CUDA Toolkit behind an nvcc ----------------------===//

#include "tools/gsohc/compdb/Toolkit.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/compdb/NvccArguments.h"
#include "tools/gsohc/support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace gsohc {

Toolkit parseDryRun(StringRef Output) {
  Toolkit Found;
  for (StringRef Line : split(Output, '\n')) {
    const auto [Name, Value] = Line.split('=');
    if (Name == "#$ TOP" && sys::fs::exists(Value.trim() + "/nvvm"))
      Found.Root = realPath(Value.trim());
    if (Name != "#$ INCLUDES" && Name != "#$ SYSTEM_INCLUDES")
      continue;
    for (StringRef Word : splitWords(Value)) {
      Word.consume_front("-I");
      Word.consume_front("-isystem");
      // Searching /usr/include early would break the C++ library's headers.
      if (Word.starts_with('/') && realPath(Word) != "/usr/include")
        Found.Includes.push_back(realPath(Word));
    }
  }
  return Found;
}

static ErrorOr<std::string> findProgram(StringRef Nvcc) {
  ErrorOr<std::string> Path = sys::findProgramByName(Nvcc);
  if (!Path)
    Path = sys::findProgramByName(
        Nvcc, {sys::Process::GetEnv("CUDA_PATH").value_or("/usr/local/cuda") +
               "/bin"});
  if (!Path)
    return Path;
  // nvcc looks for its settings beside the path that it is run by, whereas
  // ccache needs the name of its link.
  const std::string Target = realPath(*Path);
  return sys::path::filename(Target) == "nvcc" ? Target : *Path;
}

Toolkit findToolkit(StringRef Nvcc) {
  const ErrorOr<std::string> Program = findProgram(Nvcc);
  if (!Program)
    return {};
  const std::optional<Captured> Answer = expectedToOptional(
      capture({*Program, "--dryrun", "-x", "cu", "-E", "/dev/null"}));
  return Answer ? parseDryRun(Answer->Errors) : Toolkit();
}

} // namespace gsohc
