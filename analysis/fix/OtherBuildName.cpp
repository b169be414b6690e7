//===- OtherBuildName.cpp - The build that an obstacle is in --------------===//

#include "analysis/fix/OtherBuildName.h"
#include "analysis/link/Traversal.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {

/// How many declarations may lie between a use and the `#if` that it rests on.
static constexpr unsigned DepthLimit = 2;
/// How many nodes may lie between a check and what it guards.
static constexpr unsigned DistanceLimit = 1000;

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

static StringRef firstLine(StringRef Text) {
  return Text.split('\n').first.rtrim();
}

/// The innermost `#if` that is open at the end of \p Text, unless it guards a
/// header.
static StringRef findOpenConditional(StringRef Text) {
  unsigned Closed = 0;
  for (StringRef Rest = Text; Rest.contains('#');) {
    Rest = Rest.take_front(Rest.rfind('#'));
    const StringRef From = Text.drop_front(Rest.size()),
                    Directive = From.drop_front().ltrim(" \t");
    Closed += Directive.starts_with("endif");
    if (!Directive.starts_with("if") || Closed-- != 0)
      continue;
    const auto [Keyword, Tested] = getToken(firstLine(Directive));
    const bool IsGuard =
        Keyword == "ifndef" &&
        firstLine(From.split('\n').second).ends_with(Tested.ltrim());
    return IsGuard ? "" : firstLine(From);
  }
  return "";
}

/// The offset of the last thing that looks like a declaration of \p Use, up to
/// that very word of \p File.
static std::optional<size_t> findDeclaration(StringRef File, StringRef Use) {
  for (size_t At = Use.data() - File.data(); At != StringRef::npos;
       At = File.take_front(At).rfind(Use)) {
    const StringRef Before = File.take_front(At), Type = Before.rtrim(" \t*&"),
                    After = File.drop_front(At + Use.size());
    if (Type.size() == Before.size() || Type.empty() || After.empty() ||
        !isWordCharacter(Type.back()) || isWordCharacter(After.front()) ||
        Type.ends_with("return") || Type.ends_with("else"))
      continue;
    // An indented line is out of scope behind the end of a definition.
    if (!Type.ends_with("define") && isSpace(File[Before.rfind('\n') + 1]) &&
        File.slice(At, Use.data() - File.data()).contains("\n}"))
      return std::nullopt;
    if (Type.ends_with("define") ||
        After.ltrim().take_front().find_first_of("=;,([{:)") == 0)
      return At;
  }
  return std::nullopt;
}

static std::string describeChoice(StringRef Conditional, StringRef Name) {
  return ("'" + Name + "' depends on '" + Conditional + "'").str();
}

/// Looks for a name that is declared under an `#if`, or by means of such a
/// name. \p Text is a part of \p File.
static std::string findChosenName(StringRef File, StringRef Text,
                                  unsigned Depth = 0) {
  SmallVector<StringRef> Declarations;
  while (!(Text = Text.drop_until(isWordCharacter)).empty()) {
    const StringRef Name = Text.take_while(isWordCharacter);
    const size_t Use = Name.data() - File.data();
    Text = Text.drop_front(Name.size());
    const std::optional<size_t> At =
        isDigit(Name.front()) ? std::nullopt : findDeclaration(File, Name);
    if (!At || At == Use)
      continue;
    const StringRef Before = File.take_front(*At);
    // One that is around the use too does not set the declaration apart.
    if (const StringRef Conditional = findOpenConditional(Before);
        !Conditional.empty() &&
        Conditional.data() != findOpenConditional(File.take_front(Use)).data())
      return describeChoice(Conditional, Name);
    Declarations.push_back(firstLine(File.drop_front(Before.rfind('\n') + 1)));
  }
  if (Depth < DepthLimit)
    for (const StringRef Declaration : Declarations)
      if (std::string Found = findChosenName(File, Declaration, Depth + 1);
          !Found.empty())
        return Found;
  return {};
}

