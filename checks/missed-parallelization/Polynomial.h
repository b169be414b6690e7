//===- Polynomial.h - Subscripts as sums of products ------------*- C++ -*-===//

#ifndef GSOHC_CHECKS_MISSED_PARALLELIZATION_POLYNOMIAL_H
#define GSOHC_CHECKS_MISSED_PARALLELIZATION_POLYNOMIAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <map>
#include <optional>

namespace gsohc {

/// Has integer coefficients, which wrap around, and numbered symbols.
class Polynomial {
public:
  using Symbol = unsigned;

  Polynomial() = default;
  static Polynomial constant(int64_t Value);
  static Polynomial symbol(Symbol Name);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const {
    return *this + Other * constant(-1);
  }
  bool operator==(const Polynomial &) const = default;

  std::optional<int64_t> asConstant() const;
  bool mentions(Symbol Name) const;
  /// The terms that have \p Name in them, divided by it.
  Polynomial factorOf(Symbol Name) const;

private:
  using Product = llvm::SmallVector<Symbol, 2>;
  void add(Product Symbols, uint64_t Coefficient);

  /// No coefficient is zero.
  std::map<Product, uint64_t> Terms;
};

} // namespace gsohc

#endif
