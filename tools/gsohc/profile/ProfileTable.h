//===- ProfileTable.h - A profile for the terminal --------------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_PROFILETABLE_H
#define GSOHC_TOOLS_GSOHC_PROFILE_PROFILETABLE_H

#include "tools/gsohc/profile/Profile.h"

namespace gsohc {

/// Prints the totals, and the \p Top lines for each kind of cost.
void printProfile(const Profile &Run, unsigned Top, llvm::raw_ostream &Out);

} // namespace gsohc

#endif
