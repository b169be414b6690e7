//===- Trace.h - What a run leaves for comparison -------------------------===//
//
// A trace is a sequence of `KIND TEXT` lines. harness/trace.py reads it and
// lists the kinds.
//
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_TRACE_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_TRACE_H

#include <string_view>

namespace oracle::trace {

void record(std::string_view Kind, std::string_view Text);

/// Adds to the text of that \p Kind, which is recorded line by line.
void print(std::string_view Kind, std::string_view Text);

/// How many lines have been printed, of any kind.
unsigned printedLines();

/// Makes a last record, writes the trace out and ends the run.
[[noreturn]] void stop(std::string_view Kind, std::string_view Text);

} // namespace oracle::trace

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_TRACE_H
