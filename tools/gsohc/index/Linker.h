//===- Linker.h - From the facts of all units to their reports --*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_INDEX_LINKER_H
#define GSOHC_TOOLS_GSOHC_INDEX_LINKER_H

#include "checks/Planning.h"
#include "tools/gsohc/index/Indexer.h"

namespace gsohc {

struct Linked : Link {
  std::vector<Report> Reports;
};

/// Analyses the entries that have facts, other than the parts whose results
/// \p Index already holds, and publishes the reports. Leaves each entry its
/// list of files, and takes the rest of its facts.
llvm::Expected<Linked> linkUnits(llvm::MutableArrayRef<IndexEntry> Entries,
                                 Extent Seen, const Project &Sources,
                                 const Store &Index, const Request &Asked);

} // namespace gsohc

#endif
