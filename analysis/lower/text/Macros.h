//===- Macros.h - The macros that set a unit apart --------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_MACROS_H
#define GSOHC_ANALYSIS_LOWER_TEXT_MACROS_H

#include "analysis/facts/Facts.h"
#include "analysis/preprocessor/Preprocessing.h"

namespace gsohc {

/// Those of the user's, and those of libraries that a variable could be named
/// like. They are sorted by name.
std::vector<Macro> listMacros(const Preprocessing &PP);

} // namespace gsohc

#endif
