//===- BufferName.cpp - What the program calls a buffer -------------------===//

#include "analysis/fix/BufferName.h"

using namespace llvm;

namespace gsohc {

static constexpr unsigned NamingLimit = 64;

/// The node and the value that a parameter or a temporary comes from.
static std::pair<NodeId, const Operand *> originOf(const RootAnalysis &Root,
                                                   NodeId At, VariableId Id) {
  const Instance &Running = Root.Graph.instanceOf(At);
  const ObjectId Variable = Root.Memory.variable(Root.Graph[At].In, Id);
  if (Id != gsohc::Function::ResultVariable &&
      Id <= Running.code().NumParameters && Running.Call != NoId)
    return {Running.Call, Root.Values.storedBy(Running.Call, Variable)};
  for (NodeId Earlier = At; Earlier-- > Running.First;)
    for (const Role Use : {Role::Result, Role::Target})
      if (const Operand *Set = Root.Graph[Earlier].Op->find(Use);
          Set &&
          Running.code().Values[Set->Value].Kind == ValueKind::Variable &&
          Running.code().Values[Set->Value].Immediate == Id) {
        // An accessor's result belongs to its object.
        const Operation &Op = *Root.Graph[Earlier].Op;
        return {Earlier,
                Op.find(Use == Role::Result ? Role::Argument : Role::Stored)};
      }
  return {NoId, nullptr};
}

std::string nameBuffer(const RootAnalysis &Root, NodeId At, const Operand &Used,
                       InstanceId In, StringRef Member) {
  ValueId Id = Used.Value;
  bool IsMember = false;
  for (unsigned Step = 0; Step < NamingLimit && Id != NoId; ++Step) {
    const Instance &Running = Root.Graph.instanceOf(At);
    const gsohc::Function &Code = Running.code();
    const Value &V = Code.Values[Id];
    StringRef Name;
    if (V.Kind == ValueKind::Global && !Running.Def->IsSummary)
      Name = Running.Def->Owner.Globals[V.Immediate].Name;
    else if (V.Kind == ValueKind::Variable && Root.Graph[At].In == In)
      Name = Code.Variables[V.Immediate];
    if (Name == "this" || Name == gsohc::Function::Unspellable)
      break;
    if (!Name.empty() && !Member.empty())
      return ("'" + Name + "." + Member + "'").str();
    if (!Name.empty())
      return ((IsMember ? "a buffer of '" : "'") + Name + "'").str();

    if (V.Kind == ValueKind::Variable) {
      const auto [From, Passed] = originOf(Root, At, V.Immediate);
      At = From;
      Id = Passed ? Passed->Value : NoId;
      continue;
    }
    IsMember |= V.Kind == ValueKind::Load && Code.isUserCode() &&
                !is_contained({ValueKind::Variable, ValueKind::Global},
                              Code.Values[V.Left].Kind);
    Id = V.Left;
  }
  return Member.empty() ? "" : ("'" + Member + "'").str();
}

} // namespace gsohc
