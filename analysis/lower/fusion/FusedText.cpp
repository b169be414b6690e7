//===- FusedText.cpp - One kernel for a loop of launches ------------------===//

#include "analysis/lower/fusion/FusedText.h"
#include "analysis/ast/Syntax.h"
#include "analysis/lower/fusion/Fusion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr StringRef Header = "<cooperative_groups.h>";

/// A word that starts with `$` is a name, and gives way to the user's macros.
static constexpr StringRef Launcher = R"(
// Returns false, with nothing launched, unless the whole grid is resident.
template <typename... $Arguments>
static bool @launcher(dim3 $grid, dim3 $block, size_t $shared,
    cudaStream_t $stream, $Arguments... $arguments) {
  const void *$kernel = (const void *)@kernel<$Arguments...>;
  void *$pointers[] = {&$arguments...};
  int $device = 0, $supported = 0, $processors = 0, $resident = 0;
  if (cudaPeekAtLastError() != cudaSuccess)
    return false;
  cudaGetDevice(&$device);
  cudaDeviceGetAttribute(&$supported, cudaDevAttrCooperativeLaunch, $device);
  cudaDeviceGetAttribute(&$processors, cudaDevAttrMultiProcessorCount, $device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &$resident, $kernel, $block.x * $block.y * $block.z, $shared);
  if ($supported &&
      1ULL * $grid.x * $grid.y * $grid.z <= 1ULL * $resident * $processors &&
      cudaLaunchCooperativeKernel($kernel, $grid, $block, $pointers, $shared,
                                  $stream) == cudaSuccess)
    return true;
  cudaGetLastError();
  return false;
}

)";

namespace {

class Writer {
public:
  Writer(KernelReader &Reader, const Stmt &Steps, const Fusion &Plan,
         const FunctionDecl &Host)
      : Reader(Reader), Code(Reader.Code), Steps(Steps), Plan(Plan), Host(Host),
        Text(Code.text(Host.getLocation())), Loop(*Code.statementRange(Steps)) {
  }

  Expected<FusedText> run();

private:
  /// For what only the new kernel sees.
  std::string localName(const Twine &Wanted);
  void change(const Edit &Made) {
    Result.Changes.push_back(
        {{Made.Where.Offset, Made.Where.Offset + Made.Length}, Made.Text});
  }
  /// With the file's line ends.
  std::string lines(const Twine &Added) const;
  StringRef textOf(SourceRange Tokens) const {
    return Text.slice(*Code.range(Tokens));
  }
  uint32_t offsetOf(SourceLocation Where) const {
    return Code.SM.getFileOffset(Code.SM.getExpansionLoc(Where));
  }

  Error splitKernel(const FunctionDecl &Kernel);
  Edit forDevice(const Fusion::Special &Part);
  std::string loopKernel(StringRef Name);
  std::string launcher(StringRef Name, StringRef Kernel) const;
  void guardHostLoop(StringRef Launch, StringRef Flag);
  std::optional<uint32_t> placeOfInclude() const;

  KernelReader &Reader;
  const UserCode &Code;
  const Stmt &Steps;
  const Fusion &Plan;
  const FunctionDecl &Host;
  const SourceText Text;
  const TextRange Loop;
  DenseMap<const FunctionDecl *, std::string> Bodies;
  StringSet<> LocalNames;
  FusedText Result;
};

} // namespace

std::string Writer::localName(const Twine &Wanted) {
  std::string Name = Reader.freshName(Wanted, nullptr);
  for (unsigned Number = 2; !LocalNames.insert(Name).second; ++Number)
    Name = Reader.freshName(Wanted + Twine(Number), nullptr);
  return Name;
}

std::string Writer::lines(const Twine &Added) const {
  const std::string Plain = Added.str();
  return join(map_range(split(Plain, '\n'),
                        [](StringRef Line) { return Line.rtrim('\r'); }),
              Text.slice({0, UINT32_MAX}).detectEOL());
}

