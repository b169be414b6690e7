//===- Serialization.h - Facts and reports as JSON --------------*- C++ -*-===//
///
/// \file
/// The form in which facts and reports are cached. A record is the array of
/// its fields, so every change to a record needs a new FormatVersion.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_SERIALIZATION_H
#define GSOHC_ANALYSIS_INDEX_SERIALIZATION_H

#include "analysis/facts/Facts.h"
#include "analysis/report/Report.h"
#include "llvm/Support/Error.h"

namespace gsohc {

/// Changes whenever facts or reports change their shape or their meaning.
constexpr unsigned FormatVersion = 4;

/// Equal records give equal text. Strings keep their bytes, UTF-8 or not.
std::string serialize(const Unit &Facts);
std::string serialize(const Report &Conclusions);

/// Fails unless \p Text is well-formed and every index in it is in range.
llvm::Expected<Unit> parseUnit(llvm::StringRef Text);
llvm::Expected<Report> parseReport(llvm::StringRef Text);

} // namespace gsohc

#endif
