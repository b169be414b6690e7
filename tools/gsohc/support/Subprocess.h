//===- Subprocess.h - Running a program for its output ----------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_SUBPROCESS_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace gsohc {

struct Captured {
  /// Negative after a crash, which Errors then names first.
  int Status = 0;
  std::string Output;
  std::string Errors;
};

/// Runs \p Command, which starts with a path, without input. Fails only if it
/// cannot be started.
llvm::Expected<Captured> capture(llvm::ArrayRef<llvm::StringRef> Command);

/// Empty if the program wrote no such file.
std::string readIfPresent(llvm::StringRef Path);

} // namespace gsohc

#endif
