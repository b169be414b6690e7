//===- Verify.cpp - The invariants of facts -------------------------------===//

#include "analysis/facts/Verify.h"

using namespace llvm;

namespace gsohc {

template <typename Table> static bool isIn(const Table &Items, int64_t Index) {
  return Index >= 0 && static_cast<size_t>(Index) < Items.size();
}

template <typename Table>
static bool isInOrAbsent(const Table &Items, uint32_t Index) {
  return Index == NoId || isIn(Items, Index);
}

static bool isWellFormed(const Value &V, const Function &F, const Unit &U) {
  switch (V.Kind) {
  case ValueKind::Number:
  case ValueKind::Constant:
  case ValueKind::Foreign:
  case ValueKind::Literal:
    return true;
  case ValueKind::Variable:
    return isIn(F.Variables, V.Immediate);
  case ValueKind::Global:
    return isIn(U.Globals, V.Immediate);
  case ValueKind::Function:
    return isIn(U.Symbols, V.Immediate);
  case ValueKind::Load:
  case ValueKind::LoadNumber:
  case ValueKind::Offset:
  case ValueKind::Array:
  case ValueKind::IsZero:
    return isIn(F.Values, V.Left);
  case ValueKind::Index:
  case ValueKind::Either:
  case ValueKind::Sum:
  case ValueKind::Product:
  case ValueKind::Distance:
  case ValueKind::Computed:
  case ValueKind::Configured:
    return isIn(F.Values, V.Left) && isIn(F.Values, V.Right);
  }
  return false;
}

static bool isWellFormed(const Operation &Op, const Function &F) {
  return isInOrAbsent(F.Statements, Op.Statement) &&
         isInOrAbsent(F.Operations, Op.Handler) &&
         all_of(Op.Targets,
                [&](OperationId Id) { return isIn(F.Operations, Id); }) &&
         all_of(Op.Operands, [&](const Operand &O) {
           return isIn(F.Values, O.Value) && isInOrAbsent(F.Values, O.Size);
         });
}

static bool isWellFormed(StatementId Id, const Function &F, const Unit &U) {
  const Statement &S = F.Statements[Id];
  auto IsVariable = [&](VariableId V) { return isInOrAbsent(F.Variables, V); };
  if (S.Portable && !(all_of(S.Portable->Locals,
                             [&](const LocalUse &L) {
                               return isIn(F.Variables, L.Variable);
                             }) &&
                      all_of(S.Portable->Needs, [&](Position P) {
                        return isIn(U.Files, P.File);
                      })))
    return false;
  return (Id == 0 ? S.Parent == NoId : S.Parent < Id) && S.AfterLast > Id &&
         S.AfterLast <= F.Statements.size() && S.Begin <= S.End &&
         isInOrAbsent(F.Operations, S.EndMark) &&
         (!S.Bound || isIn(F.Values, S.Bound->Value)) &&
         (S.Kind != StatementKind::Loop || (S.Loop && S.AfterLast > Id + 1)) &&
         all_of(S.Details,
                [&](const CallDetails &C) {
                  return isIn(F.Operations, C.Call) &&
                         isInOrAbsent(F.Values, C.Value) &&
                         all_of(C.Operands, [&](const KernelOperand &O) {
                           return isInOrAbsent(F.Values, O.Value) &&
                                  isInOrAbsent(F.Values, O.Inputs) &&
                                  isInOrAbsent(F.Values, O.Reach);
                         });
                }) &&
         all_of(
             S.Captures,
             [&](const CapturedLocal &C) { return IsVariable(C.Variable); }) &&
         all_of(S.ApiCalls,
                [&](const ApiText &C) { return isIn(F.Operations, C.Call); }) &&
         all_of(S.Calls, [&](const CallText &C) {
           return isIn(F.Operations, C.Call) &&
                  isIn(U.Files, C.Arguments.Where.File) &&
                  all_of(C.Variables, IsVariable);
         });
}

static bool isWellFormed(const Function &F, const Unit &U) {
  for (StatementId Id = 0; Id < F.Statements.size(); ++Id)
    if (!isWellFormed(Id, F, U))
      return false;
  return isIn(U.Files, F.Where.File) && isIn(F.Variables, F.NumParameters) &&
         !F.Operations.empty() &&
         F.Operations.back().Kind == OperationKind::Return &&
         all_of(F.Values,
                [&](const Value &V) { return isWellFormed(V, F, U); }) &&
         all_of(F.Operations, [&](const Operation &Op) {
           return isWellFormed(Op, F) &&
                  isInOrAbsent(U.Symbols, virtualMethodOf(Op));
         });
}

bool isWellFormed(const Unit &Facts) {
  auto IsSymbol = [&](SymbolId Id) { return isIn(Facts.Symbols, Id); };
  auto IsSymbolOrAbsent = [&](SymbolId Id) {
    return isInOrAbsent(Facts.Symbols, Id);
  };
  return !Facts.Files.empty() &&
         all_of(Facts.Inactive.Defined,
                [&](const InactiveDefinition &D) {
                  return isIn(Facts.Files, D.File);
                }) &&
         all_of(Facts.Unparsed,
                [&](Position P) { return isIn(Facts.Files, P.File); }) &&
         IsSymbolOrAbsent(Facts.Initializer) &&
         all_of(Facts.ExitHandlers, IsSymbolOrAbsent) &&
         all_of(
             Facts.Globals,
             [&](const Global &G) { return IsSymbolOrAbsent(G.Destructor); }) &&
         all_of(Facts.Symbols, [&](const Symbol &S) {
           return (!S.Host || isWellFormed(*S.Host, Facts)) &&
                  (!S.Device || all_of(S.Device->ExternalCallees, IsSymbol)) &&
                  all_of(S.Table,
                         [&](Override Entry) {
                           return IsSymbol(Entry.Method) &&
                                  IsSymbol(Entry.Target);
                         }) &&
                  all_of(S.Declarations, [&](const ListEnd &End) {
                    return isIn(Facts.Files, End.Where.File);
                  });
         });
}

} // namespace gsohc
