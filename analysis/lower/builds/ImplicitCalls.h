//===- ImplicitCalls.h - Calls that text does not spell ---------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_BUILDS_IMPLICITCALLS_H
#define GSOHC_ANALYSIS_LOWER_BUILDS_IMPLICITCALLS_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// Whether the user's code may run if an object of the type is an operand, is
/// converted or copied, or is the range of a loop.
bool hasImplicitCalls(const UnitLowering &Owner, clang::QualType T);

/// The types among the template arguments of a class, which it may hold.
llvm::SmallVector<clang::QualType>
typeArguments(const clang::CXXRecordDecl &Class);

} // namespace gsohc

#endif