namespace {

/// The user's text under which a node runs.
struct Excerpt {
  Excerpt(const FixPlanner &Fixes, const InlinedCFG &Graph, NodeId Id)
      : Op(*Graph[Graph.inUserCode(Id)].Op),
        Def(*Graph.instanceOf(Graph.inUserCode(Id)).Def),
        Body(Fixes.bodyOf(Def)),
        File(Body ? Body->Source.slice({0, NoId}) : "") {}

  StringRef rest() const { return File.substr(Op.Offset); }
  StringRef word() const { return rest().take_while(isWordCharacter); }
  /// Null unless the node is in a statement without others in it.
  const Statement *statement() const {
    return Op.Statement != NoId && Def.Code.Statements[Op.Statement].Kind ==
                                       StatementKind::Simple
               ? &Def.Code.Statements[Op.Statement]
               : nullptr;
  }
  std::string chosenName() const {
    const Statement *S = statement();
    return S ? findChosenName(File, File.slice(S->Begin, S->End)) : "";
  }

  const Operation &Op;
  const Definition &Def;
  const SourceFunction *Body;
  StringRef File;
};

} // namespace

/// The head of the `if constexpr` that discards the text, if one does.
static StringRef findDiscarding(const Excerpt &Text) {
  const ArrayRef<Statement> Body = Text.Def.Code.Statements;
  for (StatementId Id = Text.Op.Statement; Id != NoId; Id = Body[Id].Parent)
    if (Body[Id].Kind == StatementKind::If && Id + 1 < Body[Id].AfterLast)
      if (const StringRef Head =
              Text.File.slice(Body[Id].Begin, Body[Id + 1].Begin);
          Head.drop_front(2).ltrim().starts_with("constexpr"))
        return firstLine(Head);
  return "";
}

/// The variable whose life ends at the node, if other builds may destroy it in
/// their own way.
static StringRef findDestroyed(const Excerpt &Text) {
  const gsohc::Function &Code = Text.Def.Code;
  const Operand *Object = Text.Op.find(Role::Captured);
  return Object && Code.Values[Object->Value].Kind == ValueKind::Variable
             ? StringRef(Code.Variables[Code.Values[Object->Value].Immediate])
             : "";
}

static std::string nameInactiveText(const Excerpt &Text) {
  if (Text.rest().starts_with("#"))
    return ("in a build that takes '" + firstLine(Text.rest()) + "'").str();
  const Definition &Def = Text.Def;
  if (Text.Op.Offset == Def.Code.Where.Offset) {
    const StringRef Conditional =
        findOpenConditional(Text.File.take_front(Text.Op.Offset));
    return Conditional.empty() ? "in a build that calls something else for '" +
                                     Def.Name.Name + "'"
                               : describeChoice(Conditional, Def.Name.Name);
  }
  const Statement *S = Text.statement();
  const StringRef Name = Text.word();
  if (const StringRef Head = findDiscarding(Text);
      !Head.empty() && (!S || S->Begin == Text.Op.Offset))
    return ("in a build that changes '" + Head + "'").str();
  // A macro speaks for itself.
  const std::optional<size_t> Declared =
      Name.empty() ? std::nullopt : findDeclaration(Text.File, Name);
  if (Declared && !Text.File.take_front(*Declared).rtrim().ends_with("define"))
    if (std::string Found = findChosenName(Text.File, Name); !Found.empty())
      return Found;
  if (!Name.empty() && Name != "delete")
    return ("in a build that changes '" + Name + "'").str();
  const StringRef Destroyed = findDestroyed(Text);
  return Destroyed.empty()
             ? "in another build"
             : ("in a build that changes the class of '" + Destroyed + "'")
                   .str();
}

