//===- BodyLowering.h - From a body to operations ---------------*- C++ -*-===//
///
/// \file
/// Walks Clang's CFG, whose elements are the expressions in the order of their
/// evaluation. Each expression gets a value: that of a glvalue, or of a record,
/// is its address.
///
/// The members are defined by subject: ControlFlow.cpp, Expressions.cpp,
/// Objects.cpp, Calls.cpp, VirtualCalls.cpp and those of library/ and builds/.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_BODYLOWERING_H
#define GSOHC_ANALYSIS_LOWER_BODYLOWERING_H

#include "analysis/ast/Types.h"
#include "analysis/lower/FunctionBuilder.h"
#include "analysis/lower/Moves.h"
#include "analysis/lower/builds/Detours.h"
#include "analysis/lower/builds/InactiveEffects.h"
#include "analysis/lower/text/StatementTree.h"
#include "clang/AST/StmtVisitor.h"
#include "clang/Analysis/CFG.h"

namespace gsohc {

struct Argument {
  ValueId Value = NoId;
  /// The parameter's type. The object of a method is passed as a reference.
  clang::QualType Type;
  /// Null if it is implicit.
  const clang::Expr *Written = nullptr;
  llvm::StringRef Name;
};

struct CallSite {
  /// Null if it is not known.
  const clang::FunctionDecl *Callee = nullptr;
  llvm::SmallVector<Argument, 4> Arguments;
  /// A reference type for a glvalue.
  clang::QualType Result;
  /// The expression that names the callee.
  const clang::Expr *Name = nullptr;
  const clang::CallExpr *Written = nullptr;
  OperationFlag Flags = OperationFlag::None;
  /// For a call through a pointer to a function: that pointer.
  ValueId Pointer = NoId;
  /// Whether the first argument's class decides which override runs.
  bool IsVirtual = false;
};

class BodyLowering : clang::ConstStmtVisitor<BodyLowering, ValueId> {
public:
  explicit BodyLowering(UnitLowering &Owner) : Owner(Owner), AST(Owner.AST) {}

  /// Fails for a body that has no CFG, such as a coroutine's.
  std::optional<Function> lower(const clang::FunctionDecl &Lowered);
  /// These two build the function that initializes a unit's globals.
  void addInitializer(const clang::VarDecl &Global);
  Function finishInitializers();
  /// Adds code to that function which may do anything.
  void addUnseenInitializer() { Out.emit(OperationKind::Unknown); }
  /// A function that moves `this` by \p Adjustment and calls \p Target. If it
  /// \p HasRival, other builds call something else.
  Function lowerThunk(const clang::CXXMethodDecl &Target, int64_t Adjustment,
                      bool HasRival);

private:
  friend clang::StmtVisitorBase<llvm::make_const_ptr, BodyLowering, ValueId>;

  /// What a node takes from the statements around it.
  struct Surroundings {
    Site At;
    /// The statements that `break` and `continue` leave, if they are outlined.
    StatementId Broken = NoId, Continued = NoId;
    /// Whether it is a full-expression or a declaration.
    bool IsRoot = false;
    bool IsUnevaluated = false;
  };
  /// A temporary that is still alive.
  struct Temporary {
    ValueId Address;
    clang::QualType Type;
  };
  struct DirectCall {
    OperationId Id;
    const clang::FunctionDecl *Callee;
    const clang::Expr *Name;
  };

  // ControlFlow.cpp
  void survey(const clang::Stmt *S, Surroundings Around);
  Surroundings surroundings(const clang::Stmt *S) const;
  void moveTo(const clang::Stmt *S) { Out.moveTo(surroundings(S).At); }
  void addParameters();
  void lowerBlock(const clang::CFGBlock &Block);
  void lowerElement(const clang::CFGElement &Element);
  void lowerStatement(const clang::Stmt &S);
  void lowerReturn(const clang::ReturnStmt &Return);
  bool lowerCases(const clang::SwitchStmt &Switch,
                  const clang::CFGBlock &Block);
  void lowerTerminator(const clang::CFGBlock &Block);
  void lowerHandlers(const clang::CFGBlock &Dispatch);
  ValueId conditionOf(const clang::CFGBlock &Block);
  OperationId lowerExit();
  void describeText();
  Function finish(OperationId Return);

