//===- CommonCaller.cpp - Where in the text two nodes meet ----------------===//

#include "analysis/fix/CommonCaller.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

std::optional<Scene> Scene::of(const Workspace &W, Context &Ctx, NodeId First,
                               NodeId Second) {
  for (NodeId Up = First; Up != NoId; Up = Ctx.G.instanceOf(Up).Call) {
    const Activation A{&Ctx, Ctx.G[Up].In};
    const Body *B = W.bodyOf(*A.instance().Def);
    const NodeId Other = Ctx.G.ancestorIn(Second, A.In);
    if (!B || Other == NoId || B->size() != A.code().Statements.size())
      continue;
    // What runs as the function returns belongs to its block.
    auto StatementOf = [&](NodeId Id) {
      return Ctx.G[Id].Op->Statement == NoId ? 0 : Ctx.G[Id].Op->Statement;
    };
    return Scene{*B, A, StatementOf(Up), StatementOf(Other)};
  }
  return std::nullopt;
}

Location Scene::locate(NodeId Id) const {
  return B.Source.at(A.Ctx->G[A.Ctx->G.ancestorIn(Id, A.In)].Op->Offset);
}

bool Scene::isConditional(NodeId Id, StatementId Other) const {
  const Graph &G = A.Ctx->G;
  for (;; Id = G.instanceOf(Id).Call) {
    const bool IsHere = G[Id].In == A.In;
    const std::vector<Statement> &Text = G.instanceOf(Id).code().Statements;
    for (StatementId S = G[Id].Op->Statement;
         S != NoId && S != 0 && !(IsHere && B.contains(S, Other));
         S = Text[S].Parent)
      if (const StatementKind Around = Text[Text[S].Parent].Kind;
          Around == StatementKind::If || Around == StatementKind::Switch)
        return true;
    if (IsHere)
      return false;
  }
}

static bool isVisible(const Body &B, StatementId Declarer, StatementId At) {
  return B[Declarer].Kind == StatementKind::Simple
             ? Declarer < At && B.contains(B[Declarer].Parent, At)
             : B.contains(Declarer, At);
}

StringRef spellHandle(const Body &B, Activation A, NodeId Namer, Role Use,
                      NodeId At, StatementId In) {
  const Context &Ctx = *A.Ctx;
  const ApiText *Text = A.textOf(Namer);
  const Operand *Named = Ctx.G[Namer].Op->find(Use);
  Footprint Read;
  if (!Text || !Named || !Ctx.R.isTrusted(Namer) ||
      !Ctx.T.addLoads(A.In, Named->Value, Read))
    return {};

  const StringRef Spelling = Use == Role::Stream ? Text->Stream : Text->Event;
  const StatementId From = A.statementOf(Namer);
  if (B[From].Region != B[In].Region)
    return {};
  for (const StatementId Id : seq(B.size()))
    if (isVisible(B, Id, From) != isVisible(B, Id, In) &&
        any_of(B[Id].Declares, [&](StringRef Name) {
          return Name.empty() || is_contained(B[From].HiddenNames, Name) ||
                 SourceText("", Spelling).mentions({0, NoId}, Name);
        }))
      return {};

  // On every path the namer comes first, and the handle is not destroyed.
  for (const Range &Handle : Ctx.M.ranges(Namer, *Named))
    Read.add({Handle, /*Writes=*/false, Ctx.M[Handle.Start.Object].IsEscaped,
              MemoryKind::Device});
  SmallDenseSet<NodeId, 32> Visited{Namer};
  SmallVector<NodeId, 2> Worklist(Ctx.G[At].Predecessors);
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (!Visited.insert(Id).second)
      continue;
    const OperationKind Kind = Ctx.G[Id].Kind;
    if (Id == A.instance().First || Kind == OperationKind::SetDevice ||
        Kind == OperationKind::ResetDevice || Kind == OperationKind::Unknown ||
        (Kind != OperationKind::RecordEvent &&
         Ctx.E[Id].Host.conflictsWith(Read)))
      return {};
    append_range(Worklist, Ctx.G[Id].Predecessors);
  }
  return Spelling;
}

bool hasRuntimeApi(const Body &B) {
  return all_of(B.Definitions, [](const Definition *D) {
    return any_of(ArrayRef(D->Owner.Files).take_front(D->Code.FilesSeen),
                  [](const SourceFile &File) {
                    return sys::path::filename(File.Path) == "cuda_runtime.h";
                  });
  });
}

std::string fillIn(StringRef Pattern, StringRef Name) {
  const auto [Before, Behind] = Pattern.split('$');
  return Pattern.contains('$') ? (Before + Name + Behind).str() : Pattern.str();
}

std::string spellStreamWait(const Body &B, const ApiText &Replaced,
                            StringRef Stream) {
  const StringRef Written = B.Source.slice(Replaced.Whole);
  if (!Written.starts_with("cu"))
    return "";
  return ((Written.starts_with("cuda") ? "cuda" : "cu") +
          Twine("StreamSynchronize(") + Stream + ")")
      .str();
}

} // namespace gsohc