/// Within one launch, what one step writes the next one reads, so
/// `__restrict__` stays with the kernel.
Error Writer::splitKernel(const FunctionDecl &Kernel) {
  SmallVector<std::string> Parameters, Arguments;
  for (const ParmVarDecl *Parameter : Kernel.parameters()) {
    const TextRange Whole = *Code.range(Parameter->getSourceRange());
    std::string Kept;
    uint32_t From = Whole.Begin;
    for (const RawToken &Token :
         Code.PP.lex(Code.SM.getMainFileID(), Whole.Begin, Whole.End))
      if (Token.Word == "__restrict__" || Token.Word == "__restrict") {
        Kept += Text.slice({From, Token.Offset}).rtrim(' ');
        From = Token.End;
      }
    if (Parameter->getType().isRestrictQualified() && From == Whole.Begin)
      return createStringError("'" + Parameter->getName() +
                               "' has a '__restrict__' that cannot be removed");
    Parameters.push_back(Kept + Text.slice({From, Whole.End}).str());
    Arguments.push_back(Parameter->getNameAsString());
  }

  const std::string &Name = Bodies[&Kernel] =
      Reader.freshName(Kernel.getName() + "_body", &Kernel);
  const TextRange Head{offsetOf(Kernel.getBeginLoc()),
                       offsetOf(Kernel.getBody()->getBeginLoc()) + 1};
  const uint32_t Brace = offsetOf(Kernel.getBody()->getEndLoc());
  change(Text.replace(Head, "static __device__ __forceinline__ void " + Name +
                                "(" + join(Parameters, ", ") + ") {"));
  change(Text.replace({Brace, Brace + 1},
                      lines("}\n\n" + Text.slice(Head) + "\n  " + Name + "(" +
                            join(Arguments, ", ") + ");\n}")));
  return Error::success();
}

Edit Writer::forDevice(const Fusion::Special &Part) {
  std::vector<std::string> Statements;
  bool NeedsBraces = !isa<CompoundStmt>(Part.Parent);
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Part.Code)) {
    const StringRef Arguments =
        Text.slice({offsetOf(Launch->getConfig()->getEndLoc()), Part.Text.End})
            .drop_front(StringRef(">>>").size());
    Statements = {Bodies[Launch->getDirectCallee()->getDefinition()] +
                      Arguments.ltrim(" ").str(),
                  "cooperative_groups::this_grid().sync();"};
  } else if (isSwap(*Part.Code)) {
    const auto &Call = *cast<CallExpr>(Part.Code);
    const StringRef A = textOf(Call.getArg(0)->getSourceRange());
    const StringRef B = textOf(Call.getArg(1)->getSourceRange());
    const std::string Spare = localName("swapped");
    Statements = {formatv("const auto {0} = {1};", Spare, A),
                  formatv("{0} = {1};", A, B), formatv("{0} = {1};", B, Spare)};
  } else {
    Result.Dropped.push_back(Part.Text.Begin);
    return Text.cut(Part.Text);
  }
  const StringRef Indent = Text.slice({0, Part.Text.Begin}).rsplit('\n').second;
  if (NeedsBraces || !Indent.trim().empty())
    return Text.replace(Part.Text, "{ " + join(Statements, " ") + " }");
  return Text.replace(Part.Text, join(Statements, ("\n" + Indent).str()));
}

/// The types are deduced, since they may be spelled with local names or macros.
std::string Writer::loopKernel(StringRef Name) {
  SmallVector<std::string> Types, Parameters;
  for (const ValueDecl *Captured : Plan.Captures) {
    const std::string Type = localName(Captured->getName() + "_type");
    Types.push_back("typename " + Type);
    Parameters.push_back(Type + " " + Captured->getNameAsString());
  }
  SmallVector<Edit> Changes;
  for (const Fusion::Special &Part : Plan.Specials)
    Changes.push_back(forDevice(Part));
  const std::string Head = formatv("static __global__ void {0}({1}) {{", Name,
                                   join(Parameters, ", "));
  return "template <" + join(Types, ", ") + ">\n" +
         Text.enclose(Head, Text.copy(Loop, Changes), Loop).Text + "\n";
}

