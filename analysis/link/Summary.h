//===- Summary.h - A short function in place of a long one ------*- C++ -*-===//
///
/// \file
/// Most of a program never reaches the runtime, and matters only for the memory
/// that it touches, the pointers that it stores, and whether it prints, reads a
/// clock, throws or exits. A summary does those things in no particular order.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LINK_SUMMARY_H
#define GSOHC_ANALYSIS_LINK_SUMMARY_H

#include "analysis/link/InliningPolicy.h"

namespace gsohc {

/// \p Callee must not lead to the runtime. The result names globals and
/// functions as Program::globalOf() and symbolOf() expect of a summary.
Function summarize(const Program &Linked, const Definition &Callee,
                   const InliningPolicy &Policy);

} // namespace gsohc

#endif
