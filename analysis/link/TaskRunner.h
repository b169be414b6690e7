//===- TaskRunner.h - Work that threads may share ---------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LINK_TASKRUNNER_H
#define GSOHC_ANALYSIS_LINK_TASKRUNNER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstddef>

namespace gsohc {

/// Runs \p Task for 0 to \p Count, in any order and perhaps on several threads.
/// \p Activity names the work, for a user who waits for it.
using TaskRunner = llvm::function_ref<void(
    const char *Activity, size_t Count, llvm::function_ref<void(size_t)> Task)>;

inline void runInOrder(const char * /*Activity*/, size_t Count,
                       llvm::function_ref<void(size_t)> Task) {
  for (size_t Index = 0; Index < Count; ++Index)
    Task(Index);
}

} // namespace gsohc

#endif
