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
/// the free ones, and those of specializations such as `thrust::less<Key>`.
/// Through conversions, any of them may apply to any class.
std::vector<const clang::FunctionDecl *>
findDeviceOperators(const UnitLowering &Owner);

} // namespace gsohc

#endif
