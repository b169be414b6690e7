//===- NvccTranslator.cpp - From nvcc's commands to Clang's ---------------===//

#include "tools/gsohc/compdb/NvccTranslator.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/compdb/ClangFlags.h"
#include "tools/gsohc/compdb/NvccArguments.h"
#include "clang/Basic/Cuda.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace gsohc {
namespace {

/// What a command asks for, once all of its arguments are read.
struct Compilation {
  std::string HostCompiler = "clang++";
  /// As nvcc names it: cu, c++ or c.
  std::string Language;
  std::string Standard;
  std::string Architecture;
  /// The values of -code, and those of the `code=` of each -gencode.
  std::vector<std::string> Codes;
  std::vector<std::string> GeneratedCodes;
  bool HasPerThreadStream = false;
  bool IsRelocatable = false;
  /// The host compiler gets those that are meant for it ahead of nvcc's own.
  std::vector<std::string> HostFlags;
  std::vector<std::string> OwnFlags;
  std::vector<std::string> CudaFlags;

  Error add(const NvccArgument &Argument);
};

} // namespace

/// The codes in `arch=compute_80,code=[sm_80,compute_80]`.
static std::vector<std::string> parseGeneratedCodes(StringRef Specification) {
  SmallVector<StringRef> Codes;
  SplitString(Specification.split("code=").second.split("arch=").first, Codes,
              ",[]\"\\");
  return {Codes.begin(), Codes.end()};
}

Error Compilation::add(const NvccArgument &Argument) {
  const std::string &Value = Argument.Value;
  switch (Argument.Option) {
  case NvccOption::Ignored:
  case NvccOption::OptionsFile:
    break;
  case NvccOption::Other:
    HostFlags.push_back(Value);
    break;
  case NvccOption::HostFlags:
    append_range(HostFlags, splitWords(Value));
    break;
  case NvccOption::Define:
    OwnFlags.push_back("-D" + Value);
    break;
  case NvccOption::Undefine:
    OwnFlags.push_back("-U" + Value);
    break;
  case NvccOption::IncludePath:
    OwnFlags.push_back("-I" + Value);
    break;
  case NvccOption::SystemIncludePath:
    append_values(OwnFlags, "-isystem", Value);
    break;
  case NvccOption::PreInclude:
    append_values(OwnFlags, "-include", Value);
    break;
  case NvccOption::Optimize:
    OwnFlags.push_back("-O" + Value);
    break;
  case NvccOption::TemplateDepth:
    OwnFlags.push_back("-ftemplate-depth=" + Value);
    break;
  case NvccOption::NoExceptions:
    OwnFlags.emplace_back("-fno-exceptions");
    break;
  case NvccOption::ExtendedLambda:
    CudaFlags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
    break;
  case NvccOption::RelaxedConstexpr:
    CudaFlags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
    break;
  case NvccOption::HostCompiler:
    HostCompiler = Value;
    break;
  case NvccOption::Language:
    Language = Value == "cuda" ? "cu" : Value;
    break;
  case NvccOption::Standard:
    Standard = Value;
    break;
  case NvccOption::Architecture:
    Architecture = Value;
    break;
  case NvccOption::Code:
    Codes.push_back(Value);
    break;
  case NvccOption::GenerateCode:
    append_range(GeneratedCodes, parseGeneratedCodes(Value));
    break;
  case NvccOption::Relocatable:
    IsRelocatable = Value == "true";
    break;
  case NvccOption::RelocatableCompile:
    IsRelocatable = true;
    break;
  case NvccOption::DefaultStream:
    // A guess here could make a fix unsafe.
    if (!is_contained({"legacy", "null", "per-thread"}, Value))
      return createStringError("'" + Value + "' is not a default stream");
    HasPerThreadStream = Value == "per-thread";
    break;
  }
  return Error::success();
}

static StringRef languageOf(StringRef File) {
  return File.ends_with(".cu") ? "cu" : File.ends_with(".c") ? "c" : "c++";
}

