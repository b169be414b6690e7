//===- Project.cpp - The translation units that a request is about --------===//

#include "tools/gsohc/compdb/Project.h"
#include "analysis/index/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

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

static bool isHeader(StringRef File) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl"},
                      sys::path::extension(File));
}

bool isSourceOrHeader(StringRef File) {
  return isHeader(File) ||
         is_contained({".cu", ".c", ".cc", ".cpp", ".cxx", ".c++", ".C"},
                      sys::path::extension(File));
}

/// Whether a database that the user did not name has to do with \p Files.
static bool isAbout(ArrayRef<CompileCommand> Commands,
                    ArrayRef<std::string> Files) {
  std::set<std::string> Named;
  for (const std::string &File : Files)
    Named.insert(realPath(File));
  return all_of(Files, isHeader) ||
         any_of(Commands, [&](const CompileCommand &Command) {
           return Named.contains(realPath(Command.Filename));
         });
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
  for (const std::string &File : Asked.Files)
    if (!sys::fs::is_regular_file(File))
      return createStringError(
          "'" + File + "' " +
          (sys::fs::exists(File) ? "is not a file" : "does not exist"));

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
  if (!NeedsDatabase && !isAbout(Commands, Asked.Files))
    Directory.clear();
  if (Directory.empty())
    Commands = inventCommands(Asked.Files);

  Expected<ClangDatabase> Translated =
      translateDatabase(Commands, Asked.Flags, Asked.Headers);
  if (!Translated)
    return Translated.takeError();
  if (Translated->Commands.empty())
    return createStringError(
        "found no C, C++ or CUDA file" +
        (Directory.empty() ? "" : " in '" + Database + "'"));
  if (!Directory.empty())
    Translated->Inputs[Database] = DatabaseHash;
  return Project{std::move(*Translated), Directory};
}

} // namespace gsohc
