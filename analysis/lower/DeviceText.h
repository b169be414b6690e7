//===- DeviceText.h - Device code that the AST lacks ------------*- C++ -*-===//
///
/// \file
/// The AST is that of the host's side, so what stands under `__CUDA_ARCH__` or
/// in `NV_IF_TARGET` is only there as words.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_DEVICETEXT_H
#define GSOHC_ANALYSIS_LOWER_DEVICETEXT_H

#include "analysis/lower/UnitLowering.h"
#include <map>

namespace gsohc {

class DeviceText {
public:
  /// The text of a function that this parse has not compiled, macros expanded.
  /// Nothing records that for a library, so there it is all of the text.
  std::vector<Words> within(const UnitLowering &Owner,
                            const clang::FunctionDecl &Defined);
  /// Whether a library's function is in a header that the device sees
  /// otherwise.
  bool dependsOnSide(const UnitLowering &Owner,
                     const clang::FunctionDecl &Defined) {
    return !header(
                Owner,
                Owner.SM.getDecomposedExpansionLoc(Defined.getLocation()).first)
                .Text.empty();
  }
  /// The definitions of a name in the user's inactive text, macros expanded.
  Words definitionsOf(const UnitLowering &Owner, llvm::StringRef Name);
  /// The functions and variables of this name in libraries that have no
  /// contract.
  llvm::ArrayRef<const clang::NamedDecl *>
  inLibraries(const UnitLowering &Owner, llvm::StringRef Name);

private:
  /// A library's header, in all its builds.
  struct Header {
    Words Text;
    llvm::StringMap<Words> Macros;
  };

  const Header &header(const UnitLowering &Owner, clang::FileID File);
  void index(const UnitLowering &Owner, const clang::DeclContext &Scope);

  std::map<clang::FileID, Header> Headers;
  std::optional<std::vector<clang::FileID>> FilesWithHiddenText;
  llvm::StringMap<llvm::SmallVector<const clang::NamedDecl *, 1>> Declarations;
  bool IsIndexed = false;
};

/// The words that are written in a range, whichever build compiles them.
Words wordsIn(const UnitLowering &Owner, clang::SourceRange Range);

} // namespace gsohc

#endif
