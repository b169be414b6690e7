//===- ClangFlags.cpp - Host compiler flags, as Clang sees them -----------===//

#include "tools/gsohc/compdb/ClangFlags.h"
#include "analysis/Versions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"

using namespace llvm;

namespace gsohc {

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
