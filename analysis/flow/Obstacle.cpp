//===- Obstacle.cpp - What stands in the way of a fix ---------------------===//

#include "analysis/flow/Obstacle.h"

using namespace llvm;

namespace gsohc {

static constexpr struct {
  StringLiteral Code, Text;
} Causes[] = {
    {"", ""},
#define CAUSE(Id, Code, Text) {Code, Text},
#include "analysis/flow/Causes.def"
};

StringRef codeOf(Cause Why) { return Causes[static_cast<size_t>(Why)].Code; }
StringRef textOf(Cause Why) { return Causes[static_cast<size_t>(Why)].Text; }

} // namespace gsohc
