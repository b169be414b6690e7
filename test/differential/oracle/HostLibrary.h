//===- HostLibrary.h - Output, files, clocks and the heap -----------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_HOSTLIBRARY_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_HOSTLIBRARY_H

namespace oracle {

/// Sends stdout and std::cout to the trace, and makes a write to stderr count
/// as the report of an error.
void captureStandardStreams();

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_HOSTLIBRARY_H
