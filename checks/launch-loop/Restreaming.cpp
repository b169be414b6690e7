//===- Restreaming.cpp - Work on a stream that a lambda is given ----------===//

#include "checks/launch-loop/Restreaming.h"
#include "analysis/fix/CommonCaller.h"
#include "analysis/fix/FixBuilder.h"

using namespace llvm;

namespace gsohc {

/// The place of the stream in `<<<...>>>`, and among the arguments of a fill or
/// a copy.
static constexpr size_t InLaunch = 3, InFill = 3, InCopy = 4;

static bool isDefault(StringRef Stream) {
  return is_contained({"", "0", "NULL", "nullptr"}, Stream);
}

/// Null unless the call that made an instance is written out.
static const CallText *textOfCall(const InlinedCFG &Graph, InstanceId Callee) {
  const NodeId Call = Graph.instance(Callee).Call;
  const Instance &Caller = Graph.instanceOf(Call);
  const StatementId In = Graph[Call].Op->Statement;
  if (In != NoId && !Graph.instance(Callee).IsShared)
    for (const CallText &Text : Caller.code().Statements[In].Calls)
      if (Caller.First + Text.Call == Call)
        return &Text;
  return nullptr;
}

/// The variable of \p Context that the calls hand down as a parameter of
/// instance \p In; else empty.
static StringRef findArgument(CallContext Context, InstanceId In,
                              StringRef Name) {
  const RootAnalysis &Root = *Context.Root;
  const auto &Names = Root.Graph.instance(In).code().Variables;
  if (count(Names, Name) != 1)
    return {};
  VariableId Variable = find(Names, Name) - Names.begin();
  for (; In != Context.In; In = Root.Graph[Root.Graph.instance(In).Call].In) {
    const CallText *Text = textOfCall(Root.Graph, In);
    const size_t Position = Variable - Function::FirstParameter;
    if (!Text || Position >= Text->Variables.size() ||
        Text->Variables[Position] == NoId ||
        Root.Values.writerOf(Root.Memory.variable(In, Variable)) !=
            Root.Graph.instance(In).Call)
      return {};
    Variable = Text->Variables[Position];
  }
  return Context.code().Variables[Variable];
}

std::optional<Edit> Restreaming::restream(const SourceText &Source,
                                          const ApiText &Text,
                                          OperationKind Kind) const {
  const size_t Position = Kind == OperationKind::Launch ? InLaunch
                          : Kind == OperationKind::Fill ? InFill
                                                        : InCopy;
  const StringRef Name = spelledName(Source, Text);
  if (is_contained({"cudaMemset", "cudaMemcpy"}, Name) &&
      Text.Arguments.size() == Position)
    return makeAsync(Source, Text, Parameter);
  if (Kind != OperationKind::Launch &&
      !is_contained({"cudaMemsetAsync", "cudaMemcpyAsync"}, Name))
    return std::nullopt;
  if (!Text.WithStream.empty())
    return Source.replace(Text.Slot, fillIn(Text.WithStream, Parameter));
  if (!Text.Stream.empty() && Text.Arguments.size() > Position)
    return Source.replace(Text.Arguments[Position].Whole, Parameter);
  return std::nullopt;
}

void Restreaming::append(const SourceText &Source, const ListEnd &List,
                         const Twine &Item) {
  Edits[Source.at(List.ReplaceFrom)] =
      Source.replace({List.ReplaceFrom, List.Where.Offset + 1},
                     (List.IsEmpty ? "" : ", ") + Item + ")");
}

/// Gives a helper a parameter for the stream, which other callers leave out.
Cause Restreaming::extend(const SourceFunction &Helper) {
  if (Helper.isFrozen())
    return Helper.Frozen;
  if (Helper.Definitions.size() != 1)
    return Cause::SeveralInstantiations;
  if (!Helper.Def.hasOnlyDirectCallers())
    return Cause::UnknownCallers;
  if (Helper.mentions(0, Parameter) ||
      is_contained(Helper.Def.Code.Variables, Parameter))
    return Cause::OtherMeaningThere;
  // Another file that declares it may not know the type of a stream.
  if (!hasRuntimeApi(Helper))
    return Cause::UndeclaredThere;
  SmallVector<ListEnd, 2> Lists;
  for (const auto &[Owner, Declared] :
       Fixes.program().declarations(Helper.Definitions)) {
    if (!Declared->IsExtensible ||
        any_of(Declared->Declarations, [&](const ListEnd &List) {
          return Owner->Files[List.Where.File].Path != Helper.Def.file().Path;
        }))
      return Cause::FixedSignature;
    append_range(Lists, Declared->Declarations);
  }
  sort(Lists, [](const ListEnd &L, const ListEnd &R) {
    return L.Where.Offset < R.Where.Offset;
  });
  for (const auto [Index, List] : enumerate(Lists))
    append(Helper.Source, List,
           "cudaStream_t " + Parameter + (Index == 0 ? " = 0" : ""));
  return {};
}

/// Hands the parameter down to the function that queues the work.
Cause Restreaming::passDown(CallContext Context, NodeId Work) {
  const InlinedCFG &Graph = Context.Root->Graph;
  for (NodeId At = Work; Graph[At].In != Context.In;
       At = Graph.instanceOf(At).Call) {
    const SourceFunction *Helper = Fixes.bodyOf(*Graph.instanceOf(At).Def);
    const CallText *Text = textOfCall(Graph, Graph[At].In);
    if (!Helper || !Text)
      return Cause::CallNotWritten;
    if (const Cause Why = extend(*Helper); Why != Cause::None)
      return Why;
    append(
        Fixes.bodyOf(*Graph.instanceOf(Graph.instanceOf(At).Call).Def)->Source,
        Text->Arguments, Parameter);
  }
  return {};
}

Cause Restreaming::agreeOn(StringRef Written) {
  if (isDefault(Written))
    Written = "0";
  if (!Stream)
    Stream = Written;
  return Stream == Written ? Cause::None : Cause::SeveralStreams;
}

/// Whether a fill or a copy stays on the device for all that run its text. Only
/// then is the asynchronous form the same.
static bool staysOnDevice(const SourceFunction &Owner, const ApiText &Text) {
  return all_of(Owner.Contexts, [&](CallContext Each) {
    return !Each.Root->Effects[Each.instance().First + Text.Call]
                .Ordered.touches(HostVisible);
  });
}

std::optional<Obstacle> Restreaming::add(CallContext Context, NodeId Work) {
  const Node &N = Context.Root->Graph[Work];
  const CallContext Own{Context.Root, N.In};
  const SourceFunction *Owner = Fixes.bodyOf(*Own.instance().Def);
  const ApiText *Text = Owner ? Own.textOf(Work) : nullptr;
  if (!Text || (N.Kind == OperationKind::Launch &&
                !hasForm(Context.Root->Graph, Work, CallForm::Launch)))
    return Obstacle{Work, Cause::NotWrittenOut};

  Cause Why = Cause::None;
  if (N.In != Context.In && !isDefault(Text->Stream)) {
    const StringRef Passed = findArgument(Context, N.In, Text->Stream);
    IsHandedOn = true;
    Why = Passed.empty() ? Cause::UnnamedArgument : agreeOn(Passed);
  } else if (N.Kind != OperationKind::Launch && !staysOnDevice(*Owner, *Text)) {
    Why = Cause::MayBeHostMemory;
  } else if (const std::optional<Edit> Changed =
                 restream(Owner->Source, *Text, N.Kind)) {
    Edits[Changed->Where] = *Changed;
    Why = firstOf({agreeOn(Text->Stream), passDown(Context, Work)});
  } else {
    Why = Cause::NotWrittenOut;
  }
  return Why == Cause::None ? std::nullopt : std::optional(Obstacle{Work, Why});
}

SmallVector<Edit> Restreaming::editsWithin(TextRange Part) const {
  if (IsHandedOn)
    return {};
  return to_vector(make_second_range(
      make_range(Edits.lower_bound(Body.Source.at(Part.Begin)),
                 Edits.lower_bound(Body.Source.at(Part.End)))));
}

SmallVector<Edit> Restreaming::editsOfHelpers() const {
  SmallVector<Edit> Found;
  for (const auto &[Where, Change] : Edits)
    if (Where < Body.Source.at(Body[0].Begin) ||
        Where >= Body.Source.at(Body[0].End))
      Found.push_back(Change);
  return Found;
}

} // namespace gsohc
