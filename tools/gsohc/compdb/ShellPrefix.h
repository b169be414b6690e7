//===- ShellPrefix.h - What precedes the compiler in a command --*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_SHELLPREFIX_H
#define GSOHC_TOOLS_GSOHC_COMPDB_SHELLPREFIX_H

#include "clang/Tooling/CompilationDatabase.h"
#include <string>

namespace gsohc {

/// The variables through which nvcc takes flags.
struct NvccEnvironment {
  std::string PrependFlags;
  std::string AppendFlags;

  /// As this process has them.
  static NvccEnvironment inherited();
  void set(llvm::StringRef Name, llvm::StringRef Value);
};

/// Removes `cd DIR &&`, `NAME=VALUE`, `export`, `env` and launchers such as
/// `ccache` from the start of \p Command, and applies them to its directory and
/// to \p Variables.
void consumeShellPrefix(clang::tooling::CompileCommand &Command,
                        NvccEnvironment &Variables);

} // namespace gsohc

#endif