  // Expressions.cpp
  ValueId valueOf(const clang::Expr *E);
  /// For an expression that is not in the CFG, and may be used many times.
  ValueId valueOfShared(const clang::Expr *E);
  std::optional<ValueId> fold(const clang::Expr *E);
  ValueId addressOf(const clang::ValueDecl &Named);
  ValueId thisPointer();
  ValueId member(ValueId Object, const clang::FieldDecl &Field);
  ValueId baseOf(ValueId Object, clang::QualType Derived,
                 const clang::CXXBaseSpecifier &Base);
  ValueId peek(ValueId Address, clang::QualType T);
  ValueId load(ValueId Address, clang::QualType T);
  void assign(const clang::Expr &Target, ValueId Stored);
  ValueId arithmetic(clang::BinaryOperatorKind Opcode, ValueId Left,
                     ValueId Right, clang::QualType LeftType,
                     clang::QualType RightType);
  ValueId derived(ValueId From) {
    return Out.value(ValueKind::Computed, From, Out.number());
  }
  ValueId scaled(ValueId From) {
    return Out.value(ValueKind::Computed, From, Out.number(),
                     llvm::to_underlying(Operator::Scale));
  }
  /// For what is not understood: anything may happen to the operands.
  ValueId opaque(const clang::Stmt &S, OperationKind Kind,
                 int64_t Immediate = 0);
  ValueId VisitStmt(const clang::Stmt *S);
  ValueId VisitDeclRefExpr(const clang::DeclRefExpr *E);
  ValueId VisitCXXThisExpr(const clang::CXXThisExpr *) { return thisPointer(); }
  ValueId VisitMemberExpr(const clang::MemberExpr *E);
  ValueId VisitArraySubscriptExpr(const clang::ArraySubscriptExpr *E);
  ValueId VisitUnaryOperator(const clang::UnaryOperator *E);
  ValueId VisitBinaryOperator(const clang::BinaryOperator *E);
  ValueId VisitCompoundAssignOperator(const clang::CompoundAssignOperator *E);
  ValueId
  VisitAbstractConditionalOperator(const clang::AbstractConditionalOperator *E);
  ValueId VisitCastExpr(const clang::CastExpr *E);
  ValueId VisitStmtExpr(const clang::StmtExpr *E);
  ValueId VisitCXXThrowExpr(const clang::CXXThrowExpr *E);

  // Objects.cpp
  ValueId variable(const clang::VarDecl &Declared);
  void initializeOutOfSight(const clang::VarDecl &PerThread);
  void declare(const clang::VarDecl &Declared);
  void initialize(ValueId Address, clang::QualType T, const clang::Expr *Init);
  void initializeField(ValueId Object, const clang::FieldDecl &Field,
                       const clang::Expr *Init);
  void initializeMember(const clang::CXXCtorInitializer &Init);
  ValueId initializeList(const clang::Expr &List,
                         llvm::ArrayRef<const clang::Expr *> Inits,
                         const clang::Expr *Filler,
                         const clang::FieldDecl *UnionField);
  ValueId zeroed(clang::QualType T);
  void forEachElement(ValueId Address, clang::QualType T,
                      llvm::function_ref<void(ValueId, clang::QualType)> Do);
  void destroy(ValueId Address, clang::QualType T,
               OperationFlag Flags = OperationFlag::None);
  OperationFlag ownershipOf(LocalObject Destroyed);
  void destroyVariable(const clang::VarDecl &Declared);
  void destroyTemporary(const clang::CXXBindTemporaryExpr &E);
  void destroyMembers(const clang::CXXRecordDecl &Record);
  void destroyPointee(const clang::CXXDeleteExpr &E);
  void endLifetime(const clang::VarDecl &Declared);
  void endFullExpression();
  ValueId allocate(const clang::CXXNewExpr &E);
  ValueId VisitInitListExpr(const clang::InitListExpr *E);
  ValueId VisitCXXParenListInitExpr(const clang::CXXParenListInitExpr *E);
  ValueId VisitArrayInitLoopExpr(const clang::ArrayInitLoopExpr *E);
  ValueId
  VisitCXXStdInitializerListExpr(const clang::CXXStdInitializerListExpr *E);
  ValueId VisitLambdaExpr(const clang::LambdaExpr *E);
  ValueId
  VisitMaterializeTemporaryExpr(const clang::MaterializeTemporaryExpr *E);
  ValueId VisitCXXBindTemporaryExpr(const clang::CXXBindTemporaryExpr *E);
  ValueId VisitCompoundLiteralExpr(const clang::CompoundLiteralExpr *E);
  ValueId VisitCXXNewExpr(const clang::CXXNewExpr *E);
  ValueId VisitCXXDeleteExpr(const clang::CXXDeleteExpr *E);

