//===- Walk.h - Searching a statement ---------------------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_AST_WALK_H
#define GSOHC_ANALYSIS_AST_WALK_H

#include "clang/AST/Stmt.h"

namespace gsohc {

/// Visits \p S and all that it contains, in the order of the text.
template <typename Node, typename Visitor>
void forEach(const clang::Stmt *S, const Visitor &Visit) {
  // Generated code has expressions that are too deep for recursion.
  llvm::SmallVector<const clang::Stmt *, 32> Stack = {S};
  while (!Stack.empty()) {
    const clang::Stmt *Next = Stack.pop_back_val();
    if (!Next)
      continue;
    if (const auto *Wanted = llvm::dyn_cast<Node>(Next))
      Visit(*Wanted);
    const size_t Siblings = Stack.size();
    llvm::append_range(Stack, Next->children());
    std::reverse(Stack.begin() + Siblings, Stack.end());
  }
}

template <typename Node, typename Predicate>
bool contains(const clang::Stmt *S, const Predicate &Test) {
  bool Found = false;
  forEach<Node>(S, [&](const Node &N) { Found = Found || Test(N); });
  return Found;
}

template <typename... Nodes> bool containsAny(const clang::Stmt *S) {
  return contains<clang::Stmt>(
      S, [](const clang::Stmt &N) { return llvm::isa<Nodes...>(N); });
}

} // namespace gsohc

#endif
