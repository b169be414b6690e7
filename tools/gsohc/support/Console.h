//===- Console.h - Messages and progress on standard error ------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_CONSOLE_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_CONSOLE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>

namespace gsohc {

/// In a time trace, shorter events count only in the totals. This is Clang's
/// default.
constexpr unsigned LeastTracedMicroseconds = 500;

void inform(const llvm::Twine &Message);
void warn(const llvm::Twine &Message);
void complain(const llvm::Twine &Message);

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

/// Runs \p Task for 0 to \p Count on \p Jobs threads, or on one per core if
/// that is 0. A terminal shows the progress, and a log does if it is slow. The
/// first failure ends the work.
llvm::Error runWithProgress(llvm::StringRef Activity, size_t Count,
                            unsigned Jobs,
                            llvm::function_ref<llvm::Error(size_t)> Task);

} // namespace gsohc

#endif
