//===- Main.cpp - The command line of gsohc -------------------------------===//

#include "analysis/index/Spelling.h"
#include "tools/gsohc/commands/CommandLine.h"
#include "tools/gsohc/profile/Remedies.h"
#include "tools/gsohc/support/Console.h"
#include "tools/gsohc/support/OutputFile.h"
#include "tools/gsohc/trial/Candidates.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TimeProfiler.h"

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
static cl::OptionCategory Category("gsohc options");
static ProfileOptions Profiling(Category);
static TryOptions Try(Category);
static cl::SubCommandGroup OnSources = {&Check,   &Compdb, &Dump,
                                        &Explain, &Index,  &Try.Command};
static cl::SubCommandGroup Analysing = {&Check, &Explain, &Index, &Try.Command};
static cl::SubCommandGroup Selecting = {&Check, &Try.Command};

static cl::list<std::string> Files(cl::Positional,
                                   cl::desc("[FILE or FOLDER...] [-- FLAGS]"),
                                   cl::sub(Selecting), cl::sub(Compdb),
                                   cl::sub(Dump), cl::sub(Index),
                                   cl::cat(Category));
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
           cl::value_desc("globs"), cl::sub(Selecting), cl::cat(Category));
static cl::list<std::string>
    Exclusions("exclude", cl::desc("Neither report on nor edit these paths"),
               cl::value_desc("glob"), cl::sub(Selecting), cl::cat(Category));
static cl::opt<std::string>
    BaselineFile("baseline", cl::desc("Pass over the findings in this file"),
                 cl::value_desc("file"), cl::sub(Check), cl::cat(Category));
static cl::opt<std::string>
    NewBaselineFile("write-baseline",
                    cl::desc("Accept the findings, in a file for --baseline"),
                    cl::value_desc("file"), cl::sub(Check), cl::cat(Category));
static cl::opt<bool> Fix("fix", cl::desc("Apply the fixes"), cl::sub(Check),
                         cl::cat(Category));
static cl::opt<bool> Diff("diff", cl::desc("Print the fixes as a patch"),
                          cl::sub(Check), cl::cat(Category));
static cl::opt<std::string> ExportFixes("export-fixes",
                                        cl::desc("Write the findings as YAML"),
                                        cl::value_desc("file"), cl::sub(Check),
                                        cl::cat(Category));
static cl::opt<std::string>
    Format("format", cl::desc("text (the default), json, sarif or html"),
           cl::value_desc("format"), cl::init("text"), cl::sub(Check),
           cl::cat(Category));
static cl::opt<std::string> ChangedSince(
    "changed-since",
    cl::desc(
        "Report only on lines changed since the branch left this revision"),
    cl::value_desc("rev"), cl::sub(Selecting), cl::cat(Category));
static cl::opt<std::string>
    ProfileFile("profile",
                cl::desc("Rank the findings by a file of 'gsohc profile'"),
                cl::value_desc("file"), cl::sub(Selecting), cl::cat(Category));
static cl::opt<std::string>
    MinCost("min-cost",
            cl::desc("Hide findings that cost less, as in 2ms or 1%"),
            cl::value_desc("time"), cl::sub(Selecting), cl::cat(Category));
static cl::opt<std::string>
    MinGain("min-gain",
            cl::desc("Hide findings whose fix should save less, as in 1%"),
            cl::value_desc("time"), cl::sub(Selecting), cl::cat(Category));

static cl::opt<bool>
    Summary("summary", cl::desc("Count the refusals of all files by code"),
            cl::sub(Explain), cl::cat(Category));

static cl::opt<std::string> GraphRoot(
    "graph",
    cl::desc("Print this function's control flow, with its callees inlined"),
    cl::value_desc("function"), cl::sub(Dump), cl::cat(Category));

static cl::opt<std::string>
    FixesFile("export",
              cl::desc("Run nothing, and write the fixes for 'gsohc-run try'"),
              cl::value_desc("file"), cl::sub(Try.Command), cl::cat(Category));

static constexpr StringLiteral Examples = R"(
  gsohc check -p build                     Report on a project
  gsohc check -p build --fix               Edit its files
  gsohc check a.cu b.cu -- -Iinclude       With flags, and no database
  gsohc check --changed-since=origin/main --format=sarif
  gsohc check src --exclude=third_party --baseline=gsohc-baseline.json
  gsohc explain src/main.cu:42
  gsohc profile -- ./app ARGUMENTS         Measure a run, to rank by it
  gsohc check --profile=gsohc-profile.json --min-gain=1%
  gsohc try --build make --run ./app       A patch of the fixes that gain
)";

static constexpr StringLiteral ExitStatus = R"(
EXIT STATUS:

  0 for success, 1 if 'check' has findings, 2 for an error.
  'profile' exits as the program does.
)";

/// The end of the help: the examples of one command, or of all.
static std::string closingHelp(StringRef Command) {
  std::string Shown;
  for (const StringRef Line : split(Examples.trim('\n'), '\n'))
    if (Command.starts_with("-") ||
        Line.starts_with(("  gsohc " + Command + " ").str()))
      Shown += (Line + "\n").str();
  return (Shown.empty() ? "" : "\nEXAMPLES:\n\n" + Shown) + ExitStatus.str();
}

static Expected<Shard> parseShard(StringRef Text) {
  auto [Number, Count] = Text.split('/');
  unsigned I = 0, N = 0;
  if (Number.getAsInteger(10, I) || Count.getAsInteger(10, N) || I < 1 || I > N)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Text + "'");
  return Shard{I - 1, N};
}

