//===- DeviceText.h - Device code that the AST lacks ------------*- C++ -*-===//
///
/// \file
/// The AST is that of the host's side, so what stands under `__CUDA_ARCH__` or
/// in `NV_IF_TARGET` is only there as words.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_DEVICETEXT_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_DEVICETEXT_H

#include "analysis/lower/UnitLowering.h"
#include "analysis/lower/kernels/Operators.h"
#include <map>

namespace gsohc {

/// All text that it gives has its macros expanded.
class DeviceText {
public:
  /// The text of a function that this parse has not compiled. Nothing records
  /// that for a library, so there it is all of a body that has any.
  std::vector<Words> within(const UnitLowering &Owner,
                            const clang::FunctionDecl &Defined);
  /// The definitions of a function or a class that this parse has not compiled.
  Words definitionsOf(const UnitLowering &Owner, llvm::StringRef Name);
  /// The functions and variables of this name in libraries that have no
  /// contract.
  llvm::ArrayRef<const clang::NamedDecl *>
  inLibraries(const UnitLowering &Owner, llvm::StringRef Name);
  llvm::ArrayRef<const clang::FunctionDecl *>
  operators(const UnitLowering &Owner) {
    return Operators ? *Operators
                     : Operators.emplace(findDeviceOperators(Owner));
  }

private:
  void read(const UnitLowering &Owner);
  void readHeader(const UnitLowering &Owner, clang::FileID File);
  /// What the libraries' macros in some text may be on the device.
  Words otherExpansions(const UnitLowering &Owner,
                        llvm::ArrayRef<llvm::StringRef> Written);
  void index(const UnitLowering &Owner, const clang::DeclContext &Scope);

  /// The user's files that have inactive text.
  std::vector<clang::FileID> UserFiles;
  /// The libraries' headers that the device sees otherwise, in all builds.
  std::map<clang::FileID, Words> Headers;
  /// Their conditional macros, and the names that they put ahead of a `(`.
  llvm::StringMap<Words> Macros;
  llvm::StringSet<> Called;
  llvm::StringMap<llvm::SmallVector<const clang::NamedDecl *, 1>> Declarations;
  std::optional<std::vector<const clang::FunctionDecl *>> Operators;
  bool IsRead = false, IsIndexed = false;
};

/// The words that are written in a range, whichever build compiles them.
Words wordsIn(const UnitLowering &Owner, clang::SourceRange Range);

} // namespace gsohc

#endif
