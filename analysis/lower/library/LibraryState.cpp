//===- LibraryState.cpp - What calls touch without being given it ---------===//
///
/// \file
/// A library has variables of its own, and keeps pointers from earlier calls.
///
//===----------------------------------------------------------------------===//

#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/library/Formats.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

bool BodyLowering::isLentTo(StringRef Part) const {
  return any_of(Owner.Apis.lenders(Part), [&](StringRef Name) {
    return any_of(AST.getTranslationUnitDecl()->lookup(&AST.Idents.get(Name)),
                  [](const NamedDecl *D) { return D->isReferenced(); });
  });
}

bool UnitLowering::hasStreamHooks() {
  auto IsHook = [&](const clang::Type *T) {
    const CXXRecordDecl *Record =
        isa<RecordType>(T) ? T->getAsCXXRecordDecl() : nullptr;
    return Record && Record->hasDefinition() && Record->isPolymorphic() &&
           (isRecordNamed({T, 0}, "basic_streambuf") ||
            isRecordNamed({T, 0}, "facet")) &&
           !isLibrary(*Record);
  };
  if (!HasStreamHooks)
    HasStreamHooks = any_of(AST.getTypes(), IsHook);
  return *HasStreamHooks;
}

/// A stream starts with the address of the buffer that it was given, if any.
/// That of a stream which has escaped may be any memory that has.
void BodyLowering::addStreamBuffers(Operands &Used, const CallSite &Call) {
  const bool Connects = !Call.Callee->isOverloadedOperator() &&
                        any_of(Call.Arguments, [](const Argument &Passed) {
                          return Passed.Type->isPointerType() &&
                                 (pointsTo(Passed.Type, "basic_streambuf") ||
                                  pointsTo(Passed.Type, "ios_base"));
                        });
  for (const Argument &Passed : Call.Arguments) {
    if (Connects && isAddress(Passed.Type))
      Used.push_back({Role::Captured, Passed.Value});
    if (pointsTo(Passed.Type, "_IO_FILE") ||
        pointsTo(Passed.Type, "basic_ostream") ||
        pointsTo(Passed.Type, "basic_istream"))
      Used.push_back(
          {Role::Updates, Out.either(Out.value(ValueKind::LoadNumber,
                                               Passed.Value, NoId, PointerSize),
                                     Out.constant(0))});
  }
}

/// `%n` stores through its argument, and what `%p` prints may be read back.
void BodyLowering::addFormatted(Operands &Used, const CallSite &Call) {
  const Format Asked(*Call.Written);
  const bool IsList = !Call.Callee->isVariadic();
  for (const Argument &Passed :
       drop_begin(Call.Arguments, Asked.firstArgument())) {
    if (!Passed.Type->isPointerType())
      continue;
    const QualType Pointee = Passed.Type->getPointeeType();
    if (Asked.mayHave('n') && !Pointee.isConstQualified() &&
        (IsList || Pointee->isIntegerType() || Pointee->isVoidType()))
      Used.push_back({Role::Updates, Passed.Value,
                      Out.size(sizeOf(AST, Pointee)), /*IsDeep=*/IsList});
    if (Asked.mayHave('p') && (Asked.isKnown() || !Pointee->isCharType()))
      Used.push_back({Role::Captured, Passed.Value});
  }
}

/// A pointer that goes out escapes, and one that comes in may be any that has.
void BodyLowering::addSerialized(Operands &Used, const CallSite &Call) {
  for (const Argument &Passed : Call.Arguments) {
    if (!Passed.Type->isPointerType() || isFile(Passed.Type) || !Passed.Written)
      continue;
    const QualType Written = Passed.Written->IgnoreParenCasts()->getType();
    const QualType Element =
        Written->isPointerType() ? Written->getPointeeType() : Written;
    if (Passed.Type->getPointeeType().isConstQualified())
      Used.push_back({Role::Captured, Out.value(ValueKind::LoadNumber,
                                                Out.anywhere(Passed.Value),
                                                NoId, PointerSize)});
    else if (!Element->isVoidType() && holdsPointers(Element))
      Used.push_back({Role::Captured, Passed.Value});
  }
}

void BodyLowering::addLibraryState(Operands &Used, const Api &Row,
                                   const CallSite &Call) {
  const bool IsQueued =
      Row.Kind == OperationKind::Library || Row.Kind == OperationKind::Launch;
  if (!Row.State.empty())
    Used.push_back(
        {IsQueued ? Role::DeviceWrites : Role::Updates,
         Out.value(ValueKind::Global, NoId, NoId, Owner.state(Row.State))});
  if (Row.Configures)
    Used.push_back({Role::Updates, Out.value(ValueKind::Literal)});
  if (isLentTo(Row.Borrows))
    Used.push_back({Role::Updates, Out.value(ValueKind::Foreign)});
  if (Row.Kind == OperationKind::Output)
    addStreamBuffers(Used, Call);
  if (Row.HasFormat && Call.Written)
    addFormatted(Used, Call);
  if (Row.Serializes)
    addSerialized(Used, Call);
}

Operation BodyLowering::touchLibrary(const Operation &Beside, Role Use) {
  return {.Flags = Beside.Flags & OperationFlag::Conditional,
          .Operands = {{Use, Out.value(ValueKind::Literal)}},
          .Statement = Beside.Statement,
          .Handler = Beside.Handler,
          .Offset = Beside.Offset,
          .Weight = Beside.Weight};
}

static bool hasDirective(const Stmt *S) {
  return S && (isa<OMPExecutableDirective>(S) ||
               any_of(S->children(), hasDirective));
}

/// A parallel region takes its threads and its schedule from the library.
void BodyLowering::addRegionSettings() {
  if (Text->Statements.empty()) {
    if (AST.getLangOpts().OpenMP && hasDirective(Defined->getBody()))
      Out.insertAfter(FunctionBuilder::Entry,
                      touchLibrary(Out.Code.Operations[FunctionBuilder::Entry],
                                   Role::Reads));
    return;
  }
  auto IsParallel = [&](StatementId Id) {
    return Id != NoId && any(Text->Flags[Id], OperationFlag::Parallel);
  };
  SmallDenseSet<StatementId, 4> Done;
  for (const OperationId Id : Out.reachable()) {
    const Operation &Op = Out.Code.Operations[Id];
    if (!IsParallel(Op.Statement) || Op.Targets.empty() ||
        Op.Kind == OperationKind::Branch || Op.Kind == OperationKind::Jump)
      continue;
    StatementId Region = Op.Statement;
    while (IsParallel(Text->Statements[Region].Parent))
      Region = Text->Statements[Region].Parent;
    if (Done.insert(Region).second)
      Out.insertAfter(Id, touchLibrary(Op, Role::Reads));
  }
}

} // namespace gsohc
