//===- IndexCheck.cpp - gsohc-index ---------------------------------------===//

#include "analysis/index/AtomicFile.h"
#include "analysis/index/Serialization.h"
#include "checks/SessionCheck.h"

using namespace clang;
using namespace llvm;

namespace gsohc {
namespace {

/// Writes a unit's facts to the file that its option `Output` names. This is
/// how `gsohc index` parses exactly as the checks do.
class IndexCheck : public SessionCheck {
public:
  using SessionCheck::SessionCheck;

  void check(const MatchResult &Result) override {
    const StringRef Output = Options.get("Output", "");
    const Unit *Facts =
        Output.empty() ? nullptr : Shared->facts(*Result.Context);
    if (!Facts)
      return;
    if (Error Failure = writeFile(Output, serialize(*Facts)))
      diag("cannot write the facts: %0", DiagnosticIDs::Error)
          << toString(std::move(Failure));
  }
};

} // namespace

CheckFactory *const IndexFactory = createCheck<IndexCheck>;

} // namespace gsohc