  // Calls.cpp
  Argument objectArgument(ValueId Address,
                          const clang::CXXMethodDecl &Method) const;
  void addArguments(CallSite &Call,
                    llvm::ArrayRef<const clang::Expr *> Written);
  /// Returns the call's value.
  ValueId call(const CallSite &Call);
  ValueId callBody(const CallSite &Call);
  void addCallText(const CallSite &Call, OperationId Id);
  void addApiText(const clang::Expr *Written, OperationId Id,
                  bool TakesPolicy = false);
  ValueId VisitCallExpr(const clang::CallExpr *E);
  ValueId VisitCUDAKernelCallExpr(const clang::CUDAKernelCallExpr *E);
  ValueId VisitCXXConstructExpr(const clang::CXXConstructExpr *E);
  ValueId
  VisitCXXInheritedCtorInitExpr(const clang::CXXInheritedCtorInitExpr *E);

  // VirtualCalls.cpp
  void storeVirtualTables(ValueId Object, const clang::CXXRecordDecl &Class);
  void storeOwnVirtualTables();
  void destroyDynamically(ValueId Object, const clang::CXXRecordDecl &Class);
  /// Fails unless the call gives up a share of a `shared_ptr`'s object.
  bool releaseShared(const CallSite &Call);
  void reportAddresses();

  // CallDetails.cpp
  std::optional<CallDetails> describeCall(const clang::Expr &Call,
                                          OperationId Id);
  CallDetails describeLaunch(const clang::CUDAKernelCallExpr &Launch,
                             OperationId Id);
  /// Adds a load of each object that \p S names to the value \p Inputs.
  void addInputs(const clang::Stmt *S, ValueId &Inputs);

  // ApiCalls.cpp
  ValueId callApi(const Api &Row, const CallSite &Call);
  bool exceeds(const Api &Row, const Argument &Passed);
  void handOver(const CallSite &Call, ValueId Result);
  ValueId storageOf(ValueId Object, clang::QualType T);
  void addUse(Operands &Used, const Api &Row, const ArgumentUse &Use,
              const CallSite &Call, const Argument &Passed);
  void addByType(Operands &Used, const Api &Row, const CallSite &Call,
                 const Argument &Passed);
  void addForDevice(Operands &Used, ValueId Passed, clang::QualType T);
  void forEachScalar(ValueId Address, clang::QualType T,
                     llvm::function_ref<void(ValueId, clang::QualType)> Do);
  void callBack(const CallSite &Call, const Argument &Called);
  void linkNodes(llvm::ArrayRef<Argument> Nodes);
  ValueId apiResult(const Api &Row, const CallSite &Call);

  // Handles.cpp
  void addContext(Operands &Used, const Argument &Passed);
  void addNewContext(Operands &Used, const Argument &Passed);
  /// Puts a context that has just been created on the default stream.
  void bindNewContext(const Argument &Passed);
  /// Refines what \p Used got from its type, if \p Passed is a descriptor.
  void addDescribed(Operands &Used, const Argument &Passed);
  void keep(ValueId Descriptor, llvm::ArrayRef<ValueId> Kept);
  void addLaunchConfiguration(Operands &Used, const Argument &Passed);
  void addKernelArgument(Operands &Used, const CallSite &Call,
                         const Argument &Passed);

  // GivenStreams.cpp
  /// What the text of a call without a row says about streams.
  OperationFlag streamFlagsOf(const CallSite &Call) const;
  void markStreamsAtHand();

  // LibraryState.cpp
  /// Adds what a call touches besides what its arguments point to.
  void addLibraryState(Operands &Used, const Api &Row, const CallSite &Call);
  void addStreamBuffers(Operands &Used, const CallSite &Call);
  void addFormatted(Operands &Used, const CallSite &Call);
  void addSerialized(Operands &Used, const CallSite &Call);
  /// Whether the unit lends memory to that part of a library.
  bool isLentTo(llvm::StringRef Part) const;
  /// An access to the library's own storage, at the site of \p Beside.
  Operation touchLibrary(const Operation &Beside, Role Use);
  void addRegionSettings();

  // Errno.cpp
  void addErrnoUse(OperationId Id, const Api &Row, const CallSite &Call);
  void orderErrnoWriters();
  llvm::DenseMap<OperationId, ErrnoUse> ErrnoUses;

