//===- CooperativeFix.cpp - One cooperative kernel for a loop of launches -===//

#include "checks/launch-loop/CooperativeFix.h"
#include "analysis/ast/Syntax.h"
#include "llvm/ADT/StringExtras.h"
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

class CooperativeFixer::Writer {
public:
  Writer(CooperativeFixer &Owner, const StepLoop &Steps, const Fusion &Plan,
         const FunctionDecl &Host)
      : Owner(Owner), Code(Owner.Code), Steps(Steps), Plan(Plan), Host(Host),
        Text(Code.text(Host.getLocation())),
        Loop(*Code.statementRange(*Steps.Loop)) {}

  Expected<std::vector<Edit>> run();

private:
  std::string freshName(const Twine &Wanted);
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

  CooperativeFixer &Owner;
  const UserCode &Code;
  const StepLoop &Steps;
  const Fusion &Plan;
  const FunctionDecl &Host;
  const SourceText Text;
  const TextRange Loop;
  DenseMap<const FunctionDecl *, std::string> Bodies;
  std::vector<Edit> Edits;
};

std::string CooperativeFixer::Writer::freshName(const Twine &Wanted) {
  const IdentifierTable &Known = Code.AST.Idents;
  for (unsigned Number = 1;; ++Number) {
    const std::string Name = Wanted.str() + (Number == 1 ? "" : utostr(Number));
    if (Known.find(Name) == Known.end() &&
        !Code.PP.isNamedInInactiveText(Name) && Owner.Names.insert(Name).second)
      return Name;
  }
}

std::string CooperativeFixer::Writer::lines(const Twine &Added) const {
  const std::string Plain = Added.str();
  return join(map_range(split(Plain, '\n'),
                        [](StringRef Line) { return Line.rtrim('\r'); }),
              Text.slice({0, UINT32_MAX}).detectEOL());
}

/// Within one launch, what one step writes the next one reads, so
/// `__restrict__` stays with the kernel.
Error CooperativeFixer::Writer::splitKernel(const FunctionDecl &Kernel) {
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
      freshName(Kernel.getName() + "_body");
  const TextRange Head{offsetOf(Kernel.getBeginLoc()),
                       offsetOf(Kernel.getBody()->getBeginLoc()) + 1};
  const uint32_t Brace = offsetOf(Kernel.getBody()->getEndLoc());
  Edits.push_back(Text.replace(Head, "static __device__ __forceinline__ void " +
                                         Name + "(" + join(Parameters, ", ") +
                                         ") {"));
  Edits.push_back(Text.replace(
      {Brace, Brace + 1}, lines("}\n\n" + Text.slice(Head) + "\n  " + Name +
                                "(" + join(Arguments, ", ") + ");\n}")));
  return Error::success();
}

Edit CooperativeFixer::Writer::forDevice(const Fusion::Special &Part) {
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
    const std::string Spare = freshName("swapped");
    Statements = {formatv("const auto {0} = {1};", Spare, A),
                  formatv("{0} = {1};", A, B), formatv("{0} = {1};", B, Spare)};
  } else {
    return Text.cut(Part.Text);
  }
  const StringRef Indent = Text.slice({0, Part.Text.Begin}).rsplit('\n').second;
  if (NeedsBraces || !Indent.trim().empty())
    return Text.replace(Part.Text, "{ " + join(Statements, " ") + " }");
  return Text.replace(Part.Text, join(Statements, ("\n" + Indent).str()));
}

