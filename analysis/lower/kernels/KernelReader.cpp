//===- KernelReader.cpp - Kernels as their text reads ---------------------===//

#include "analysis/lower/kernels/KernelReader.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// What is assumed of a thread's walk over a size that is not known.
static constexpr double UnknownRounds = 1000;

/// How often a thread runs the body of \p Inner.
static double roundsOf(const Region &Inner, const ASTContext &AST) {
  double Rounds = 1;
  bool IsSharedOut = false;
  for (const Region *R : regionsAround(&Inner)) {
    const std::optional<CountedLoop> Counted =
        R->Shape == Region::Loop ? countedLoop(*R->Code, AST) : std::nullopt;
    if (!Counted || (Counted->IsGeometric && !Counted->Trips))
      continue;
    // The threads can share out one walk. A loop with its bounds in memory
    // visits the few neighbours of an item.
    const bool Walks = Counted->Stride
                           ? knownValueOf(Counted->Start, AST).has_value()
                           : !any(R->Control, Origin::Memory) &&
                                 std::exchange(IsSharedOut, true);
    Rounds *= Counted->Trips.value_or(Walks ? UnknownRounds : 1);
  }
  return Rounds;
}

/// The most often that a thread repeats one of its accesses.
static double roundsOf(const KernelEvents &Kernel, const ASTContext &AST) {
  double Most = 1;
  for (const Region &Inner : make_pointee_range(Kernel.Regions))
    if (Inner.Shape == Region::Loop && Inner.Begin != Inner.End)
      Most = std::max(Most, roundsOf(Inner, AST));
  return Most;
}

KernelReader &KernelReader::of(const UnitLowering &Owner) {
  if (!Owner.Kernels)
    Owner.Kernels = std::make_shared<KernelReader>(Owner);
  return *Owner.Kernels;
}

const KernelEvents &KernelReader::trace(const FunctionDecl &Defined) {
  std::unique_ptr<KernelEvents> &Traced = Traces[&Defined];
  if (!Traced)
    Traced = std::make_unique<KernelEvents>(traceDeviceCode(Code, Defined));
  return *Traced;
}

void KernelReader::describe(const FunctionDecl &Kernel, CallDetails &Launch) {
  const FunctionDecl *Defined = Code.definition(&Kernel);
  if (!Defined || !trace(*Defined).IsComplete) {
    for (const ParmVarDecl *Parameter : Kernel.parameters()) {
      const QualType T = Parameter->getType();
      Launch.Operands.push_back(
          {.Reads = holdsPointers(T),
           .Writes = T->isPointerType()
                         ? !T->getPointeeType().isConstQualified()
                         : holdsPointers(T)});
    }
    return;
  }
  MapVector<const VarDecl *, KernelOperand> Operands;
  for (const ParmVarDecl *Parameter : Defined->parameters())
    Operands[Parameter] = {};
  for (const Event &E : trace(*Defined).Events) {
    const VarDecl *Root = E.Address.Root;
    if (!E.isAccess() || !Root)
      continue;
    if (Root->hasGlobalStorage())
      Operands[Root].Global = Root->getNameAsString();
    else if (!Operands.contains(Root))
      continue;
    Operands[Root].Reads |= E.Kind == Event::Read;
    Operands[Root].Writes |= E.writes();
  }
  append_range(Launch.Operands, make_second_range(Operands));
  Launch.Rounds =
      std::min<double>(roundsOf(trace(*Defined), Code.AST), INT32_MAX);
}

ArrayRef<RawToken> KernelReader::tokens(TextRange Within) {
  const FileID Main = Code.SM.getMainFileID();
  if (Tokens.empty())
    Tokens = Code.PP.lex(Main, 0, Code.SM.getBufferData(Main).size());
  auto CountAhead = [&](uint32_t Offset) -> size_t {
    return partition_point(
               Tokens, [&](const RawToken &T) { return T.Offset < Offset; }) -
           Tokens.begin();
  };
  return ArrayRef(Tokens)
      .take_front(CountAhead(std::max(Within.Begin, Within.End)))
      .drop_front(CountAhead(Within.Begin));
}

bool KernelReader::startsFreely(const Decl &D) {
  const SourceLocation Begin = Code.SM.getExpansionLoc(D.getBeginLoc());
  if (Begin.isInvalid() || !Code.SM.isWrittenInMainFile(Begin))
    return false;
  const ArrayRef<RawToken> Ahead = tokens({0, Code.SM.getFileOffset(Begin)});
  return Ahead.empty() || is_contained({";", "{", "}"}, Ahead.back().Word) ||
         (Ahead.back().Word == "#" &&
          !is_contained(Ahead.back().Directive, "pragma"));
}

std::optional<uint32_t> KernelReader::findFileScope() {
  const TranslationUnitDecl &Whole = *Code.AST.getTranslationUnitDecl();
  const auto Runtime = Whole.lookup(&Code.AST.Idents.get("cudaGetLastError"));
  if (Runtime.empty())
    return std::nullopt;
  uint32_t Counted = 0;
  int Depth = 0;
  for (const Decl *D : Whole.decls()) {
    if (!startsFreely(*D))
      continue;
    const uint32_t Begin =
        Code.SM.getFileOffset(Code.SM.getExpansionLoc(D->getBeginLoc()));
    for (const RawToken &Token : tokens({Counted, Begin}))
      Depth += Token.directiveName().starts_with("if") -
               (Token.directiveName() == "endif");
    Counted = std::max(Counted, Begin);
    if (Depth == 0 && Code.SM.isBeforeInTranslationUnit(
                          Runtime.front()->getCanonicalDecl()->getLocation(),
                          D->getBeginLoc()))
      return Begin;
  }
  return std::nullopt;
}

std::optional<uint32_t> KernelReader::fileScope() {
  if (!FileScope)
    FileScope = findFileScope();
  return *FileScope;
}

std::string KernelReader::freshName(const Twine &Wanted, const void *User) {
  const IdentifierTable &Known = Code.AST.Idents;
  for (unsigned Number = 1;; ++Number) {
    const std::string Name = Wanted.str() + (Number == 1 ? "" : utostr(Number));
    if (Known.find(Name) == Known.end() &&
        !Code.PP.isNamedInInactiveText(Name) &&
        Users.try_emplace(Name, User).first->second == User)
      return Name;
  }
}

} // namespace gsohc
