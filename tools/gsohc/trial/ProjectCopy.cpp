//===- ProjectCopy.cpp - A copy of the project to build in ----------------===//

#include "tools/gsohc/trial/ProjectCopy.h"
#include "analysis/index/AtomicFile.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <unistd.h>

using namespace llvm;

namespace gsohc {

namespace fs = std::filesystem;

static constexpr StringLiteral CacheName = "CMakeCache.txt";

/// Visits what \p Root holds, other than \p Skipped and gsohc's index. It
/// follows no link.
static Error walk(const std::string &Root, StringRef Skipped,
                  function_ref<Error(const fs::directory_entry &)> Visit) {
  std::error_code Failure;
  for (fs::recursive_directory_iterator
           It(Root, fs::directory_options::skip_permission_denied, Failure),
       End;
       It != End && !Failure; It.increment(Failure))
    if (It->path().native() == Skipped || It->path().filename() == ".gsohc")
      It.disable_recursion_pending();
    else if (Error Stopped = Visit(*It))
      return Stopped;
  return Failure ? createFileError(Root, Failure) : Error::success();
}

static fs::file_type typeOf(const fs::directory_entry &Entry) {
  std::error_code Unknown;
  return Entry.symlink_status(Unknown).type();
}

Error ProjectCopy::checkRoom(const std::string &Root, const std::string &Into,
                             unsigned Count) {
  if (Root == "/")
    return createStringError("the current directory and the files to fix have "
                             "no folder in common; run this in the project");
  const ErrorOr<sys::fs::space_info> Space = sys::fs::disk_space(Into);
  if (!Space)
    return createFileError(Into, Space.getError());
  uint64_t Needed = 0;
  return walk(Root, Into, [&](const fs::directory_entry &Entry) -> Error {
    if (uint64_t Size = 0; typeOf(Entry) == fs::file_type::regular &&
                           !sys::fs::file_size(Entry.path().native(), Size))
      Needed += Count * Size;
    if (Needed <= Space->available)
      return Shell::checkSignals();
    return createStringError(
        Twine(Count) + " copies of '" + Root + "' do not fit into the " +
        formatBytes(Space->available) + " of '" + sys::path::parent_path(Into) +
        "'; set TMPDIR to a folder with more room");
  });
}

Error ProjectCopy::linkNeighbours() const {
  if (const std::error_code Failure = sys::fs::create_directories(pathOf(Root)))
    return createFileError(pathOf(Root), Failure);
  for (StringRef Folder = sys::path::parent_path(Root); Folder != "/";
       Folder = sys::path::parent_path(Folder)) {
    // The link fails for the entry that leads to the copy.
    std::error_code Failure;
    for (sys::fs::directory_iterator It(Folder, Failure), End;
         It != End && !Failure; It.increment(Failure))
      std::ignore = sys::fs::create_link(It->path(), pathOf(It->path()));
  }
  return Error::success();
}

Error ProjectCopy::create(const std::string &Skipped, const Shell &Commands,
                          Clock::time_point Deadline) const {
  if (Error Failure = linkNeighbours())
    return Failure;
  std::set<std::string> BuildFolders;
  auto Copy = [&](const fs::directory_entry &Entry) -> Error {
    const std::string &From = Entry.path().native();
    const std::string To = pathOf(From);
    const fs::file_type Type = typeOf(Entry);
    std::error_code Failure;
    if (Type == fs::file_type::directory) {
      fs::create_directory(To, Failure);
    } else if (Type == fs::file_type::symlink) {
      const fs::path Target = fs::read_symlink(From, Failure);
      const std::string Real = realPath(Target.native());
      fs::create_symlink(Target.is_absolute() && isWithin(Real, Root)
                             ? pathOf(Real)
                             : Target.native(),
                         To, Failure);
    } else if (Type == fs::file_type::regular &&
               access(From.c_str(), R_OK) == 0 &&
               fs::copy_file(From, To, Failure)) {
      fs::permissions(To, fs::perms::owner_write, fs::perm_options::add,
                      Failure);
      fs::last_write_time(To, Entry.last_write_time(Failure), Failure);
      if (sys::path::filename(From) == CacheName)
        BuildFolders.emplace(sys::path::parent_path(To));
    }
    if (Failure)
      return createFileError(To, Failure);
    if (Clock::now() > Deadline)
      return createStringError("the time ran out while '" + Root +
                               "' was copied");
    return Shell::checkSignals();
  };
  if (Error Failure = walk(Root, Skipped, Copy))
    return Failure;
  return reconfigure(BuildFolders, Commands, Deadline);
}

Error ProjectCopy::reconfigure(const std::set<std::string> &BuildFolders,
                               const Shell &Commands,
                               Clock::time_point Deadline) const {
  for (const std::string &Folder : BuildFolders) {
    const std::string Cache = absolutePath(CacheName, Folder);
    if (Error Failure = writeFile(Cache, relocate(readIfPresent(Cache))))
      return Failure;
  }
  for (const std::string &Folder : BuildFolders) {
    if (any_of(BuildFolders, [&](StringRef Outer) {
          return Outer != Folder && isWithin(Folder, Outer);
        }))
      continue;
    Expected<Execution> Ended = Commands.run("cmake .", Folder, Deadline);
    if (!Ended)
      return Ended.takeError();
    if (!Ended->succeeded())
      warn("CMake cannot configure a copy of '" + hidePrefix(Folder) +
           "': " + hidePrefix(Ended->describeFailure()));
  }
  return Error::success();
}

std::string ProjectCopy::relocate(StringRef Text) const {
  constexpr StringLiteral Separators = " \t\r\n\"'`=;:,()<>|&";
  std::string Result;
  for (size_t Slash; (Slash = Text.find('/')) != StringRef::npos;) {
    Result += Text.take_front(Slash);
    Text = Text.drop_front(Slash);
    const bool IsAbsolute =
        Result.empty() || Separators.contains(Result.back()) ||
        StringRef(Result).ends_with("-I") || StringRef(Result).ends_with("-L");
    // The project's name may hold separators, and a link's may lead to it.
    const StringRef Path = Text.take_front(Text.find_first_of(
        Separators, Text.starts_with(Root) ? Root.size() : 0));
    const std::string Real = IsAbsolute ? realPath(Path) : "";
    if (IsAbsolute && isWithin(Path, Root))
      Result += pathOf(Path);
    else
      Result += IsAbsolute && isWithin(Real, Root) ? pathOf(Real) : Path.str();
    Text = Text.drop_front(Path.size());
  }
  return Result + Text.str();
}

std::string ProjectCopy::hidePrefix(StringRef Text) const {
  return join(to_vector(split(Text, Prefix)), "");
}

Error ProjectCopy::update(const std::map<std::string, EditedFile> &Files,
                          const std::set<std::string> &Includers) const {
  // The file system's own clock may not have moved since the last build.
  auto Touch = [&](StringRef Path) {
    std::error_code Missing;
    fs::last_write_time(pathOf(Path), fs::file_time_type::clock::now(),
                        Missing);
  };
  bool IsChanged = false;
  for (const auto &[Path, File] : Files) {
    const std::string Text = File.after();
    if (readIfPresent(pathOf(Path)) == Text)
      continue;
    if (Error Failure = writeFile(pathOf(Path), Text))
      return Failure;
    Touch(Path);
    IsChanged = true;
  }
  // A link in the copy may lead to a file of the user's.
  for (const std::string &Path : Includers)
    if (IsChanged && isWithin(realPath(pathOf(Path)), pathOf(Root)))
      Touch(Path);
  return Error::success();
}

std::map<std::string, std::pair<uint64_t, int64_t>>
ProjectCopy::listFiles() const {
  std::map<std::string, std::pair<uint64_t, int64_t>> Files;
  consumeError(walk(pathOf(Root), "", [&](const fs::directory_entry &Entry) {
    const std::string &Path = Entry.path().native();
    if (sys::fs::file_status Status; typeOf(Entry) == fs::file_type::regular &&
                                     !sys::fs::status(Path, Status))
      Files[Path.substr(Prefix.size())] = {
          Status.getSize(),
          Status.getLastModificationTime().time_since_epoch().count()};
    return Error::success();
  }));
  return Files;
}

} // namespace gsohc