/// The types are deduced, since they may be spelled with local names or macros.
std::string CooperativeFixer::Writer::loopKernel(StringRef Name) {
  SmallVector<std::string> Types, Parameters;
  for (const ValueDecl *Captured : Plan.Captures) {
    const std::string Type = freshName(Captured->getName() + "_type");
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

std::string CooperativeFixer::Writer::launcher(StringRef Name,
                                               StringRef Kernel) const {
  std::string Result;
  for (StringRef Rest = Launcher; !Rest.empty();) {
    if (Rest.consume_front("@launcher")) {
      Result += Name;
    } else if (Rest.consume_front("@kernel")) {
      Result += Kernel;
    } else if (Rest.consume_front("$")) {
      std::string Word = Rest.take_while(isAlpha).str();
      Rest = Rest.drop_front(Word.size());
      while (Code.PP.isMacro(Word))
        Word += '_';
      Result += Word;
    } else {
      Result += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return Result;
}

void CooperativeFixer::Writer::guardHostLoop(StringRef Launch, StringRef Flag) {
  SmallVector<std::string> Arguments;
  for (const Expr *Part : Steps.Launches.front().Call->getConfig()->arguments())
    Arguments.push_back(isa<CXXDefaultArgExpr>(Part)
                            ? "0"
                            : textOf(Part->getSourceRange()).str());
  for (const ValueDecl *Captured : Plan.Captures) {
    const std::string Name = Captured->getNameAsString();
    // It may have no value yet.
    Arguments.push_back(isSetBeforeUse(*Steps.Loop, *Captured)
                            ? "decltype(" + Name + ")()"
                            : Name);
  }
  Edits.push_back(
      Text.insertBefore(Loop, {formatv("const bool {0} = {1}({2});", Flag,
                                       Launch, join(Arguments, ", "))}));

  const std::string Guard = ("if (!" + Flag + ") ").str();
  // Without braces, the guard could take over an `else`.
  const bool HasBranches = containsAny<IfStmt>(Steps.Loop);
  for (const Fusion::Special &Part : Plan.Specials)
    if (isa<CUDAKernelCallExpr>(Part.Code))
      Edits.push_back(
          HasBranches && !isa<CompoundStmt>(Part.Parent)
              ? Text.replace(Part.Text,
                             "{ " + Guard + Text.slice(Part.Text) + " }")
              : Text.prepend(Part.Text.Begin, Guard));
}

/// The top of the file, where none of the user's macros can upset the header.
/// None if an unconditional `#include` above the function has it already.
std::optional<uint32_t> CooperativeFixer::Writer::placeOfInclude() const {
  const std::vector<RawToken> Tokens =
      Code.PP.lex(Code.SM.getMainFileID(), 0, offsetOf(Host.getBeginLoc()));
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

Expected<std::vector<Edit>> CooperativeFixer::Writer::run() {
  for (const FunctionDecl *Kernel : Plan.Kernels)
    if (Error Failure = splitKernel(*Kernel))
      return Failure;
  const StringRef Stem = Plan.Kernels.front()->getName();
  const std::string Kernel = freshName(Stem + "_loop");
  const std::string Launch = freshName("launch_" + Kernel);
  const TextRange Function{offsetOf(Host.getBeginLoc()),
                           offsetOf(Host.getEndLoc()) + 1};
  Edits.push_back(
      Text.prepend(Text.withComments(Function).Begin,
                   lines(loopKernel(Kernel) + launcher(Launch, Kernel))));
  guardHostLoop(Launch, freshName(Stem + "_fused"));

  if (const std::optional<uint32_t> Top = placeOfInclude()) {
    const std::string Include = lines("#include " + Header + "\n");
    const auto First =
        find_if(Edits, [&](const Edit &E) { return E.Where.Offset == *Top; });
    if (First == Edits.end())
      Edits.push_back(Text.prepend(*Top, Include));
    else
      First->Text.insert(0, Include);
  }
  return std::move(Edits);
}

Expected<std::vector<Edit>> CooperativeFixer::write(const StepLoop &Steps,
                                                    const FunctionDecl &Host) {
  Expected<Fusion> Plan = planFusion(Code, Steps, Host);
  if (!Plan)
    return Plan.takeError();
  if (Plan->Captures.empty())
    return createStringError("the loop takes nothing from its function");
  Expected<std::vector<Edit>> Edits = Writer(*this, Steps, *Plan, Host).run();
  if (!Edits)
    return Edits;
  for (const Edit &Next : *Edits)
    for (const Edit &Earlier : Written)
      if (Next.Where.Offset < Earlier.Where.Offset + Earlier.Length &&
          Earlier.Where.Offset < Next.Where.Offset + Next.Length)
        return createStringError(
            "it would overlap another loop's; apply that one, and run again");
  append_range(Written, *Edits);
  return Edits;
}

} // namespace gsohc