/// The check that other builds give the call, or NoId.
static NodeId findOtherCheck(const RootAnalysis &Root, NodeId Call) {
  NodeId Found = NoId;
  if (Root.Statuses.handling(Call).Variant != 0)
    walkGraph(Root.Graph, Call, &Node::Successors, [&](NodeId Id) {
      const Operation &Op = *Root.Graph[Id].Op;
      if (Op.has(OperationFlag::ChecksStatus))
        Found = Id;
      return Found != NoId ||
                     (Id != Call && Op.has(OperationFlag::ReturnsStatus))
                 ? WalkResult::Interrupt
                 : WalkResult::Advance;
    });
  return Found;
}

/// The nearest call ahead of the node that blocks, or NoId.
static NodeId findWaitAhead(const InlinedCFG &Graph, NodeId At) {
  NodeId Found = NoId;
  unsigned Steps = 0;
  walkGraph(Graph, Graph[At].Predecessors, &Node::Predecessors, [&](NodeId Id) {
    if (Graph[Id].Op->blocks())
      Found = Id;
    return Found != NoId || ++Steps == DistanceLimit ? WalkResult::Interrupt
                                                     : WalkResult::Advance;
  });
  return Found;
}

static bool isConfigured(const gsohc::Function &Code, ValueId Id) {
  if (Id == NoId)
    return false;
  const Value &V = Code.Values[Id];
  return V.Kind == ValueKind::Configured || isConfigured(Code, V.Left) ||
         (V.Right != V.Left && isConfigured(Code, V.Right));
}

static bool hasConfiguredOperand(const InlinedCFG &Graph, NodeId Id) {
  const gsohc::Function &Code = Graph.instanceOf(Id).code();
  return any_of(Graph[Id].Op->Operands, [&](const Operand &O) {
    return isConfigured(Code, O.Value) || isConfigured(Code, O.Size);
  });
}

/// The nodes whose operands the obstacle may rest on.
static SmallVector<NodeId, 2> findSuspects(const RootAnalysis &Root,
                                           const Obstacle &Found) {
  SmallVector<NodeId, 2> Suspects;
  if (is_contained({Cause::BytesMayDiffer, Cause::UnclearCopy,
                    Cause::ConditionalCall, Cause::OtherStream},
                   Found.Why))
    Suspects.push_back(Found.At);
  if (Found.Origin != NoId &&
      (Root.Effects[Found.Origin].IsDownload ||
       is_contained({Cause::OtherStream, Cause::DeviceOutput}, Found.Why)))
    Suspects.push_back(Found.Origin);
  return Suspects;
}

std::string nameOtherBuild(const FixPlanner &Fixes, const RootAnalysis &Root,
                           const Obstacle &Found) {
  const InlinedCFG &Graph = Root.Graph;
  if (const Excerpt Text(Fixes, Graph, Found.At);
      Text.Body && Graph[Found.At].Op->has(OperationFlag::Inactive))
    return nameInactiveText(Text);

  for (const NodeId Id : findSuspects(Root, Found))
    if (Graph[Id].Op->has(OperationFlag::Configured) ||
        hasConfiguredOperand(Graph, Id))
      if (std::string Name = Excerpt(Fixes, Graph, Id).chosenName();
          !Name.empty())
        return Name;

  if (!is_contained({Cause::OtherHandler, Cause::GuardedEffect,
                     Cause::FaultAtUse, Cause::FaultAtExit,
                     Cause::FaultAtTimer},
                    Found.Why))
    return {};
  for (const NodeId Call : {Found.At, findWaitAhead(Graph, Found.At)})
    if (const NodeId Check = Call == NoId ? NoId : findOtherCheck(Root, Call);
        Check != NoId) {
      const Excerpt Text(Fixes, Graph, Check);
      const Statement *S = Text.statement();
      const StringRef Name =
          Text.rest().starts_with("#") ? firstLine(Text.rest())
          : S ? Text.File.substr(S->Begin).take_while(isWordCharacter)
              : Text.word();
      if (!Name.empty())
        return ("other builds have their own check at '" + Name + "'").str();
    }
  return {};
}

} // namespace gsohc
