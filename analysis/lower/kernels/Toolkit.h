//===- Toolkit.h - What CUDA's own device functions do ----------*- C++ -*-===//
///
/// \file
/// The toolkit's functions are made of casts, assembly and spin loops, which
/// would make every kernel seem to do anything. They are judged by their
/// contracts instead. All other libraries are read like the user's code.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_TOOLKIT_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_TOOLKIT_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// Whether it belongs to the toolkit, to CCCL or to the standard library.
bool isToolkit(const UnitLowering &Owner, const clang::Decl &D);
/// The same for all of a library's header, judged by its path.
bool isToolkitHeader(const UnitLowering &Owner, clang::SourceLocation Where);
/// Whether its name and its arguments say what a call of it does.
bool hasContract(const UnitLowering &Owner, const clang::FunctionDecl &Callee);
/// Whether it is one of the toolkit's variables that no program changes.
bool isToolkitConstant(const UnitLowering &Owner,
                       const clang::VarDecl &Declared);

/// What the function of this name does that its arguments do not show.
DeviceTrait traitsOfName(llvm::StringRef Name);
/// The part of that which also matters when the toolkit calls the function.
DeviceTrait traitsWithinToolkit(llvm::StringRef Name);
DeviceTrait traitsOfContract(const clang::FunctionDecl &Callee);

bool isAtomic(const clang::FunctionDecl &Callee);

/// Pointers and plain data turn into each other, so types prove nothing.
inline const DeviceTrait Reinterprets = DeviceTrait::StoresPointers |
                                        DeviceTrait::ForgesPointers |
                                        DeviceTrait::CastsAwayConst;

/// Empty for a declaration in the global namespace.
llvm::StringRef outermostNamespace(const clang::Decl &D);

} // namespace gsohc

#endif
