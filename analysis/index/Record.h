//===- Record.h - The envelope of every file in the index -------*- C++ -*-===//
///
/// \file
/// A record is a line with the format's version and a checksum, followed by the
/// payload. The errors of the index complete the sentence "the index ...".
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_INDEX_RECORD_H
#define GSOHC_ANALYSIS_INDEX_RECORD_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace gsohc {

std::string sealRecord(llvm::StringRef Payload);

/// The payload, if \p Record is intact and of this version.
llvm::Expected<llvm::StringRef> openRecord(llvm::StringRef Record);

} // namespace gsohc

#endif
