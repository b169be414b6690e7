//===- ClangFlags.cpp - Host compiler flags, as Clang sees them -----------===//

#include "tools/gsohc/compdb/ClangFlags.h"
#include "analysis/ast/Versions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace gsohc {

Error expandResponseFiles(std::vector<std::string> &Words, StringRef Directory,
                          vfs::FileSystem &Files) {
  SmallVector<const char *> Expanded;
  for (const std::string &Word : Words)
    Expanded.push_back(Word.c_str());
  BumpPtrAllocator Allocator;
  if (Error Failure =
          cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
              .setVFS(&Files)
              .setCurrentDir(Directory)
              .expandResponseFiles(Expanded))
    return Failure;
  // LLVM keeps the name of a file that is missing.
  for (StringRef Word : Expanded)
    if (Word.consume_front("@"))
      return createStringError("cannot read response file '" + Word + "'");
  Words = std::vector<std::string>(Expanded.begin(), Expanded.end());
  return Error::success();
}

static bool isRejected(const opt::Option &Option) {
  return Option.matches(options::OPT_UNKNOWN) ||
         Option.hasFlag(options::Unsupported);
}

static bool isOutput(const opt::Option &Option) {
  return Option.matches(options::OPT_o) || Option.matches(options::OPT_M_Group);
}

std::vector<std::string> filterForClang(ArrayRef<std::string> Words,
                                        Inputs Policy,
                                        std::set<std::string> &Unknown) {
  SmallVector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  const opt::InputArgList List(Pointers.begin(), Pointers.end());

  std::vector<std::string> Kept;
  for (unsigned Next = 0; Next < Words.size();) {
    const unsigned First = Next;
    const std::unique_ptr<opt::Arg> Parsed = getDriverOptTable().ParseOneArg(
        List, Next, opt::Visibility(options::ClangOption));
    if (!Parsed || isRejected(Parsed->getOption()))
      Unknown.insert(Words[First]);
    else if (Parsed->getOption().matches(options::OPT_INPUT)
                 ? Policy == Inputs::Keep
                 : !isOutput(Parsed->getOption()))
      append_range(Kept, Words.slice(First, Next - First));
  }
  return Kept;
}

} // namespace gsohc
