//===- Snippets.h - Facts from small programs -------------------*- C++ -*-===//

#ifndef GSOHC_TEST_UNIT_SNIPPETS_H
#define GSOHC_TEST_UNIT_SNIPPETS_H

#include "analysis/facts/Facts.h"
#include "analysis/flow/RootAnalysis.h"
#include "llvm/ADT/Twine.h"
#include "gtest/gtest.h"

namespace gsohc {

/// What every snippet starts with: the runtime, `kernel` and `CHECK`.
std::string withPrelude(llvm::StringRef Code);
Unit lowerSnippet(llvm::StringRef Code, llvm::StringRef Name = "main.cu");
const Symbol &symbolNamed(const Unit &Facts, llvm::StringRef Name);

/// A whole program, linked and analyzed from its `main`.
class LinkedSnippet {
public:
  explicit LinkedSnippet(llvm::StringRef Code);

  /// The reachable nodes of a kind, in the order in which they run.
  std::vector<NodeId> nodes(OperationKind Kind) const;
  NodeId first(OperationKind Kind) const { return nodes(Kind).at(0); }

  const Unit Facts;
  const Program Linked;
  const RootAnalysis Root;
};

} // namespace gsohc

#endif
