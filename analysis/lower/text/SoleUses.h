//===- SoleUses.h - The outer names that rest on a function -----*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_SOLEUSES_H
#define GSOHC_ANALYSIS_LOWER_TEXT_SOLEUSES_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// The names that a body uses and does not declare, and that a compiler may
/// call unused without it. One that other functions can use too has its scope
/// and `::` ahead of it, and a capture has not.
std::vector<std::string> findSoleUses(const UnitLowering &Owner,
                                      const clang::FunctionDecl &Defined);

/// How to use the names of a body that a plain cast to `void` leaves unused.
std::vector<Discard> findDiscards(const clang::FunctionDecl &Defined);

} // namespace gsohc

#endif
