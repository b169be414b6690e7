//===- Request.h - What the command line asks for ---------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_REQUEST_H
#define GSOHC_TOOLS_GSOHC_REQUEST_H

#include <optional>
#include <string>
#include <vector>

namespace gsohc {

/// One of several equal parts of the work.
struct Shard {
  /// From 0.
  unsigned Index = 0;
  unsigned Count = 1;

  bool contains(size_t Position) const { return Position % Count == Index; }
};

enum class FixMode { None, Diff, Write };
enum class OutputFormat { Text, Json, Sarif };

struct Request {
  /// The directory of the compilation database; empty to search for one.
  std::string BuildDirectory;
  std::vector<std::string> Files;
  /// Whether Files need a database, which may leave some of them out.
  bool SkipsUnbuilt = false;
  /// The values of --extra-arg, and what follows `--`.
  std::vector<std::string> Flags;
  /// Whether there is a `--`.
  bool HasFlags = false;
  bool IsWholeProgram = false;
  bool IsLibrary = false;
  unsigned Jobs = 0;
  Shard Part;

  /// The globs of --checks.
  std::string Checks;
  FixMode Fixes = FixMode::None;
  std::string ExportFile;
  OutputFormat Format = OutputFormat::Text;
  std::optional<std::string> ChangedSince;
  std::optional<std::string> ProfileFile;
  std::optional<std::string> MinCost;

  /// The parts of the installation.
  std::string Executable;
  std::string ClangTidy;
  std::string Module;
  std::string Headers;
};

struct ProfileRequest {
  /// The program and its arguments.
  std::vector<std::string> Command;
  std::string OutputFile;
  /// Empty for no timeline.
  std::string TimelineFile;
  bool HashesCopies = false;
  /// The most lines in a table.
  unsigned Top = 0;
  /// The profiler library of the installation.
  std::string Library;
};

} // namespace gsohc

#endif
