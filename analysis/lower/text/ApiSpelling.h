//===- ApiSpelling.h - How a library call is written ------------*- C++ -*-===//

#ifndef GSOHC_ANALYSIS_LOWER_TEXT_APISPELLING_H
#define GSOHC_ANALYSIS_LOWER_TEXT_APISPELLING_H

#include "analysis/lower/UnitLowering.h"

namespace gsohc {

/// The text of a call, a launch or a new-expression. Fails unless it is written
/// out in \p File. \p TakesPolicy marks a Thrust algorithm without a stream.
std::optional<ApiText> spellApiCall(const UnitLowering &Owner,
                                    clang::FileID File, const clang::Expr &Call,
                                    bool TakesPolicy);

/// Fails unless \p E is written out in \p File.
std::optional<ArgumentText> spellArgument(const UnitLowering &Owner,
                                          clang::FileID File,
                                          const clang::Expr &E);

/// The argument of a call or a launch that is a stream, or null.
const clang::Expr *streamOf(const clang::CallExpr &Call);

/// Whether the call leaves its stream to a default argument.
bool omitsStream(const clang::CallExpr &Call);

/// Whether a Thrust algorithm is given a policy that lets it return early.
bool asksNotToWait(const clang::CallExpr &Call);

/// Whether the types of its arguments make a Thrust algorithm run on the
/// device.
bool dispatchesToDevice(const clang::CallExpr &Call);

/// The streams that are given to a function: as parameters, or as members.
std::vector<std::string> givenStreams(const clang::FunctionDecl &Defined);

} // namespace gsohc

#endif
