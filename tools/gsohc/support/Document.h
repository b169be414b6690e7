//===- Document.h - JSON files with a format and a version ------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_DOCUMENT_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_DOCUMENT_H

#include "llvm/Support/JSON.h"

namespace gsohc {

struct DocumentKind {
  llvm::StringLiteral Format;
  int Version;
  /// The command that writes such files.
  llvm::StringLiteral Writer;
};

/// The top-level object, if it is of that format and version. The error does
/// not name the file.
llvm::Expected<llvm::json::Value> readDocument(llvm::StringRef Path,
                                               const DocumentKind &Kind);

} // namespace gsohc

#endif
