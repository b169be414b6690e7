//===- Lease.h - Sharing the index between processes ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_INDEX_LEASE_H
#define GSOHC_ANALYSIS_INDEX_LEASE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <utility>

namespace gsohc {

/// Tells other processes that this one relies on the files of an index. Any
/// number may hold one, and it ends with the process.
class Lease {
public:
  /// Creates \p Directory if need be.
  static llvm::Expected<Lease> acquire(llvm::StringRef Directory);
  Lease(Lease &&Other) noexcept : FD(std::exchange(Other.FD, -1)) {}
  ~Lease();

  /// Runs \p Action if no other process has a lease, and grants none meanwhile.
  void runIfAlone(llvm::function_ref<void()> Action) const;

private:
  explicit Lease(int FD) : FD(FD) {}

  int FD;
};

} // namespace gsohc

#endif
