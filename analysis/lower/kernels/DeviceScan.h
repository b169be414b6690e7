//===- DeviceScan.h - What device code does ---------------------*- C++ -*-===//
///
/// \file
/// A kernel is taken to touch all that its arguments lead to. Its body is read
/// only for what it does besides that.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_DEVICESCAN_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_DEVICESCAN_H

#include "analysis/facts/Facts.h"
#include "clang/AST/Decl.h"

namespace gsohc {

class DeviceVariants;
class UnitLowering;

const DeviceVariants &variantsOf(const UnitLowering &Owner);

DeviceCode scanDeviceCode(UnitLowering &Owner,
                          const clang::FunctionDecl &Defined);

/// Whether all the user's functions that come with a type, as with a functor,
/// run on the device and do nothing but compute.
bool isQuietOnDevice(UnitLowering &Owner, clang::QualType T);

/// All the functions that a kernel runs. Fails if code that is not in the AST
/// may use \p Name too.
std::optional<std::vector<const clang::FunctionDecl *>>
findCodeThatMayName(const UnitLowering &Owner,
                    const clang::FunctionDecl &Kernel, llvm::StringRef Name);
/// Whether text of a function that is not in the AST may use \p Name.
bool isHiddenIn(const UnitLowering &Owner, const clang::FunctionDecl &Defined,
                llvm::StringRef Name);

bool isManaged(const UnitLowering &Owner, const clang::VarDecl &Declared);
/// Whether the variable never changes, and holds no pointers.
bool isPlainConstant(const clang::VarDecl &Declared);

} // namespace gsohc

#endif