  // OtherValues.cpp
  ValueId configuredConstant(const clang::Expr &E, int64_t Number);
  /// \p Address, or that of a variable which \p Name means in another build.
  ValueId orOtherVariable(const clang::DeclRefExpr &Name, ValueId Address);
  /// Zero if \p Constant is compared with a status, and is success in this
  /// build.
  ValueId asSuccess(const clang::Expr &Status, ValueId Constant);
  /// Whether another build may call something else. If so, that is added.
  bool lowerOtherCallee(const CallSite &Call);
  void lowerOtherDefinition();

  // OtherLayouts.cpp
  bool hasOtherStride(const clang::Expr &Pointer) const;
  /// \p Address, which is some elements from \p Base, for all builds.
  ValueId steppedFrom(const clang::Expr &Base, ValueId Address);
  /// The same for one that \p Cast gives another type.
  ValueId reinterpreted(const clang::CastExpr &Cast, ValueId Address);
  /// A library function starts at the very address that was cast for it, and
  /// only a fixed count of bytes covers other things in other builds.
  void blurByteCounts(CallSite &Call);

  // OtherObjects.cpp
  /// For the constructor and destructor that another build gives a class.
  void lowerOtherClass(ValueId Address, clang::QualType T);
  /// The same, if \p E creates, assigns or destroys an object.
  void lowerOtherLifetime(const clang::Expr &E, ValueId Result);
  /// Adds what \p Other does, and returns the value that it may yield.
  ValueId lowerOtherInitializer(const Words &Other, clang::QualType T);
  void initializeElsewhere(ValueId Address, clang::QualType T,
                           const std::optional<Words> &Other);
  /// For a copy that is a reference in other builds.
  void bindElsewhere(const clang::Expr &Init);
  /// \p Address, or in other builds whatever such a reference is bound to.
  ValueId orReferent(ValueId Address);
  ValueId defaultArgument(const clang::CXXDefaultArgExpr &E);

  // OtherBuilds.cpp
  void lowerInactiveText(Detours &Ways);
  void lowerInactiveText(const InactiveText &Inactive, Detours &Ways);
  bool lowerInactiveCheck(const InactiveText &Inactive, Detours &Ways);
  std::vector<InactiveText> findInactiveText() const;
  llvm::SmallVector<const clang::VarDecl *, 1>
  variablesNamed(llvm::StringRef Name) const;
  llvm::SmallVector<Operation, 2> operationsFor(InactiveEffects &Found,
                                                bool IsInLambda);
  void addExposure(Operands &Used, ValueId Address, clang::QualType T,
                   Exposure How);
  void blur(StatementId Id, bool OnlyStored = false);

  UnitLowering &Owner;
  clang::ASTContext &AST;
  FunctionBuilder Out;
  /// Null for the initialization of globals.
  const clang::FunctionDecl *Defined = nullptr;
  std::optional<StatementTree> Text;
  std::unique_ptr<clang::CFG> Graph;
  std::vector<OperationId> BlockLabels;
  llvm::DenseMap<const clang::Stmt *, OperationId> HandlerLabels;
  llvm::DenseMap<const clang::Stmt *, Surroundings> Surveyed;
  /// For each statement of the statement tree.
  std::vector<Site> Sites;
  /// Set by a `return` in the current block; for `main`, to the exit status.
  std::optional<std::pair<const clang::Stmt *, ValueId>> Returning;

  llvm::DenseMap<const clang::Expr *, ValueId> Values;
  llvm::DenseMap<const clang::VarDecl *, VariableId> Locals;
  /// Found when the first object is destroyed.
  std::optional<llvm::DenseSet<LocalObject>> MovedFrom;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
  /// The aggregate whose default member initializer is being lowered.
  ValueId Initialized = NoId;
  bool IsOutsideGraph = false;
  llvm::DenseMap<const clang::CXXNewExpr *, ValueId> Allocations;
  llvm::SmallVector<ValueId> Temporaries;
  /// What `alloca` has returned.
  llvm::SmallVector<ValueId, 0> StackBlocks;
  /// Those that the CFG does not destroy, since they come from outside it.
  llvm::SmallVector<Temporary, 0> Undestroyed;
  /// Those that another build may destroy in its own way.
  llvm::SmallVector<Temporary, 0> DestroyedElsewhere;
  llvm::DenseMap<const clang::ValueDecl *, llvm::SmallVector<Temporary, 1>>
      Extended;
  std::vector<DirectCall> DirectCalls;
  std::vector<const clang::DeclRefExpr *> NamedFunctions;
  llvm::SmallVector<clang::SourceRange, 0> Lambdas;
};

} // namespace gsohc

#endif
