//===- Dump.h - Facts as text, for developers -------------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FACTS_DUMP_H
#define GSOHC_ANALYSIS_FACTS_DUMP_H

#include "analysis/facts/Facts.h"
#include "llvm/Support/raw_ostream.h"

namespace gsohc {

/// Gives the line of an offset in a file, which facts do not hold.
using LineFinder = llvm::function_ref<unsigned(const SourceFile &, uint32_t)>;

/// Prints the globals and the functions of \p Facts.
void dumpFacts(const Unit &Facts, LineFinder LineOf, llvm::raw_ostream &Out);

/// Prints the kind, the operands and the flags of \p Op, with no line break.
void dumpOperation(const Unit &Facts, const Function &Code, const Operation &Op,
                   LineFinder LineOf, llvm::raw_ostream &Out);

} // namespace gsohc

#endif
