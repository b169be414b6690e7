//===- Foreground.h - Running a program in the place of gsohc ---*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_FOREGROUND_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_FOREGROUND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace gsohc {

/// Runs \p Command with this process's streams, and returns its exit status as
/// a shell would. A signal to end goes to the program, and gsohc lives on.
llvm::Expected<int> runInForeground(llvm::ArrayRef<std::string> Command);

} // namespace gsohc

#endif
