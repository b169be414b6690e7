//===- Formulas.h - Values as polynomials, for advice -----------*- C++ -*-===//
///
/// \file
/// Traces a value back through the stores that reach it, and writes induction
/// variables in terms of their loop's iteration, as ScalarEvolution does.
///
/// It takes memory that is reached by different paths to be different, and a
/// write that may not happen to be harmless. That is right for a warning about
/// speed. A fix has to prove its claims with ValueNumbering.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FIX_FORMULAS_H
#define GSOHC_ANALYSIS_FIX_FORMULAS_H

#include "analysis/fix/LoopInstance.h"
#include "analysis/fix/Polynomial.h"
#include "analysis/flow/RootAnalysis.h"
#include <deque>

namespace gsohc {

using AtomId = Polynomial::Symbol;

/// A number is just its Index. An address is the sum of all three, in bytes.
struct Formula {
  AtomId Base = NoId;
  int64_t Field = 0;
  Polynomial Index;

  auto operator<=>(const Formula &) const = default;
  llvm::SmallVector<AtomId> atoms() const;
  std::optional<int64_t> asConstant() const {
    return Base == NoId ? Index.asConstant() : std::nullopt;
  }
};

/// A part of a formula that is no sum or product.
struct Atom {
  enum Form : uint8_t {
    Address,   ///< Of the object Immediate.
    Load,      ///< The Immediate bytes at Left, as one of Nodes has left them.
    Iteration, ///< How often Loop has gone round.
    Result,    ///< Of the Operator Immediate, on Left and Right.
    Opaque     ///< Left, Right or anything else.
  };
  Form Kind = Opaque;
  Formula Left, Right;
  int64_t Immediate = 0;
  /// It may depend on all that their statements read. NoId stands for whatever
  /// came before the root.
  std::vector<NodeId> Nodes;
  LoopInstance Loop;

  auto operator<=>(const Atom &) const = default;
  bool is(Operator Wanted) const {
    return Kind == Result && Operator(Immediate) == Wanted;
  }
};

class Formulas {
public:
  explicit Formulas(const RootAnalysis &Root) : Root(Root) {}

  Formula of(NodeId At, ValueId Id);
  /// The number in the bytes at an \p Offset from an address.
  Formula read(NodeId At, ValueId Address, int64_t Size, int64_t Offset = 0);
  /// The same for all that an operand points to.
  Formula read(NodeId At, const Operand &Used);

  const Atom &operator[](AtomId Id) const { return Atoms[Id]; }
  /// Null unless the formula is just one atom.
  const Atom *asAtom(const Formula &F) const;
  AtomId iteration(LoopInstance Loop) {
    return intern({.Kind = Atom::Iteration, .Loop = Loop});
  }
  /// Names what an address points into by the variable and the fields that lead
  /// there, so all rows of a table are one buffer. NoId for a number.
  AtomId bufferOf(const Formula &Address);

  const RootAnalysis &Root;

private:
  /// Some bytes, and their place if they have just one.
  struct Bytes {
    Formula Address;
    int64_t Size = 0;
    std::optional<Range> Cell;
  };
  struct Cache {
    std::map<std::pair<NodeId, ValueId>, Formula> Values;
    std::map<AtomId, std::optional<Formula>> Inductions;
  };

  AtomId intern(const Atom &Shape);
  Formula compute(NodeId At, ValueId Id);
  Formula apply(NodeId At, const Value &V);
  Bytes bytesAt(NodeId At, ValueId Address, int64_t Size, int64_t Offset);
  Formula load(NodeId At, const Bytes &From, bool IsPointer);
  bool overwrites(NodeId Writer, const Range &Cell) const;
  std::vector<NodeId> findWriters(NodeId At, const Range &Cell);
  std::optional<Formula> storedBy(NodeId Writer, const Range &Cell,
                                  bool IsPointer);
  std::optional<Formula> asInduction(AtomId Loaded, const Range &Cell);
  bool isSetOutside(const Formula &F, LoopInstance Loop) const;

  std::deque<Atom> Atoms;
  std::map<Atom, AtomId> Ids;
  Cache Known;
  /// The loads whose induction is being looked for.
  llvm::SmallVector<AtomId, 2> Probed;
  unsigned Depth = 0;
  uint64_t Steps = 0;
};

} // namespace gsohc

#endif
