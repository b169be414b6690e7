//===- Main.cpp - The command line of gsohc -------------------------------===//

#include "analysis/index/Paths.h"
#include "tools/gsohc/commands/Commands.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/OutputFile.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TimeProfiler.h"
#include <csignal>

using namespace llvm;
using namespace gsohc;

static cl::SubCommand Check("check",
                            "Run the cuda-* checks, and apply their fixes");
static cl::SubCommand Compdb("compdb",
                             "Translate nvcc's commands for clang-tidy");
static cl::SubCommand Dump("dump", "Print what the analysis sees of FILE");
static cl::SubCommand Explain("explain",
                              "Say why the calls at FILE[:LINE] stay");
static cl::SubCommand Index("index", "Analyse across files, for the module");
static cl::SubCommand Profile("profile",
                              "Measure a program's CUDA calls by source line");
static cl::SubCommandGroup OnSources = {&Check, &Compdb, &Dump, &Explain,
                                        &Index};
static cl::SubCommandGroup Analysing = {&Check, &Explain, &Index};
static cl::OptionCategory Category("gsohc options");

static cl::list<std::string>
    Files(cl::Positional, cl::desc("[FILE...] [-- FLAGS]"), cl::sub(Check),
          cl::sub(Compdb), cl::sub(Dump), cl::sub(Index), cl::cat(Category));
static cl::list<std::string>
    Places(cl::Positional, cl::desc("FILE[:LINE] [FILE...] [-- FLAGS]"),
           cl::sub(Explain), cl::cat(Category));
static cl::opt<std::string> BuildDirectory(
    "p",
    cl::desc("The directory of compile_commands.json (default: the nearest)"),
    cl::value_desc("dir"), cl::sub(OnSources), cl::cat(Category));
static cl::list<std::string>
    ExtraArguments("extra-arg", cl::desc("A flag to add to every command"),
                   cl::value_desc("flag"), cl::sub(OnSources),
                   cl::cat(Category));
static cl::opt<bool> SkipUnbuilt(
    "skip-unbuilt",
    cl::desc("Need a database, and skip the files that it does not read"),
    cl::sub(Check), cl::cat(Category));
static cl::opt<bool>
    WholeProgram("whole-program",
                 cl::desc("No other code calls or includes this code"),
                 cl::sub(Analysing), cl::cat(Category));
static cl::opt<bool>
    Library("library",
            cl::desc("Other code calls this code, but includes none of it"),
            cl::sub(Analysing), cl::cat(Category));
static cl::opt<unsigned>
    Jobs("j", cl::desc("Files to parse at once (default: one per core)"),
         cl::value_desc("n"), cl::Prefix, cl::sub(Analysing),
         cl::cat(Category));
static cl::opt<std::string> ClangTidyProgram(
    "clang-tidy",
    cl::desc("The clang-tidy to run (default: see gsohc --version)"),
    cl::value_desc("program"), cl::init(GSOHC_CLANG_TIDY), cl::sub(Analysing),
    cl::cat(Category));
static cl::opt<std::string> TimeTraceFile(
    "time-trace",
    cl::desc("Write where gsohc spends its time as a Chrome trace"),
    cl::value_desc("file"), cl::sub(Analysing), cl::cat(Category));
static cl::opt<std::string> ShardText("shard",
                                      cl::desc("Do part I of N of the work"),
                                      cl::value_desc("I/N"), cl::init("1/1"),
                                      cl::sub(Check), cl::sub(Index),
                                      cl::cat(Category));
static cl::opt<std::string>
    Checks("checks", cl::desc("Globs that follow those of .clang-tidy"),
           cl::value_desc("globs"), cl::sub(Check), cl::cat(Category));
static cl::opt<bool> Fix("fix", cl::desc("Apply the fixes"), cl::sub(Check),
                         cl::cat(Category));
static cl::opt<bool> Diff("diff", cl::desc("Print the fixes as a patch"),
                          cl::sub(Check), cl::cat(Category));
static cl::opt<std::string> ExportFixes("export-fixes",
                                        cl::desc("Write the findings as YAML"),
                                        cl::value_desc("file"), cl::sub(Check),
                                        cl::cat(Category));
static cl::opt<OutputFormat> Format(
    "format", cl::desc("How to print the findings"),
    cl::values(clEnumValN(OutputFormat::Text, "text",
                          "As clang-tidy does (default)"),
               clEnumValN(OutputFormat::Json, "json", "JSON, for scripts"),
               clEnumValN(OutputFormat::Sarif, "sarif", "SARIF 2.1.0")),
    cl::sub(Check), cl::cat(Category));
static cl::opt<std::string> ChangedSince(
    "changed-since",
    cl::desc(
        "Report only on lines changed since the branch left this revision"),
    cl::value_desc("rev"), cl::sub(Check), cl::cat(Category));
static cl::opt<std::string>
    ProfileFile("profile",
                cl::desc("Rank the findings by a file of 'gsohc profile'"),
                cl::value_desc("file"), cl::sub(Check), cl::cat(Category));