std::string Writer::launcher(StringRef Name, StringRef Kernel) const {
  std::string Filled;
  for (StringRef Rest = Launcher; !Rest.empty();) {
    if (Rest.consume_front("@launcher")) {
      Filled += Name;
    } else if (Rest.consume_front("@kernel")) {
      Filled += Kernel;
    } else if (Rest.consume_front("$")) {
      std::string Word = Rest.take_while(isAlpha).str();
      Rest = Rest.drop_front(Word.size());
      while (Code.PP.isMacro(Word))
        Word += '_';
      Filled += Word;
    } else {
      Filled += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return Filled;
}

void Writer::guardHostLoop(StringRef Launch, StringRef Flag) {
  SmallVector<std::string> Arguments;
  for (const Expr *Part : Plan.Launches.front()->getConfig()->arguments())
    Arguments.push_back(isa<CXXDefaultArgExpr>(Part)
                            ? "0"
                            : textOf(Part->getSourceRange()).str());
  for (const ValueDecl *Captured : Plan.Captures) {
    const std::string Name = Captured->getNameAsString();
    // It may have no value yet.
    Arguments.push_back(
        isSetBeforeUse(Steps, *Captured) ? "decltype(" + Name + ")()" : Name);
  }
  Result.Launch = formatv("const bool {0} = {1}({2});", Flag, Launch,
                          join(Arguments, ", "));

  const std::string Guard = ("if (!" + Flag + ") ").str();
  // Without braces, the guard could take over an `else`.
  const bool HasBranches = containsAny<IfStmt>(&Steps);
  for (const Fusion::Special &Part : Plan.Specials)
    if (isa<CUDAKernelCallExpr>(Part.Code))
      change(HasBranches && !isa<CompoundStmt>(Part.Parent)
                 ? Text.replace(Part.Text,
                                "{ " + Guard + Text.slice(Part.Text) + " }")
                 : Text.prepend(Part.Text.Begin, Guard));
}

/// The top of the file, where none of the user's macros can upset the header.
/// None if an unconditional `#include` above the function has it already.
std::optional<uint32_t> Writer::placeOfInclude() const {
  const ArrayRef<RawToken> Tokens =
      Reader.tokens({0, offsetOf(Host.getBeginLoc())});
  int Depth = 0;
  for (const RawToken &Token : Tokens) {
    if (Token.Directive.empty())
      continue;
    Depth += Token.Directive.front().starts_with("if");
    Depth -= Token.Directive.front() == "endif";
    if (Depth == 0 && Token.Directive.front() == "include" &&
        Text.slice({Token.Offset, Token.End}).contains(Header))
      return std::nullopt;
  }
  return Tokens.front().Offset;
}

Expected<FusedText> Writer::run() {
  for (const FunctionDecl *Kernel : Plan.Kernels)
    if (Error Failure = splitKernel(*Kernel))
      return Failure;

  // Loops that share a kernel cannot both be fixed, so they may share names.
  const FunctionDecl *First = Plan.Kernels.front();
  const std::string Kernel =
      Reader.freshName(First->getName() + "_loop", First);
  const std::string Launch = Reader.freshName("launch_" + Kernel, First);
  Result.Function = {offsetOf(Host.getBeginLoc()),
                     offsetOf(Host.getEndLoc()) + 1};
  Result.Definitions = loopKernel(Kernel) + launcher(Launch, Kernel);
  guardHostLoop(Launch, Reader.freshName(First->getName() + "_fused", First));
  Result.Include = placeOfInclude();
  return std::move(Result);
}

FusedText writeFusion(KernelReader &Reader, const Stmt &Loop,
                      const FunctionDecl &Host) {
  Expected<Fusion> Plan = planFusion(Reader, Loop, Host);
  Expected<FusedText> Written =
      Plan ? Writer(Reader, Loop, *Plan, Host).run() : Plan.takeError();
  return Written ? std::move(*Written)
                 : FusedText{toString(Written.takeError())};
}

} // namespace gsohc
