//===- NvccTranslator.h - From nvcc's commands to Clang's -------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_NVCCTRANSLATOR_H
#define GSOHC_TOOLS_GSOHC_COMPDB_NVCCTRANSLATOR_H

#include "tools/gsohc/compdb/Toolkit.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>
#include <string>
#include <vector>

namespace gsohc {

struct TranslationContext {
  /// Where options files are looked up.
  llvm::vfs::FileSystem &Files;
  /// The directory of nvcc_prelude.h.
  std::string Headers;
  /// Collects the flags that were left out, for the caller to name.
  std::set<std::string> UnknownFlags;
};

/// The command line with which Clang parses the host side of a file as the nvcc
/// \p Command compiles it. Clang's own flags may be mixed in.
llvm::Expected<std::vector<std::string>>
translateNvcc(const clang::tooling::CompileCommand &Command,
              const Toolkit &Cuda, TranslationContext &Context);

} // namespace gsohc

#endif
