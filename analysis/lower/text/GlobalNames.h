//===- GlobalNames.h - The names that set a unit apart ----------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_GLOBALNAMES_H
#define GSOHC_ANALYSIS_LOWER_TEXT_GLOBALNAMES_H

#include "analysis/facts/Facts.h"
#include "analysis/preprocessor/Preprocessing.h"
#include "clang/AST/ASTContext.h"

namespace gsohc {

/// The user's macros and functions, and those macros of libraries that a
/// variable could be named like. They are sorted by name.
std::vector<GlobalName> listGlobalNames(const clang::ASTContext &AST,
                                        const Preprocessing &PP);

} // namespace gsohc

#endif
