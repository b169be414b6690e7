//===- Paths.cpp - Absolute and relative paths ----------------------------===//

#include "analysis/index/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace gsohc {

std::string absolutePath(const Twine &Path, StringRef Directory) {
  SmallString<256> Result(Path.str());
  if (!Directory.empty() && sys::path::is_relative(Result)) {
    Result = Directory;
    sys::path::append(Result, Path);
  }
  // Without a current directory, whoever opens the path reports the failure.
  std::ignore = sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result);
  return std::string(Result);
}

std::string realPath(const Twine &Path, StringRef Directory) {
  const std::string Absolute = absolutePath(Path, Directory);
  std::error_code Failure;
  const std::string Real = std::filesystem::weakly_canonical(Absolute, Failure);
  return Failure ? Absolute : Real;
}

bool isWithin(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory.rtrim('/')) &&
         (Path.empty() || Path.starts_with('/'));
}

StringRef commonAncestor(StringRef Left, StringRef Right) {
  while (!Left.empty() && !isWithin(Right, Left))
    Left = sys::path::parent_path(Left);
  return Left;
}

std::string relativePath(StringRef Path, StringRef Directory) {
  return std::filesystem::path(Path.str()).lexically_relative(Directory.str());
}

std::vector<std::string> configFilesOf(StringRef File) {
  SmallString<256> Normal(File);
  sys::path::remove_dots(Normal, /*remove_dot_dot=*/true);
  std::vector<std::string> Paths;
  for (File = Normal; !(File = sys::path::parent_path(File)).empty();)
    Paths.push_back(absolutePath(".clang-tidy", File));
  return Paths;
}

} // namespace gsohc
