//===- ErrorFilter.cpp - Errors that do not stop the checks ---------------===//

#include "checks/ErrorFilter.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// The engine owns it, and outlives the checks.
class ErrorFilter::Interceptor : public DiagnosticConsumer {
public:
  Interceptor(std::shared_ptr<ErrorFilter> Filter, DiagnosticsEngine &Engine)
      : Filter(std::move(Filter)), Next(*Engine.getClient()),
        Owned(Engine.takeClient()) {
    NumErrors = Engine.getNumErrors();
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Filter->hold(Level, Info))
      return;
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    Next.HandleDiagnostic(Level, Info);
  }
  void EndSourceFile() override {
    Filter->release(nullptr);
    Next.EndSourceFile();
  }

private:
  std::shared_ptr<ErrorFilter> Filter;
  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> Owned;
};

void ErrorFilter::intercept(DiagnosticsEngine &Diagnostics, Preprocessing &PP) {
  if (Diagnostics.hasErrorOccurred())
    return;
  Engine = &Diagnostics;
  Preprocessed = &PP;
  IsHolding = true;
  // At its limit, Clang would stop instantiating templates.
  Engine->setErrorLimit(0);
  Engine->setClient(new Interceptor(shared_from_this(), *Engine));
}

bool ErrorFilter::hold(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  if (!IsHolding)
    return false;
  if (Level == DiagnosticsEngine::Note) {
    if (HoldsNotes)
      Held.back().Notes.emplace_back(Level, Info);
    return HoldsNotes;
  }
  // What -Werror makes an error does no harm to the tree.
  HoldsNotes =
      Level == DiagnosticsEngine::Error &&
      Engine->getDiagnosticIDs()->isDefaultMappingAsError(Info.getID());
  if (HoldsNotes)
    Held.push_back({{Level, Info}});
  return HoldsNotes;
}

void ErrorFilter::run(const ast_matchers::MatchFinder::MatchResult &Unit) {
  release(Unit.Context);
}

void ErrorFilter::release(ASTContext *AST) {
  if (!std::exchange(IsHolding, false) || Held.empty())
    return;
  auto Standing = to_vector_of<const ParseError *>(make_pointer_range(Held));
  if (AST && !Engine->hasFatalErrorOccurred())
    Standing = recover(*AST, *Preprocessed, Standing);
  HasRecovered = Standing.empty();

  const unsigned Limit = Engine->getDiagnosticOptions().ErrorLimit;
  if (Limit != 0 && Standing.size() > Limit)
    Standing.truncate(Limit);
  for (const ParseError *Next : Standing) {
    Engine->Report(Next->Error);
    for (const StoredDiagnostic &Note : Next->Notes)
      Engine->Report(Note);
  }
}

} // namespace gsohc
