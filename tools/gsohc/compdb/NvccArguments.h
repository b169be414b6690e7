//===- NvccArguments.h - The syntax of nvcc's command line ------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_NVCCARGUMENTS_H
#define GSOHC_TOOLS_GSOHC_COMPDB_NVCCARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <string>
#include <vector>

namespace gsohc {

enum class NvccOption {
  /// Not an option of nvcc's: an input, or a word for the host compiler.
  Other,
  /// Has no bearing on the host side of the source.
  Ignored,
  Architecture,
  Code,
  DefaultStream,
  Define,
  ExtendedLambda,
  GenerateCode,
  HostCompiler,
  HostFlags,
  IncludePath,
  Language,
  NoExceptions,
  Optimize,
  OptionsFile,
  PreInclude,
  RelaxedConstexpr,
  Relocatable,
  RelocatableCompile,
  Standard,
  SystemIncludePath,
  TemplateDepth,
  Undefine
};

struct NvccArgument {
  NvccOption Option;
  std::string Value;
};

/// Parses the words after the program's name. Each element of a list becomes
/// an argument, and options files and `@FILE` are replaced by their contents.
llvm::Expected<std::vector<NvccArgument>>
parseNvccArguments(llvm::ArrayRef<std::string> Words, llvm::StringRef Directory,
                   llvm::vfs::FileSystem &Files);

/// Splits \p Text into words as a shell does.
std::vector<std::string> splitWords(llvm::StringRef Text);

/// Splits NVCC_PREPEND_FLAGS or NVCC_APPEND_FLAGS as nvcc does. Only double
/// quotes group, and they stay in the value of a macro.
std::vector<std::string> splitFlagsVariable(llvm::StringRef Text);

} // namespace gsohc

#endif
