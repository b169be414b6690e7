//===- Operators.h - Device functions that need no name ---------*- C++ -*-===//
///
/// \file
/// An algorithm of the toolkit compares, adds and swaps its elements with
/// functions that none of its arguments names.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_KERNELS_OPERATORS_H
#define GSOHC_ANALYSIS_LOWER_KERNELS_OPERATORS_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// The device operators and `swap`s outside the toolkit that the unit uses:
/// the free ones, friends, and those of specializations such as
/// `thrust::less<Key>`.
std::vector<const clang::FunctionDecl *>
findDeviceOperators(const UnitLowering &Owner);

/// Whether a parameter has the type, or a conversion may lead from it to one.
bool mayTake(const clang::FunctionDecl &Operator, const clang::TagDecl &Type);

} // namespace gsohc

#endif
