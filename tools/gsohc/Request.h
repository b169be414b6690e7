//===- Request.h - What the command line asks for ---------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_REQUEST_H
#define GSOHC_TOOLS_GSOHC_REQUEST_H

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

struct Profile;

/// One of several equal parts of the work.
struct Shard {
  /// From 0.
  unsigned Index = 0;
  unsigned Count = 1;

  bool contains(size_t Position) const { return Position % Count == Index; }
};

enum class FixMode { None, Diff, Write };
enum class OutputFormat { Text, Json, Sarif, Html };

struct Request {
  /// The directory of the compilation database; empty to search for one.
  std::string BuildDirectory;
  /// Files and folders.
  std::vector<std::string> Files;
  /// The globs of --exclude.
  std::vector<std::string> Exclusions;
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
  /// Options of checks to turn on, as CHECK.OPTION, or to set, with =VALUE.
  std::vector<std::string> Switches;
  FixMode Fixes = FixMode::None;
  std::string ExportFile;
  OutputFormat Format = OutputFormat::Text;
  std::optional<std::string> ChangedSince;
  /// What the file of --profile holds.
  std::shared_ptr<const Profile> Run;
  std::optional<std::string> MinCost;
  std::optional<std::string> MinGain;
  std::optional<std::string> BaselineFile;
  /// Whether the baseline is to be written, and not applied.
  bool WritesBaseline = false;

  /// The parts of the installation.
  std::string Executable;
  std::string ClangTidy;
  std::string Module;
  std::string Headers;
  std::string Manual;
};

struct ProfileRequest {
  /// The program and its arguments.
  std::vector<std::string> Command;
  std::string OutputFile;
  /// Empty for no timeline.
  std::string TimelineFile;
  bool HashesCopies = false;
  bool RecordsDevice = true;
  /// The most lines in a table.
  unsigned Top = 0;
  /// The profiler library of the installation.
  std::string Library;
};

struct TrialRequest {
  /// Lines for the shell. Compare may be empty.
  std::string Build, Run, Compare;
  std::chrono::steady_clock::time_point Deadline;
  /// Empty for standard output.
  std::string PatchFile;
};

} // namespace gsohc

#endif