/// --cuda-gpu-arch for machine code, and --cuda-include-ptx for PTX.
static std::set<std::string> translateCodes(const Compilation &Job,
                                            std::set<std::string> &Unknown) {
  std::vector<std::string> Codes = Job.GeneratedCodes;
  append_range(Codes, Job.Codes);
  // -arch=sm_80 alone stands for both machine code and PTX.
  if (StringRef Name = Job.Architecture; Job.Codes.empty()) {
    Codes.push_back(Name.str());
    if (Name.consume_front("sm_"))
      Codes.push_back("compute_" + Name.str());
  }

  std::set<std::string> Flags;
  // Clang's flags do not reach a module, so cuda-jit-arch reads this macro.
  erase(Codes, "");
  std::vector<std::string> Embedded = Codes;
  // With a suffix, -arch alone stands for the generic PTX too.
  if (StringRef Name = Job.Architecture;
      Job.Codes.empty() &&
      (Name.consume_front("sm_") || Name.consume_front("compute_")) &&
      Name != Name.rtrim("af"))
    Embedded.push_back("compute_" + Name.rtrim("af").str());
  if (!Embedded.empty())
    Flags.insert("-DGSOHC_GPU_CODE=" + join(Embedded, ","));
  for (StringRef Code : Codes) {
    // The others, such as `native` and `lto_80`, name no GPU.
    auto [Kind, Number] = Code.split('_');
    if (Kind != "sm" && Kind != "compute")
      continue;
    // Clang has no names for the families, such as sm_100f.
    const std::string Gpu = "sm_" + Number.rtrim('f').str();
    if (!clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Gpu)))
      Unknown.insert(Code.str());
    else
      Flags.insert((Kind == "sm" ? "--cuda-gpu-arch=" : "--cuda-include-ptx=") +
                   Gpu);
  }
  return Flags;
}

/// Clang would put these flags after all others, and so change their order.
static std::vector<std::string>
unwrapPreprocessorFlags(ArrayRef<std::string> Words) {
  std::vector<std::string> Unwrapped;
  for (StringRef Word : Words)
    if (Word.consume_front("-Wp,"))
      for (const StringRef Part : split(Word, ','))
        Unwrapped.push_back(Part.str());
    else if (Word != "-Xpreprocessor")
      Unwrapped.push_back(Word.str());
  return Unwrapped;
}

/// Clang would read the file of -imacros before `__CUDACC__` is defined.
static void includeMacroFile(std::string &Flag) {
  if (StringRef Rest = Flag; Rest.consume_front("-imacros"))
    Flag = "-include" + Rest.str();
  else if (Rest.consume_front("--imacros"))
    Flag = "--include" + Rest.str();
}

static bool mayForceHeader(StringRef Flag) {
  return Flag.starts_with("-include") || Flag.starts_with("--include");
}

Expected<std::vector<std::string>> translateNvcc(const CompileCommand &Command,
                                                 const Toolkit &Cuda,
                                                 TranslationContext &Context) {
  Expected<std::vector<NvccArgument>> Arguments =
      parseNvccArguments(ArrayRef(Command.CommandLine).drop_front(),
                         Command.Directory, Context.Files);
  if (!Arguments)
    return Arguments.takeError();
  Compilation Job;
  Job.Language = languageOf(Command.Filename);
  for (const NvccArgument &Argument : *Arguments)
    if (Error Failure = Job.add(Argument))
      return Failure;
  if (Error Failure =
          expandResponseFiles(Job.HostFlags, Command.Directory, Context.Files))
    return Failure;
  const bool IsCuda = Job.Language == "cu";

  // Clang infers the target from the name of a cross compiler.
  std::vector<std::string> Result = {Job.HostCompiler, "-x",
                                     IsCuda ? "cuda" : Job.Language};
  if (!Job.Standard.empty() &&
      StringRef(Job.Standard).contains("++") == (Job.Language != "c"))
    Result.push_back("-std=" + Job.Standard);
  if (IsCuda) {
    append_values(Result, "--cuda-host-only", "--no-cuda-version-check");
    if (!Cuda.Root.empty())
      Result.push_back("--cuda-path=" + Cuda.Root);
    if (Job.IsRelocatable)
      append_values(Result, "-fgpu-rdc", "-D__CUDACC_RDC__");
    append_range(Result, translateCodes(Job, Context.UnknownFlags));
    append_range(Result, Job.CudaFlags);
    append_values(Result, "-include", "nvcc_prelude.h");
  }
  std::vector<std::string> HostFlags =
      filterForClang(unwrapPreprocessorFlags(Job.HostFlags), Inputs::Drop,
                     Context.UnknownFlags);
  if (IsCuda)
    for_each(HostFlags, includeMacroFile);
  append_range(Result, HostFlags);
  if (IsCuda && any_of(HostFlags, mayForceHeader))
    append_values(Result, "-DGSOHC_HAS_FORCED_HEADERS", "-include",
                  "nvcc_stream_mode.h");
  append_range(
      Result, filterForClang(Job.OwnFlags, Inputs::Drop, Context.UnknownFlags));
  if (Job.HasPerThreadStream)
    Result.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  for (const std::string &Directory : Cuda.Includes)
    append_values(Result, "-isystem", Directory);
  // Some of Clang's warnings are errors by default, where nvcc has none.
  append_values(Result, "-idirafter", Context.Headers, "-Wno-everything", "-c",
                absolutePath(Command.Filename, Command.Directory));
  return Result;
}

} // namespace gsohc
