//===- Polynomial.cpp - Subscripts as sums of products --------------------===//

#include "analysis/fix/Polynomial.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gsohc {

void Polynomial::add(Product Symbols, uint64_t Coefficient) {
  sort(Symbols);
  Terms[Symbols] += Coefficient;
  if (Terms[Symbols] == 0)
    Terms.erase(Symbols);
}

Polynomial Polynomial::constant(int64_t Value) {
  Polynomial Result;
  Result.add({}, Value);
  return Result;
}

Polynomial Polynomial::symbol(Symbol Name) {
  Polynomial Result;
  Result.add({Name}, 1);
  return Result;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Symbols, Coefficient] : Other.Terms)
    Sum.add(Symbols, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  for (const auto &[Left, LeftCoefficient] : Terms)
    for (const auto &[Right, RightCoefficient] : Other.Terms) {
      Product Symbols = Left;
      Symbols.append(Right);
      Result.add(std::move(Symbols), LeftCoefficient * RightCoefficient);
    }
  return Result;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (Terms.empty())
    return 0;
  if (Terms.size() > 1 || !Terms.begin()->first.empty())
    return std::nullopt;
  return Terms.begin()->second;
}

bool Polynomial::mentions(Symbol Name) const {
  return any_of(
      Terms, [&](const auto &Term) { return is_contained(Term.first, Name); });
}

SmallVector<Polynomial::Symbol> Polynomial::symbols() const {
  SmallVector<Symbol> All;
  for (const Product &Symbols : products())
    append_range(All, Symbols);
  return All;
}

Polynomial Polynomial::factorOf(Symbol Name) const {
  Polynomial Factor;
  for (const auto &[Symbols, Coefficient] : Terms) {
    Product Rest = Symbols;
    if (auto *Found = find(Rest, Name); Found != Rest.end()) {
      Rest.erase(Found);
      Factor.add(std::move(Rest), Coefficient);
    }
  }
  return Factor;
}

} // namespace gsohc
