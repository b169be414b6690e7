//===- Project.h - The translation units that a request is about *- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_PROJECT_H
#define GSOHC_TOOLS_GSOHC_COMPDB_PROJECT_H

#include "tools/gsohc/Request.h"
#include "tools/gsohc/compdb/Database.h"

namespace gsohc {

struct Project : ClangDatabase {
  /// Where the database is; empty if the files were named without one.
  std::string Directory;
};

/// Whether the name is that of a C, C++ or CUDA file.
bool isSourceOrHeader(llvm::StringRef File);

/// Finds the database, or makes up commands for files that have none.
llvm::Expected<Project> loadProject(const Request &Asked);

} // namespace gsohc

#endif