static cl::opt<std::string>
    MinCost("min-cost",
            cl::desc("Hide findings that cost less, as in 2ms or 1%"),
            cl::value_desc("time"), cl::sub(Check), cl::cat(Category));

static cl::opt<bool>
    Summary("summary", cl::desc("Count the refusals of all files by code"),
            cl::sub(Explain), cl::cat(Category));

static cl::opt<std::string> GraphRoot(
    "graph",
    cl::desc("Print this function's control flow, with its callees inlined"),
    cl::value_desc("function"), cl::sub(Dump), cl::cat(Category));

static cl::list<std::string> Command(cl::Positional,
                                     cl::desc("-- PROGRAM [ARGUMENT...]"),
                                     cl::sub(Profile), cl::cat(Category));
static cl::opt<std::string> OutputFile(
    "o", cl::desc("Where to write the profile (default: gsohc-profile.json)"),
    cl::value_desc("file"), cl::init("gsohc-profile.json"), cl::sub(Profile),
    cl::cat(Category));
static cl::opt<bool>
    Transfers("transfers",
              cl::desc("Find copies of what the destination holds (slow)"),
              cl::sub(Profile), cl::cat(Category));
static cl::opt<std::string>
    TimelineFile("timeline",
                 cl::desc("Also write calls and kernels as a Chrome trace"),
                 cl::value_desc("file"), cl::sub(Profile), cl::cat(Category));
static cl::opt<unsigned> Top("top",
                             cl::desc("Lines in each table (default: 10)"),
                             cl::value_desc("n"), cl::init(10),
                             cl::sub(Profile), cl::cat(Category));
static cl::opt<std::string>
    ShownFile("show",
              cl::desc("Print the tables of a profile, and run nothing"),
              cl::value_desc("file"), cl::sub(Profile), cl::cat(Category));

static const cl::extrahelp MoreHelp(R"(
EXAMPLES:

  gsohc check -p build                     Report on a project
  gsohc check -p build --fix               Edit its files
  gsohc check a.cu b.cu -- -Iinclude       With flags, and no database
  gsohc check --changed-since=origin/main --format=sarif
  gsohc explain src/main.cu:42
  gsohc profile -- ./app ARGUMENTS         Measure a run, then rank by it:
  gsohc check --profile=gsohc-profile.json --min-cost=1%

EXIT STATUS:

  0 for success, 1 if 'check' has findings, 2 for an error.
  'profile' exits as the program does.
)");

static Expected<Shard> parseShard(StringRef Text) {
  auto [Number, Count] = Text.split('/');
  unsigned I = 0, N = 0;
  if (Number.getAsInteger(10, I) || Count.getAsInteger(10, N) || I < 1 || I > N)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Text + "'");
  return Shard{I - 1, N};
}

static std::string executable() {
  return sys::fs::getMainExecutable("gsohc", &Category);
}

static std::string installed(StringRef Path) {
  return absolutePath(
      Path, sys::path::parent_path(sys::path::parent_path(executable())));
}

static constexpr StringLiteral Module = "lib/libGSOHCTidy.so";
static constexpr StringLiteral Profiler = "lib/libGSOHCProfiler.so";

static void printVersion(raw_ostream &Out) {
  auto Describe = [](const std::string &Path) {
    return sys::fs::exists(Path) ? Path : Path + " (missing)";
  };
  Out << "gsohc " GSOHC_VERSION "\n"
      << "  LLVM:       " LLVM_VERSION_STRING "\n"
      << "  clang-tidy: " << Describe(GSOHC_CLANG_TIDY) << '\n'
      << "  module:     " << Describe(installed(Module)) << '\n'
      << "  profiler:   " << Describe(installed(Profiler)) << '\n';
}

static Error locateInstallation(Request &Asked) {
  Asked.Executable = executable();
  Asked.Module = installed(Module);
  Asked.Headers = installed("share/gsohc/include");
  const ErrorOr<std::string> Program =
      ClangTidyProgram.empty()
          ? std::make_error_code(std::errc::invalid_argument)
          : sys::findProgramByName(ClangTidyProgram);
  if (!Program)
    return createFileError(ClangTidyProgram, Program.getError());
  Asked.ClangTidy = *Program;
  return Error::success();
}

static Expected<ExitCode> explain(Request &Asked) {
  Asked.Files = Places;
  if (Summary)
    return runSummary(Asked);
  if (!Places.empty() && sys::fs::is_regular_file(Places.front()))
    return runExplain(Asked, std::nullopt);
  auto [File, Number] = Places.empty() ? std::pair<StringRef, StringRef>()
                                       : StringRef(Places.front()).rsplit(':');
  unsigned Line = 0;
  if (Number.getAsInteger(10, Line))
    return createStringError(
        "'explain' takes FILE:LINE, or a FILE that exists");
  Asked.Files.front() = File;
  return runExplain(Asked, Line);
}

