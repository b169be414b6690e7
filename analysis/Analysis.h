//===- Analysis.h - From facts to reports -----------------------*- C++ -*-===//
///
/// \file
/// The entry point of everything after lowering.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_ANALYSIS_H
#define GSOHC_ANALYSIS_ANALYSIS_H

#include "analysis/facts/Facts.h"
#include "analysis/plan/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace gsohc {

/// Gives the text that a file had when it was lowered. It is asked once for
/// each file, and the text must outlive the analysis.
using SourceReader = llvm::function_ref<llvm::StringRef(const SourceFile &)>;

enum class Extent {
  /// Code that is not among the units may call and include what they export.
  Partial,
  WholeProgram
};

/// Links \p Units and plans the fixes. Returns a report for each unit. The
/// result depends on the order of the units, so callers sort them.
std::vector<Report> analyze(llvm::ArrayRef<Unit> Units, Extent Seen,
                            SourceReader ReadSource);

} // namespace gsohc

#endif
