//===- OutputFile.cpp - Files that the user names for output --------------===//

#include "tools/gsohc/support/OutputFile.h"
#include "analysis/index/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

Error checkWritable(StringRef Path) {
  const std::string Absolute = absolutePath(Path);
  const std::error_code Failure =
      sys::fs::is_directory(Absolute)
          ? std::make_error_code(std::errc::is_a_directory)
          : sys::fs::access(sys::fs::exists(Absolute)
                                ? StringRef(Absolute)
                                : sys::path::parent_path(Absolute),
                            sys::fs::AccessMode::Write);
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error writeOutput(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  std::error_code Failure;
  raw_fd_ostream File(Path, Failure);
  if (!Failure) {
    Write(File);
    File.flush();
    Failure = File.error();
    File.clear_error();
  }
  return Failure ? createFileError(Path, Failure) : Error::success();
}

} // namespace gsohc
