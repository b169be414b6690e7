//===- Project.h - The translation units that a request is about *- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_COMPDB_PROJECT_H
#define GSOHC_TOOLS_GSOHC_COMPDB_PROJECT_H

#include "tools/gsohc/compdb/Database.h"
#include "tools/gsohc/compdb/Scope.h"

namespace gsohc {

struct Project : ClangDatabase {
  /// Where the database is; empty if the files were named without one.
  std::string Directory;
  Scope Named;
};

/// Finds the database, or makes up commands for files that have none.
llvm::Expected<Project> loadProject(const Request &Asked);

} // namespace gsohc

#endif
