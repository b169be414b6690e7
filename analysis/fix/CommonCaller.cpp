//===- CommonCaller.cpp - Where in the text two nodes meet ----------------===//

#include "analysis/fix/CommonCaller.h"
#include "analysis/link/Traversal.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

std::optional<CommonCaller> CommonCaller::of(const FixPlanner &Fixes,
                                             RootAnalysis &Root, NodeId First,
                                             NodeId Second) {
  for (NodeId Up = First; Up != NoId; Up = Root.Graph.instanceOf(Up).Call) {
    const CallContext Context{&Root, Root.Graph[Up].In};
    const SourceFunction *Body = Fixes.bodyOf(*Context.instance().Def);
    const NodeId Other = Root.Graph.ancestorIn(Second, Context.In);
    if (!Body || Other == NoId ||
        Body->size() != Context.code().Statements.size())
      continue;
    // What runs as the function returns belongs to its block.
    auto StatementOf = [&](NodeId Id) {
      return Root.Graph[Id].Op->Statement == NoId
                 ? 0
                 : Root.Graph[Id].Op->Statement;
    };
    return CommonCaller{*Body, Context, StatementOf(Up), StatementOf(Other)};
  }
  return std::nullopt;
}

Location CommonCaller::locate(NodeId Id) const {
  return Body.Source.at(
      Context.Root->Graph[Context.Root->Graph.ancestorIn(Id, Context.In)]
          .Op->Offset);
}

bool CommonCaller::isConditional(NodeId Id, StatementId Other) const {
  const InlinedCFG &Graph = Context.Root->Graph;
  for (;; Id = Graph.instanceOf(Id).Call) {
    const bool IsHere = Graph[Id].In == Context.In;
    const std::vector<Statement> &Text = Graph.instanceOf(Id).code().Statements;
    for (StatementId S = Graph[Id].Op->Statement;
         S != NoId && S != 0 && !(IsHere && Body.contains(S, Other));
         S = Text[S].Parent)
      if (const StatementKind Around = Text[Text[S].Parent].Kind;
          Around == StatementKind::If || Around == StatementKind::Switch)
        return true;
    if (IsHere)
      return false;
  }
}

static bool isVisible(const SourceFunction &Body, StatementId Declarer,
                      StatementId At) {
  return Body[Declarer].Kind == StatementKind::Simple
             ? Declarer < At && Body.contains(Body[Declarer].Parent, At)
             : Body.contains(Declarer, At);
}

StringRef spellHandle(const SourceFunction &Body, CallContext Context,
                      NodeId Namer, Role Use, NodeId At, StatementId In) {
  const RootAnalysis &Root = *Context.Root;
  const ApiText *Text = Context.textOf(Namer);
  const Operand *Named = Root.Graph[Namer].Op->find(Use);
  Footprint Read;
  if (!Text || !Named || !Root.Semantics.isTrusted(Namer) ||
      !Root.Values.addLoads(Context.In, Named->Value, Read))
    return {};

  const StringRef Spelling = Use == Role::Stream ? Text->Stream : Text->Event;
  const StatementId From = Context.statementOf(Namer);
  if (Body[From].Region != Body[In].Region)
    return {};
  // A macro's own variable must not capture the name.
  if (any_of(Body[In].InactiveNames, [&](StringRef Name) {
        return SourceText("", Spelling).mentions({0, NoId}, Name);
      }))
    return {};
  for (const StatementId Id : seq(Body.size()))
    if (isVisible(Body, Id, From) != isVisible(Body, Id, In) &&
        any_of(Body[Id].Declares, [&](StringRef Name) {
          return Name.empty() || is_contained(Body[From].InactiveNames, Name) ||
                 SourceText("", Spelling).mentions({0, NoId}, Name);
        }))
      return {};

  // On every path the namer comes first, and the handle is not destroyed.
  for (const Range &Handle : Root.Memory.ranges(Namer, *Named))
    Read.add({Handle, /*Writes=*/false,
              Root.Memory[Handle.Start.Object].IsEscaped, MemoryKind::Device});
  auto Visit = [&](NodeId Id) {
    if (Id == Namer)
      return WalkResult::Skip;
    const OperationKind Kind = Root.Graph[Id].Kind;
    if (Id == Context.instance().First || Kind == OperationKind::SetDevice ||
        Kind == OperationKind::ResetDevice || Kind == OperationKind::Unknown ||
        (Kind != OperationKind::RecordEvent &&
         Root.Effects[Id].Host.conflictsWith(Read)))
      return WalkResult::Interrupt;
    return WalkResult::Advance;
  };
  if (!walkGraph(Root.Graph, Root.Graph[At].Predecessors, &Node::Predecessors,
                 Visit))
    return {};
  return Spelling;
}

bool hasRuntimeApi(const SourceFunction &Body) {
  return all_of(Body.Definitions, [](const Definition *D) {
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

std::string spellStreamWait(const SourceFunction &Body, const ApiText &Replaced,
                            StringRef Stream) {
  const StringRef Written = Body.Source.slice(Replaced.Whole);
  if (!Written.starts_with("cu"))
    return "";
  return ((Written.starts_with("cuda") ? "cuda" : "cu") +
          Twine("StreamSynchronize(") + Stream + ")")
      .str();
}

} // namespace gsohc
