//===- CheckPages.cpp - The manual's pages on the checks ------------------===//

#include "tools/gsohc/output/CheckPages.h"
#include "tools/gsohc/output/Results.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gsohc {

CheckPage pageOf(StringRef Check) {
  if (Check == UnfixedCall) {
    constexpr StringLiteral Text =
        "A call that blocks for long in the profile, and has no fix.";
    return {"profile.md", Text.str(), Text};
  }
  if (!Check.consume_front("cuda-"))
    return {};
  const StringRef Text = StringSwitch<StringRef>(Check)
#include "CheckPages.inc"
                             .Default("");
  std::string Summary = Text.split("\n\n").second.split("\n\n").first.str();
  std::replace(Summary.begin(), Summary.end(), '\n', ' ');
  return {("checks/" + Check + ".md").str(), Summary, Text};
}

} // namespace gsohc
