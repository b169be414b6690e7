//===- Serialization.h - Facts and reports on disk --------------*- C++ -*-===//
///
/// \file
/// The form in which facts and reports are cached. A record is the list of its
/// fields, so every change to a record needs a new FormatVersion. Reports are
/// JSON. Facts are LEB128 numbers, as a file can have millions.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_SERIALIZATION_H
#define GSOHC_ANALYSIS_INDEX_SERIALIZATION_H

#include "analysis/facts/Facts.h"
#include "analysis/report/Report.h"
#include "llvm/Support/Error.h"

namespace gsohc {

/// Changes whenever facts or reports change their shape or their meaning.
constexpr unsigned FormatVersion = 11;

/// Equal records give equal text. Strings keep their bytes, UTF-8 or not.
std::string serialize(const Unit &Facts);
std::string serialize(const Report &Conclusions);

/// Fails unless \p Text is well-formed and every index in it is in range.
llvm::Expected<Unit> parseUnit(llvm::StringRef Text);
llvm::Expected<Report> parseReport(llvm::StringRef Text);

} // namespace gsohc

#endif
