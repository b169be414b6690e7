//===- SessionOptions.h - The options that belong to no check ---*- C++ -*-===//

#ifndef GSOHC_CHECKS_SESSIONOPTIONS_H
#define GSOHC_CHECKS_SESSIONOPTIONS_H

#include "llvm/ADT/StringRef.h"
#include <utility>

namespace gsohc {

/// Lists places as NAME:LINE. The planners see each as a switch, after a `=`.
constexpr llvm::StringLiteral RepeatedUploads = "gsohc.RepeatedUploads";

/// With their defaults. clang-tidy's --dump-config and --verify-config know
/// only the options of checks.
constexpr std::pair<llvm::StringRef, llvm::StringRef> SessionOptions[] = {
    {"gsohc.AssumeNoOtherBuilds", "false"},
    {"gsohc.ConcurrentManagedAccess", "false"},
    {"gsohc.ExtraApis", ""},
    {"gsohc.IndexDirectory", ""},
    {"gsohc.IndexFingerprint", ""},
    {"gsohc.IndexStamp", ""},
    {"gsohc.KeepCheckedSyncs", "false"},
    {RepeatedUploads, ""},
    {"gsohc-index.Output", ""},
    // These may also be global.
    {"ConcurrentManagedAccess", "false"},
    {"ExtraApis", ""},
    {"KeepCheckedSyncs", "false"}};

} // namespace gsohc

#endif
