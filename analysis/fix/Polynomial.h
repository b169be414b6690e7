//===- Polynomial.h - Subscripts as sums of products ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_FIX_POLYNOMIAL_H
#define GSOHC_ANALYSIS_FIX_POLYNOMIAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <map>
#include <optional>

namespace gsohc {

/// Has integer coefficients, which wrap around, and numbered symbols.
class Polynomial {
public:
  using Symbol = unsigned;
  using Product = llvm::SmallVector<Symbol, 2>;

  Polynomial() = default;
  static Polynomial constant(int64_t Value);
  static Polynomial symbol(Symbol Name);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const {
    return *this + Other * constant(-1);
  }
  auto operator<=>(const Polynomial &) const = default;

  std::optional<int64_t> asConstant() const;
  bool mentions(Symbol Name) const;
  /// The terms that have \p Name in them, divided by it.
  Polynomial factorOf(Symbol Name) const;
  /// The other terms.
  Polynomial without(Symbol Name) const {
    return *this - factorOf(Name) * symbol(Name);
  }
  auto products() const { return llvm::make_first_range(Terms); }
  llvm::SmallVector<Symbol> symbols() const;
  size_t size() const { return Terms.size(); }

private:
  void add(Product Symbols, uint64_t Coefficient);

  /// No coefficient is zero.
  std::map<Product, uint64_t> Terms;
};

} // namespace gsohc

#endif
