//===- Planning.h - From facts to reports -----------------------*- C++ -*-===//
///
/// \file
/// The entry point of everything after lowering.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_CHECKS_PLANNING_H
#define GSOHC_CHECKS_PLANNING_H

#include "analysis/facts/Facts.h"
#include "analysis/link/TaskRunner.h"
#include "analysis/report/Report.h"
#include "analysis/report/SourceText.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gsohc {

enum class Extent {
  /// Code that is not among the units may call and include what they export.
  Partial,
  /// Such code may call what they export, but includes none of it.
  Library,
  WholeProgram
};

/// Links \p Units and plans the fixes. Returns a report for each unit. The
/// result depends on the order of the units, so callers sort them, and not on
/// how \p Run orders its tasks. The facts are used up.
std::vector<Report> analyze(llvm::MutableArrayRef<Unit> Units, Extent Seen,
                            SourceReader ReadSource,
                            TaskRunner Run = runInOrder);

/// The switches of all checks on the facts, each as CHECK.OPTION.
std::vector<std::string> listSwitches();

} // namespace gsohc

#endif
