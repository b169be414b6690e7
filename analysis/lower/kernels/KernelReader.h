//===- KernelReader.h - Kernels as their text reads -------------*- C++ -*-===//
///
/// \file
/// What the text of a kernel shows, for advice and for the cooperative fix. The
/// proofs about waits use the summaries instead, which cover every build.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_KERNELREADER_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_KERNELREADER_H

#include "analysis/device/KernelEvents.h"
#include "analysis/lower/UnitLowering.h"

namespace gsohc {

class KernelReader {
public:
  explicit KernelReader(const UnitLowering &Owner)
      : Code(Owner.AST, Owner.PP, Owner.Apis) {}
  static KernelReader &of(const UnitLowering &Owner);

  const KernelEvents &trace(const clang::FunctionDecl &Defined);
  /// Fills in the rounds, and an operand for each parameter and variable.
  void describe(const clang::FunctionDecl &Kernel, CallDetails &Launch);

  /// The tokens of the main file that begin in a range.
  llvm::ArrayRef<RawToken> tokens(TextRange Within);
  /// Whether a declaration can be put in front of this one.
  bool startsFreely(const clang::Decl &D);
  /// The first such place at which the runtime is declared, in every build.
  std::optional<uint32_t> fileScope();
  /// A name that the unit does not have, and that only \p User is given.
  std::string freshName(const llvm::Twine &Wanted, const void *User);

  const UserCode Code;

private:
  std::optional<uint32_t> findFileScope();

  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<KernelEvents>>
      Traces;
  std::vector<RawToken> Tokens;
  std::optional<std::optional<uint32_t>> FileScope;
  llvm::StringMap<const void *> Users;
};

} // namespace gsohc

#endif
