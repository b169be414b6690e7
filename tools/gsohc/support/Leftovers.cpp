//===- Leftovers.cpp - Files that a killed run has left -------------------===//

#include "tools/gsohc/support/Leftovers.h"
#include "analysis/index/AtomicFile.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gsohc {

void removeLeftovers(const std::set<std::string> &Targets) {
  const std::vector<std::string> Staged = findStaged(Targets);
  for (const std::string &Target : Targets) {
    const std::string Mark = Target + FixingMark.str();
    if (!sys::fs::exists(Mark))
      continue;
    warn("a --fix was stopped half-way; to complete it, rename each "
         "FILE.tmp-* to FILE, and then delete '" +
         Mark + "'");
    return;
  }
  for (const std::string &Path : Staged)
    removeIfUnlocked(Path);
}

} // namespace gsohc
