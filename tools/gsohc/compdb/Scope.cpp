//===- Scope.cpp - The files that the user asks about ---------------------===//

#include "tools/gsohc/compdb/Scope.h"
#include "analysis/index/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

bool isHeader(StringRef File) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl"},
                      sys::path::extension(File));
}

bool isSourceOrHeader(StringRef File) {
  return isHeader(File) ||
         is_contained({".cu", ".c", ".cc", ".cpp", ".cxx", ".c++", ".C"},
                      sys::path::extension(File));
}

Error Scope::addExclusion(StringRef Glob) {
  auto Compile = [&](StringRef Text,
                     std::optional<GlobPattern> &Into) -> Error {
    // `*` fits slashes too, so only the case of no folder at all is special.
    const std::string Expanded = join(to_vector(split(Text, "**/")), "{,*/}");
    if (Error Failure = GlobPattern::create(*Texts->insert(Expanded).first,
                                            /*MaxSubPatterns=*/1024)
                            .moveInto(Into))
      return createStringError("--exclude: '" + Glob +
                               "': " + toString(std::move(Failure)));
    return Error::success();
  };
  if (Glob.empty())
    return createStringError("--exclude needs a glob");
  const StringRef Text = Glob == "/" ? Glob : Glob.rtrim('/');
  const size_t Wildcard = Text.find_first_of("*?[{\\");
  // A name such as `v[2]` may be meant as it is.
  if (Wildcard != StringRef::npos && sys::fs::exists(Text))
    Exclusions.push_back({realPath(Text)});
  const size_t Literal =
      Wildcard == StringRef::npos ? Text.size() : Text.rfind('/', Wildcard) + 1;
  Exclusion &Added = Exclusions.emplace_back();
  Added.Base = realPath(Literal ? Text.take_front(Literal) : ".");
  Added.FitsTop = Text.starts_with("*/");
  if (Literal != Text.size())
    if (Error Failure = Compile(Text.drop_front(Literal), Added.Below))
      return Failure;
  return Text.contains('/') ? Error::success() : Compile(Text, Added.Name);
}

bool Scope::excludes(StringRef Path) const {
  return any_of(Exclusions, [&](const Exclusion &Each) {
    if (Each.Name)
      for (const StringRef Name :
           split(Path.drop_front(commonAncestor(Current, Path).size()), '/'))
        if (!Name.empty() && Each.Name->match(Name))
          return true;
    if (!isWithin(Path, Each.Base))
      return false;
    if (!Each.Below)
      return true;
    // The dot lets `*/vendor/*` fit a folder at the top.
    const std::string Dotted = "./" + relativePath(Path, Each.Base);
    for (StringRef Part = Dotted; Part.size() > 2;
         Part = sys::path::parent_path(Part))
      if (Each.Below->match(Part.drop_front(2)) ||
          (Each.FitsTop && Each.Below->match(Part)))
        return true;
    return false;
  });
}

bool Scope::isInFolder(const std::string &Path) const {
  // The lists also have the files that links in the folders lead to.
  return FolderSources.contains(Path) || FolderHeaders.contains(Path) ||
         any_of(Folders, [&](StringRef Top) { return isWithin(Path, Top); });
}

Error Scope::list(const std::string &Folder) {
  std::error_code Failure;
  for (sys::fs::directory_iterator
           It(Folder, Failure, /*follow_symlinks=*/false),
       End;
       It != End && !Failure; It.increment(Failure)) {
    const std::string &Path = It->path();
    if (sys::path::filename(Path).starts_with('.'))
      continue;
    const bool IsLink = sys::fs::is_symlink_file(Path);
    if (!IsLink && sys::fs::is_directory(Path)) {
      if (sys::fs::exists(Path + "/CMakeCache.txt") &&
          !sys::fs::exists(Path + "/CMakeLists.txt"))
        continue;
      if (sys::path::filename(Path) != "CMakeFiles")
        if (Error Nested = list(Path))
          return Nested;
    } else if (isSourceOrHeader(Path) && sys::fs::is_regular_file(Path) &&
               !(IsLink && excludes(Path))) {
      (isHeader(Path) ? FolderHeaders : FolderSources).insert(realPath(Path));
    }
  }
  return Failure && !excludes(Folder) ? createFileError(Folder, Failure)
                                      : Error::success();
}

/// Splits at the commas that are not in braces.
static std::vector<StringRef> splitList(StringRef List) {
  std::vector<StringRef> Globs;
  size_t Start = 0;
  int Depth = 0;
  for (const auto [Position, C] : enumerate(List)) {
    Depth += (C == '{') - (C == '}');
    if (C == ',' && Depth == 0)
      Globs.push_back(List.slice(std::exchange(Start, Position + 1), Position));
  }
  Globs.push_back(List.substr(Start));
  return Globs;
}

Expected<Scope> Scope::create(const Request &Asked) {
  Scope Result;
  Result.Current = realPath(".");
  for (const std::string &List : Asked.Exclusions)
    for (const StringRef Glob :
         sys::fs::exists(List) ? std::vector<StringRef>{List} : splitList(List))
      if (Error Failure = Result.addExclusion(Glob))
        return Failure;
  for (const std::string &Name : Asked.Files) {
    if (sys::fs::is_regular_file(Name)) {
      Result.Files.insert(realPath(Name));
      continue;
    }
    if (!sys::fs::is_directory(Name))
      return createStringError("'" + Name + "' " +
                               (sys::fs::exists(Name)
                                    ? "is neither a file nor a folder"
                                    : "does not exist"));
    const std::string Real = realPath(Name);
    Result.Folders.emplace_back(Real == "/" ? Real
                                            : StringRef(Real).rtrim('/'));
    if (Error Failure = Result.list(Result.Folders.back()))
      return Failure;
  }
  return Result;
}

} // namespace gsohc
