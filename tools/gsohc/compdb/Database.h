//===- Database.h - Compilation databases -----------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_DATABASE_H
#define GSOHC_TOOLS_GSOHC_COMPDB_DATABASE_H

#include "analysis/index/Hashing.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gsohc {

using clang::tooling::CompileCommand;

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";
constexpr llvm::StringLiteral HowToWriteDatabase =
    "write it with 'cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON' or "
    "'bear -- make -B', or name its directory with -p";

/// The entries of the database in \p Directory, with absolute file names.
llvm::Expected<std::vector<CompileCommand>>
readDatabase(llvm::StringRef Directory);

llvm::Error writeDatabase(llvm::StringRef Directory,
                          llvm::ArrayRef<CompileCommand> Commands);

struct ClangDatabase {
  /// Sorted, and free of repeats.
  std::vector<CompileCommand> Commands;
  /// The files in languages that Clang cannot parse, such as Fortran.
  std::vector<std::string> ForeignFiles;
  /// The files that the commands were read from.
  FileHashes Inputs;
};

/// Makes \p Commands acceptable to clang-tidy, with \p ExtraFlags added to
/// each and nvcc's variables taken from the environment, and warns once of each
/// flag that it leaves out. \p Headers is the directory of nvcc_prelude.h.
llvm::Expected<ClangDatabase>
translateDatabase(llvm::ArrayRef<CompileCommand> Commands,
                  llvm::ArrayRef<std::string> ExtraFlags,
                  llvm::StringRef Headers);

} // namespace gsohc

#endif
