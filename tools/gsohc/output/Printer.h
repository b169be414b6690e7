//===- Printer.h - Diagnostics in clang-tidy's format -----------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_PRINTER_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_PRINTER_H

#include "tools/gsohc/output/Diagnostics.h"
#include "llvm/Support/raw_ostream.h"

namespace gsohc {

/// Prints each with its notes and its lines of source.
void printDiagnostics(llvm::ArrayRef<Diagnostic> Diagnostics,
                      llvm::raw_ostream &Out);

} // namespace gsohc

#endif
