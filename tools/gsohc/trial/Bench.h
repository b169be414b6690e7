//===- Bench.h - The original and the fixed program, side by side -*- C++
//-*-===//

#ifndef GSOHC_TOOLS_GSOHC_TRIAL_BENCH_H
#define GSOHC_TOOLS_GSOHC_TRIAL_BENCH_H

#include "tools/gsohc/Request.h"
#include "tools/gsohc/trial/ExpectedText.h"
#include "tools/gsohc/trial/ProjectCopy.h"
#include "tools/gsohc/trial/Timings.h"

namespace gsohc {

class Bench {
public:
  using Edits = std::map<std::string, EditedFile>;

  /// \p Root holds the current directory and every file to edit.
  Bench(const TrialRequest &Asked, const Scratch &Place,
        const std::string &Root, std::set<std::string> Includers);

  /// Builds the original in both copies, and learns its output. Fails if it
  /// does not build or run.
  llvm::Error prepare();

  /// Builds with \p Files, and runs both programs in turn until the result is
  /// clear or \p Deadline comes. Fails if the original does.
  llvm::Expected<Trial> measure(const Edits &Files, Clock::time_point Deadline);

  /// Whether the build command fails if each of \p Files has an error.
  llvm::Expected<bool> compiles(Edits Files);

private:
  /// By the name of the stream or the file.
  using Outputs = std::map<std::string, std::string>;
  struct Run : Execution {
    Outputs Written;
  };

  llvm::Expected<Execution> build(const ProjectCopy &Copy,
                                  Clock::time_point Deadline);
  llvm::Expected<Run> run(const ProjectCopy &Copy, Clock::time_point Deadline);
  /// Fails unless the run succeeds or is cut short.
  llvm::Expected<Run> runOriginal(const ProjectCopy &Copy,
                                  Clock::time_point Deadline);
  void findOutputFiles(
      const std::map<std::string, std::pair<uint64_t, int64_t>> &Before);
  llvm::Error calibrate();
  /// Empty if there is no difference.
  llvm::Expected<std::string> compare(const Run &Wanted, const Run &Actual,
                                      Clock::time_point Deadline);
  std::string findDifference(const Run &Actual) const;
  /// Nothing if the pair went well. Its times are then in \p Times.
  llvm::Expected<std::optional<Trial>>
  runPair(bool IsFixedFirst, Clock::time_point Deadline, Timings &Times);

  const TrialRequest &Asked;
  const Scratch &Place;
  const std::string Root, Current;
  const std::set<std::string> Includers;
  const Shell Commands;
  const ProjectCopy Original, Fixed;
  /// The text of the fixed copy's files at its last build, if that succeeded.
  std::vector<std::string> Built;
  /// The files that a run writes, and what they held before the first.
  std::map<std::string, std::optional<std::string>> OutputFiles;
  std::map<std::string, ExpectedText> Texts;
  Clock::duration Slowest{};
};

} // namespace gsohc

#endif
