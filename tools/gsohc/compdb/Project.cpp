//===- Project.cpp - The translation units that a request is about --------===//

#include "tools/gsohc/compdb/Project.h"
#include "analysis/index/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

/// The nearest database in or above \p Start, or in a `build` there.
static std::string searchUpwards(StringRef Start) {
  for (; !Start.empty(); Start = sys::path::parent_path(Start))
    for (const std::string &Candidate :
         {Start.str(), absolutePath("build", Start)})
      if (sys::fs::exists(absolutePath(DatabaseName, Candidate)))
        return Candidate;
  return "";
}

/// Whether a database that the user did not name has to do with \p Named.
static bool isAbout(ArrayRef<CompileCommand> Commands, const Scope &Named) {
  return (all_of(Named.Files, isHeader) && Named.FolderSources.empty()) ||
         any_of(Commands, [&](const CompileCommand &Command) {
           const std::string Path = realPath(Command.Filename);
           return Named.Files.contains(Path) || Named.isInFolder(Path);
         });
}

/// The files that make up a project without a database.
static std::vector<std::string> listFiles(const Request &Asked,
                                          const Scope &Named) {
  std::vector<std::string> Files;
  copy_if(Asked.Files, std::back_inserter(Files),
          [](StringRef Name) { return !sys::fs::is_directory(Name); });
  // Only the whole program needs the callers in an excluded file.
  for (const std::string &Path : Named.FolderSources.empty() && Files.empty()
                                     ? Named.FolderHeaders
                                     : Named.FolderSources)
    if (Asked.IsWholeProgram || Asked.IsLibrary || !Named.excludes(Path))
      Files.push_back(Path);
  return Files;
}

static std::vector<CompileCommand> inventCommands(ArrayRef<std::string> Files) {
  std::vector<CompileCommand> Commands;
  for (const std::string &File : Files) {
    std::vector<std::string> Words = {"nvcc"};
    if (isHeader(File))
      append_values(Words, "-x", "cu");
    Commands.emplace_back(realPath("."), absolutePath(File), Words, "");
  }
  return Commands;
}

Expected<Project> loadProject(const Request &Asked) {
  Expected<Scope> Named = Scope::create(Asked);
  if (!Named)
    return Named.takeError();

  const bool NeedsDatabase = !Asked.BuildDirectory.empty() ||
                             Asked.Files.empty() || Asked.SkipsUnbuilt;
  std::string Directory;
  if (!Asked.BuildDirectory.empty())
    Directory = realPath(Asked.BuildDirectory);
  else if (NeedsDatabase)
    Directory = searchUpwards(realPath("."));
  else if (!Asked.HasFlags)
    Directory = searchUpwards(realPath(Asked.Files.front()));
  if (Directory.empty() && NeedsDatabase)
    return createStringError("found no " + DatabaseName + "; " +
                             HowToWriteDatabase);

  // Ahead of the reading, so that a change in between shows later.
  const std::string Database = absolutePath(DatabaseName, Directory);
  const uint64_t DatabaseHash = hashFile(Database);
  std::vector<CompileCommand> Commands;
  if (!Directory.empty())
    if (Error Failure = readDatabase(Directory).moveInto(Commands))
      return Failure;
  if (!NeedsDatabase && !isAbout(Commands, *Named))
    Directory.clear();
  if (Directory.empty())
    Commands = inventCommands(listFiles(Asked, *Named));

  Expected<ClangDatabase> Translated =
      translateDatabase(Commands, Asked.Flags, Asked.Headers);
  if (!Translated)
    return Translated.takeError();
  if (Translated->Commands.empty())
    return createStringError(
        "found no C, C++ or CUDA file" +
        (" in '" + (Directory.empty() ? Asked.Files.front() : Database) + "'"));
  if (!Directory.empty())
    Translated->Inputs[Database] = DatabaseHash;
  return Project{std::move(*Translated), Directory, std::move(*Named)};
}

} // namespace gsohc
