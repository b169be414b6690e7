//===- SourceFiles.h - From byte offsets to lines ---------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_SOURCEFILES_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_SOURCEFILES_H

#include "tools/gsohc/output/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"
#include <set>

namespace gsohc {

/// Lines and columns count from 1.
struct TextPosition {
  unsigned Line = 1;
  unsigned Byte = 1;
  unsigned CodePoint = 1;
};

/// A real path and a line.
using SourceLine = std::pair<std::string, unsigned>;

/// Reads each file once. One that cannot be read is empty.
class SourceFiles {
public:
  TextPosition position(llvm::StringRef Path, size_t Offset);
  /// The offset of the first character of a line that is not blank.
  size_t startOfCode(const SourceLine &Line);

  /// The offset past the statement or argument that starts at \p Offset. For
  /// one with a block, or for a directive, that is the end of its first line.
  size_t endOfCode(llvm::StringRef Path, size_t Offset);
  llvm::StringRef text(llvm::StringRef Path) { return open(Path).getBuffer(); }

  /// The lines of the statement that \p Found points at, which may be a loop,
  /// and those that its fix replaces in full.
  std::set<SourceLine> linesOf(const Diagnostic &Found);

private:
  const llvm::MemoryBuffer &open(llvm::StringRef Path);

  llvm::SourceMgr Buffers;
  llvm::StringMap<unsigned> Ids;
};

} // namespace gsohc

#endif
