//===- IndexCheck.h - gsohc-index -------------------------------*- C++ -*-===//

#ifndef GSOHC_CHECKS_INDEXCHECK_H
#define GSOHC_CHECKS_INDEXCHECK_H

#include "analysis/cache/AtomicFile.h"
#include "analysis/facts/Serialization.h"
#include "checks/SessionCheck.h"

namespace gsohc {

/// Writes a unit's facts to the file that its option `Output` names. This is
/// how `gsohc index` parses exactly as the checks do.
class IndexCheck : public SessionCheck {
public:
  static constexpr llvm::StringLiteral Name = "gsohc-index";
  using SessionCheck::SessionCheck;

  void check(const MatchResult &Result) override {
    const llvm::StringRef Output = Options.get("Output", "");
    const Unit *Facts =
        Output.empty() ? nullptr : Shared->facts(*Result.Context);
    if (!Facts)
      return;
    if (llvm::Error Failure = writeFile(Output, serialize(*Facts)))
      diag("cannot write the facts: %0", clang::DiagnosticIDs::Error)
          << llvm::toString(std::move(Failure));
  }
};

} // namespace gsohc

#endif
