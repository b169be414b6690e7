//===- CheckedProject.h - A project with its findings -----------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMMANDS_CHECKEDPROJECT_H
#define GSOHC_TOOLS_GSOHC_COMMANDS_CHECKEDPROJECT_H

#include "tools/gsohc/output/Selection.h"

namespace gsohc {

struct CheckedProject {
  /// Indexes, links, checks and selects.
  static llvm::Expected<CheckedProject> run(const Request &Asked);

  IndexedProject Work;
  Selection Wanted;
  /// The entries of Work that were checked.
  std::vector<IndexEntry *> Checked;
  CheckResults All;
};

} // namespace gsohc

#endif