static Expected<OutputFormat> parseFormat(StringRef Text) {
  // In the order of OutputFormat.
  const std::vector<std::string> Names = {"text", "json", "sarif", "html"};
  const auto Known = find(Names, Text);
  if (Known == Names.end())
    return createStringError("unknown format '" + Text + "'" +
                             suggest(Text, Names));
  return static_cast<OutputFormat>(Known - Names.begin());
}

static constexpr StringLiteral Module = "lib/libGSOHCTidy.so";

static void printVersion(raw_ostream &Out) {
  auto Describe = [](const std::string &Path) {
    return sys::fs::exists(Path) ? Path : Path + " (missing)";
  };
  Out << "gsohc " GSOHC_VERSION "\n"
      << "  LLVM:       " LLVM_VERSION_STRING "\n"
      << "  clang-tidy: " << Describe(GSOHC_CLANG_TIDY) << '\n'
      << "  module:     " << Describe(installed(Module)) << '\n'
      << "  profiler:   " << Describe(findProfiler()) << '\n';
}

static Error locateInstallation(Request &Asked) {
  Asked.Executable = executable();
  Asked.Module = installed(Module);
  Asked.Headers = installed("share/gsohc/include");
  Asked.Manual = installed("share/doc/gsohc");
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

static Expected<ExitCode> tryFixes(const Request &Asked) {
  const bool Exports = FixesFile.getNumOccurrences();
  if (Exports && Try.hasCommands())
    return createStringError("--export runs nothing; give --build and --run to "
                             "'gsohc-run try'");
  TrialRequest Trials;
  if (Error Failure =
          Exports ? checkWritable(FixesFile) : Try.request().moveInto(Trials))
    return Failure;
  Expected<Candidates> All = collectFixes(Asked);
  if (!All)
    return All.takeError();
  if (!Exports)
    return runTrials(*All, Trials);
  if (Error Failure =
          writeOutput(FixesFile, [&](raw_ostream &Out) { All->write(Out); }))
    return Failure;
  inform("wrote " + counted(All->Fixes.size(), "candidate") + " to '" +
         FixesFile + "'");
  return ExitCode::Clean;
}

static Error chooseBaseline(Request &Asked) {
  Asked.WritesBaseline = NewBaselineFile.getNumOccurrences();
  Asked.BaselineFile =
      ifGiven(Asked.WritesBaseline ? NewBaselineFile : BaselineFile);
  if (Asked.BaselineFile == "")
    return createStringError("a baseline needs the name of a file");
  if (Asked.WritesBaseline)
    for (const cl::Option *Other : std::initializer_list<cl::Option *>{
             &Fix, &Diff, &ExportFixes, &Format, &ChangedSince, &ProfileFile})
      if (Other->getNumOccurrences())
        return createStringError("--write-baseline and --" + Other->ArgStr +
                                 " exclude each other");
  return Error::success();
}

/// What a run has shown takes the place of the checks' guesses.
static Error chooseProfile(Request &Asked) {
  Asked.MinCost = ifGiven(MinCost);
  Asked.MinGain = ifGiven(MinGain);
  if (ProfileFile.getNumOccurrences() == 0)
    return Error::success();
  Expected<Profile> Run = readProfile(ProfileFile);
  if (!Run)
    return Run.takeError();
  Asked.Switches = switchesFor(*Run);
  Asked.Run = std::make_shared<const Profile>(std::move(*Run));
  return Error::success();
}

static Expected<ExitCode> run(Request &Asked) {
  if (Profiling.Command)
    return Profiling.run(Asked.Flags);
  if (Error Failure = parseFormat(Format).moveInto(Asked.Format))
    return Failure;
  if (Diff && Asked.Format != OutputFormat::Text)
    return createStringError("--diff and --format both need standard output");
  if (Fix && Diff)
    return createStringError("--fix and --diff exclude each other");
  Asked.BuildDirectory = BuildDirectory;
  Asked.Files = Files;
  Asked.Exclusions = Exclusions;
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
  Asked.ChangedSince = ifGiven(ChangedSince);
  if (Error Failure = parseShard(ShardText).moveInto(Asked.Part))
    return Failure;
  if (Error Failure = chooseBaseline(Asked))
    return Failure;
  if (Error Failure = chooseProfile(Asked))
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
  if (Try.Command)
    return tryFixes(Asked);
  return createStringError("expected 'check', 'compdb', 'dump', 'explain', "
                           "'index', 'profile' or 'try'; see 'gsohc --help'");
}

static Expected<ExitCode> runWithTimeTrace(Request &Asked) {
  if (TimeTraceFile.getNumOccurrences() == 0)
    return run(Asked);
  if (Error Failure = checkWritable(TimeTraceFile))
    return Failure;
  timeTraceProfilerInitialize(LeastTracedMicroseconds, "gsohc");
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
  cl::SetVersionPrinter(printVersion);
  const std::string Closing = closingHelp(Argc > 1 ? Argv[1] : "--help");
  const cl::extrahelp MoreHelp(Closing);
  return runMain(Argc, Argv, Category,
                 "finds, measures and fixes needless waits in CUDA programs\n",
                 [](std::optional<std::vector<std::string>> Flags) {
                   Request Asked{.HasFlags = Flags.has_value()};
                   if (Flags)
                     Asked.Flags = std::move(*Flags);
                   return runWithTimeTrace(Asked);
                 });
}
