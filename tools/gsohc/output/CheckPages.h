//===- CheckPages.h - The manual's pages on the checks ----------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_OUTPUT_CHECKPAGES_H
#define GSOHC_TOOLS_GSOHC_OUTPUT_CHECKPAGES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace gsohc {

struct CheckPage {
  /// From the top of the manual.
  std::string File;
  /// Its first paragraph, on one line.
  std::string Summary;
  /// As Markdown; empty for a check of another module.
  llvm::StringRef Text;
};

CheckPage pageOf(llvm::StringRef Check);

} // namespace gsohc

#endif