/// \p Rest is what follows `--`.
static Expected<ExitCode> profile(ArrayRef<std::string> Rest) {
  if (ShownFile.getNumOccurrences()) {
    if (!Command.empty() || !Rest.empty() || Transfers ||
        OutputFile.getNumOccurrences() || TimelineFile.getNumOccurrences())
      return createStringError("--show runs nothing, and takes only --top");
    return showProfile(ShownFile, Top);
  }
  // Without the `--`, gsohc would take the program's options for its own.
  if (!Command.empty() || Rest.empty())
    return createStringError("'profile' takes '-- PROGRAM [ARGUMENT...]'");
  return runProfile(
      {Rest, OutputFile, TimelineFile, Transfers, Top, installed(Profiler)});
}

/// An empty value, as from an unset variable, is not the same as no option.
static std::optional<std::string> ifGiven(const cl::opt<std::string> &Option) {
  if (Option.getNumOccurrences() == 0)
    return std::nullopt;
  return Option.getValue();
}

static Expected<ExitCode> run(Request &Asked) {
  if (Profile)
    return profile(Asked.Flags);
  if (Diff && Format != OutputFormat::Text)
    return createStringError("--diff and --format both need standard output");
  if (Fix && Diff)
    return createStringError("--fix and --diff exclude each other");
  Asked.BuildDirectory = BuildDirectory;
  Asked.Files = Files;
  Asked.SkipsUnbuilt = SkipUnbuilt;
  Asked.Flags.insert(Asked.Flags.begin(), ExtraArguments.begin(),
                     ExtraArguments.end());
  if (WholeProgram && Library)
    return createStringError(
        "--whole-program and --library exclude each other");
  Asked.IsWholeProgram = WholeProgram;
  Asked.IsLibrary = Library;
  Asked.Jobs = Jobs;
  Asked.Checks = Checks;
  Asked.Fixes = Fix ? FixMode::Write : Diff ? FixMode::Diff : FixMode::None;
  Asked.ExportFile = ExportFixes;
  Asked.Format = Format;
  Asked.ChangedSince = ifGiven(ChangedSince);
  Asked.ProfileFile = ifGiven(ProfileFile);
  Asked.MinCost = ifGiven(MinCost);
  if (Error Failure = parseShard(ShardText).moveInto(Asked.Part))
    return Failure;
  if (Error Failure = locateInstallation(Asked))
    return Failure;

  if (Check)
    return runCheck(Asked);
  if (Compdb)
    return runCompdb(Asked);
  if (Dump)
    return runDump(Asked, ifGiven(GraphRoot));
  if (Explain)
    return explain(Asked);
  if (Index)
    return runIndex(Asked);
  return createStringError("expected 'check', 'compdb', 'dump', 'explain', "
                           "'index' or 'profile'; see 'gsohc --help'");
}

static Expected<ExitCode> runWithTimeTrace(Request &Asked) {
  if (TimeTraceFile.getNumOccurrences() == 0)
    return run(Asked);
  if (Error Failure = checkWritable(TimeTraceFile))
    return Failure;
  // Shorter events count only in the totals. This is Clang's default.
  constexpr unsigned LeastMicroseconds = 500;
  timeTraceProfilerInitialize(LeastMicroseconds, "gsohc");
  Expected<ExitCode> Code = run(Asked);
  SmallString<0> Trace;
  raw_svector_ostream Stream(Trace);
  timeTraceProfilerWrite(Stream);
  timeTraceProfilerCleanup();
  if (Error Failure =
          writeOutput(TimeTraceFile, [&](raw_ostream &Out) { Out << Trace; }))
    return joinErrors(Code.takeError(), std::move(Failure));
  return Code;
}

int main(int Argc, const char **Argv) {
  const InitLLVM Init(Argc, Argv);
  // A write past the limit on file sizes is to fail like any other.
  std::signal(SIGXFSZ, SIG_IGN);

  const ArrayRef<const char *> Words(Argv, Argc);
  const size_t NumOwn =
      Words.take_until([](StringRef Word) { return Word == "--"; }).size();
  Request Asked;
  Asked.HasFlags = NumOwn < Words.size();
  append_range(Asked.Flags, Words.drop_front(NumOwn + Asked.HasFlags));

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(printVersion);
  if (!cl::ParseCommandLineOptions(
          NumOwn, Argv,
          "finds, measures and fixes needless waits in CUDA programs\n",
          &errs()))
    return to_underlying(ExitCode::Trouble);

  ExitCode Code = ExitCode::Trouble;
  handleAllErrors(
      runWithTimeTrace(Asked).moveInto(Code),
      [](const ErrorInfoBase &Cause) { complain(Cause.message()); });
  outs().flush();
  if (const std::error_code Failure = outs().error()) {
    outs().clear_error();
    complain("cannot write to standard output: " + Failure.message());
    Code = ExitCode::Trouble;
  }
  return to_underlying(Code);
}
