//===- ClangTidy.h - Running clang-tidy with the module ---------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_INDEX_CLANGTIDY_H
#define GSOHC_TOOLS_GSOHC_INDEX_CLANGTIDY_H

#include "analysis/index/Index.h"
#include "tools/gsohc/compdb/Database.h"
#include "tools/gsohc/output/Diagnostics.h"
#include "llvm/Support/JSON.h"

namespace gsohc {

class Scratch;

/// What became of one translation unit.
struct TidyResult {
  std::vector<Diagnostic> Diagnostics;
  /// Why it could not be analysed, as the end of a sentence; empty if it was.
  std::string Failure;
};

struct Lowering : TidyResult {
  std::optional<Unit> Facts;
};

/// Each call runs one process, and may come from any thread. An Error stands
/// for trouble with the machine or the settings, rather than with the unit.
class ClangTidy {
public:
  /// \p Switches are options to turn on, whatever `.clang-tidy` says.
  ClangTidy(std::string Program, std::string Module,
            std::vector<std::string> Switches)
      : Program(std::move(Program)), Module(std::move(Module)),
        Switches(std::move(Switches)) {}

  /// The default settings, as YAML. Fails unless the module loads.
  llvm::Expected<std::string> dumpConfiguration() const;
  /// The checks of all modules.
  llvm::Expected<std::vector<std::string>> listChecks() const;

  /// Reduces a unit to facts. \p Substitutes maps files to those that are to be
  /// read in their place. The diagnostics are those of \p Checks, less the
  /// findings of the plan, which are left to the link.
  llvm::Expected<Lowering>
  lower(const CompileCommand &Command, llvm::StringRef Checks,
        const std::map<std::string, std::string> &Substitutes = {}) const;

  /// Runs \p Checks with the reports of \p Link.
  llvm::Expected<TidyResult> check(const CompileCommand &Command,
                                   llvm::StringRef Checks,
                                   const IndexQuery &Link) const;

  /// Gives the findings of the report that \p Fingerprint names, and no
  /// others, without a parse. They must all be in the main file, since only a
  /// parse tells how the header filter sees the others.
  llvm::Expected<TidyResult> recall(CompileCommand Command,
                                    llvm::StringRef Checks, IndexQuery Link,
                                    llvm::StringRef Fingerprint) const;

private:
  struct Exit {
    /// Negative after a crash.
    int Status = 0;
    std::string Output;
  };

  llvm::Expected<Exit> execute(llvm::ArrayRef<std::string> Arguments) const;
  llvm::Expected<TidyResult> analyse(const Scratch &Work,
                                     const CompileCommand &Command,
                                     llvm::json::Object CheckOptions,
                                     std::vector<std::string> Arguments) const;

  std::string Program;
  std::string Module;
  std::vector<std::string> Switches;
};

} // namespace gsohc

#endif
