//===- Scratch.h - A temporary directory ------------------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_SUPPORT_SCRATCH_H
#define GSOHC_TOOLS_GSOHC_SUPPORT_SCRATCH_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>
#include <utility>

namespace gsohc {

/// A directory that is removed, with its contents, along with this object.
/// If the process is killed, the next one removes it.
class Scratch {
public:
  static llvm::Expected<Scratch> create();
  Scratch(Scratch &&Other) noexcept
      : Path(std::exchange(Other.Path, "")), Lock(Other.Lock) {}
  ~Scratch();

  const std::string &path() const { return Path; }
  std::string file(const llvm::Twine &Name) const {
    return (Path + "/" + Name).str();
  }

private:
  Scratch(std::string Path, int Lock) : Path(std::move(Path)), Lock(Lock) {}

  std::string Path;
  int Lock;
};

} // namespace gsohc

#endif
