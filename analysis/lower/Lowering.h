//===- Lowering.h - From the AST to facts -----------------------*- C++ -*-===//
///
/// \file
/// The entry point of the only stage that sees Clang's AST.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_LOWERING_H
#define GSOHC_ANALYSIS_LOWER_LOWERING_H

#include "analysis/api/ApiTable.h"
#include "analysis/facts/Facts.h"
#include "analysis/preprocessor/Preprocessing.h"
#include "clang/AST/ASTContext.h"

namespace gsohc {

/// The translation unit must be free of errors.
Unit lowerUnit(clang::ASTContext &AST, const Preprocessing &PP,
               const ApiTable &Apis);

} // namespace gsohc

#endif
