//===- Termination.h - The ways in which a program ends -------------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_TERMINATION_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_TERMINATION_H

#include "oracle/Launch.h"

namespace oracle {

/// Calls \p Main, which belongs to the program of that \p Number, and records
/// how it ends.
[[noreturn]] void runToEnd(int Number, EntryPoint Main, int Argc, char **Argv);

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_TERMINATION_H
