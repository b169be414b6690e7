//===- TailCalls.h - The frames that tail calls leave out -------*- C++ -*-===//
///
/// \file
/// A function that ends in a wait jumps to it, and so is not on the stack. The
/// call sites in its debug information tell which jump that was.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_TAILCALLS_H
#define GSOHC_TOOLS_GSOHC_PROFILE_TAILCALLS_H

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

namespace gsohc {

class TailCalls {
public:
  /// A file that cannot be read has no tail calls.
  explicit TailCalls(llvm::StringRef Path);

  /// The return addresses that are missing below \p Return, from the innermost
  /// outwards. \p Inner is that of the next frame, if it is in this file; one
  /// without debug information is taken to be the function \p Api. Empty unless
  /// all chains of jumps that lead there have the same lines.
  std::vector<uint64_t> below(uint64_t Return, std::optional<uint64_t> Inner,
                              llvm::StringRef Api);

private:
  using Chain = std::vector<uint64_t>;
  using Lines = std::vector<std::pair<std::string, uint32_t>>;
  struct Search;

  llvm::DWARFDie functionAt(uint64_t Address);
  llvm::DWARFDie definitionOf(llvm::DWARFDie Callee);
  Lines linesOf(const Chain &Jumps);
  /// At most two of the chains that start with the callee of \p Call.
  std::vector<Chain> follow(llvm::DWARFDie Call, Search &State);

  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  std::unique_ptr<llvm::DWARFContext> Debug;
  std::multimap<llvm::StringRef, uint64_t> Symbols;
};

} // namespace gsohc

#endif
