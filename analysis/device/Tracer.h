//===- Tracer.h - The walk that makes a trace -------------------*- C++ -*-===//
///
/// \file
/// Private to the files that implement it: one each for control flow, values
/// and calls.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_DEVICE_TRACER_H
#define GSOHC_ANALYSIS_DEVICE_TRACER_H

#include "analysis/device/Primitives.h"
#include "clang/AST/StmtVisitor.h"

namespace gsohc {

/// What one walk learns, and the next one takes into account from its start.
struct Knowledge {
  /// What is assigned to a variable after its declaration.
  llvm::DenseMap<const clang::VarDecl *, Origin> Assigned;
  /// What decides the jumps out of a loop, a switch or a function's body.
  llvm::DenseMap<const clang::Stmt *, Origin> Jumps;
  bool HasGrown = false;

  void add(Origin &Known, Origin More) {
    HasGrown |= (Known | More) != Known;
    Known |= More;
  }
};

/// Evaluates an lvalue to its address, and any other expression to its value.
class Tracer : public clang::ConstStmtVisitor<Tracer, DeviceValue> {
public:
  Tracer(const UserCode &Code, Knowledge &Known, KernelEvents &Result)
      : Code(Code), Known(Known), Result(Result) {}

  void run();

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): its hooks.
  DeviceValue VisitStmt(const clang::Stmt *S);
  DeviceValue VisitCompoundStmt(const clang::CompoundStmt *S);
  DeviceValue VisitDeclStmt(const clang::DeclStmt *S);
  DeviceValue VisitIfStmt(const clang::IfStmt *S);
  DeviceValue VisitSwitchStmt(const clang::SwitchStmt *S);
  DeviceValue VisitReturnStmt(const clang::ReturnStmt *S);
  DeviceValue VisitBreakStmt(const clang::BreakStmt *S) { return jump(*S); }
  DeviceValue VisitContinueStmt(const clang::ContinueStmt *S) {
    return jump(*S);
  }
  DeviceValue VisitGotoStmt(const clang::GotoStmt *S) { return jump(*S); }
  DeviceValue VisitGCCAsmStmt(const clang::GCCAsmStmt *S);
  DeviceValue VisitDeclRefExpr(const clang::DeclRefExpr *E);
  DeviceValue VisitCXXThisExpr(const clang::CXXThisExpr *) { return This; }
  DeviceValue VisitMemberExpr(const clang::MemberExpr *E);
  DeviceValue VisitArraySubscriptExpr(const clang::ArraySubscriptExpr *E) {
    return offset(evaluate(E->getBase()), *E->getIdx());
  }
  DeviceValue VisitPseudoObjectExpr(const clang::PseudoObjectExpr *E);
  DeviceValue VisitCastExpr(const clang::CastExpr *E);
  DeviceValue VisitUnaryOperator(const clang::UnaryOperator *E);
  DeviceValue VisitBinaryOperator(const clang::BinaryOperator *E);
  DeviceValue VisitConditionalOperator(const clang::ConditionalOperator *E);
  DeviceValue VisitCallExpr(const clang::CallExpr *E) { return call(*E); }
  DeviceValue VisitCXXConstructExpr(const clang::CXXConstructExpr *E) {
    return call(*E);
  }
  DeviceValue VisitCXXDefaultArgExpr(const clang::CXXDefaultArgExpr *E) {
    return evaluate(E->getExpr());
  }
  DeviceValue VisitAtomicExpr(const clang::AtomicExpr *E);
  DeviceValue VisitLambdaExpr(const clang::LambdaExpr *) { return {}; }
  DeviceValue
  VisitUnaryExprOrTypeTraitExpr(const clang::UnaryExprOrTypeTraitExpr *) {
    return {};
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  /// What a pointer leads to, of which nothing is known but where it is stored.
  static DeviceValue pointeeOf(DeviceValue Address);

  DeviceValue evaluate(const clang::Stmt *S);
  Region &enter(Region::Form Shape, const clang::Stmt *S,
                const clang::Expr *Condition = nullptr,
                Origin Control = Origin::None);
  /// Ends the regions up to and including \p Entered.
  void leave(const Region &Entered);
  DeviceValue branch(const clang::Stmt *Taken, const clang::Expr *Condition,
                     Origin Control, bool IsElse = false);
  void loop(const clang::Stmt &S);
  void markPolls(const Region &Loop, const DeviceValue &Exit, size_t FirstSet);
  DeviceValue jump(const clang::Stmt &S);
  void addInactiveText(clang::SourceRange Within);

  Event &emit(Event::Form Kind, clang::SourceLocation Where,
              const DeviceValue &Address = {});
  size_t spellingOf(const clang::Expr &Index) const;
  /// The value that a variable or a parameter starts with.
  DeviceValue evaluateInitial(const clang::Expr *E);
  DeviceValue offset(DeviceValue Base, const clang::Expr &Index);
  DeviceValue load(const DeviceValue &Address, const clang::Expr &E,
                   bool IsStrong = false);
  void store(const DeviceValue &Address, const DeviceValue &Stored,
             const clang::Expr &E, bool IsStrong = false);
  DeviceValue update(const clang::Expr &Target, const clang::Expr *Operand);

  DeviceValue call(const clang::Expr &E);
  DeviceValue inlineCall(const clang::FunctionDecl &Callee,
                         const DeviceValue *Object,
                         llvm::ArrayRef<DeviceValue> Arguments);
  DeviceValue libraryCall(const clang::Expr &E,
                          llvm::ArrayRef<const clang::Expr *> Operands,
                          llvm::ArrayRef<DeviceValue> Values);
  DeviceValue perform(const Primitive &Done, const clang::Expr &E,
                      const DeviceValue &Address, const DeviceValue &Operand);

  const UserCode &Code;
  Knowledge &Known;
  KernelEvents &Result;
  Region *Current = nullptr;
  llvm::DenseMap<const clang::VarDecl *, DeviceValue> Variables;
  /// The variables that have been assigned to, and whether they were stepped.
  std::vector<std::pair<const clang::VarDecl *, bool>> Assignments;
  DeviceValue This, Returned;
  unsigned Nodes = 0, Depth = 0;
};

} // namespace gsohc

#endif
