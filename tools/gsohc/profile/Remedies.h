//===- Remedies.h - What a fix does to the time of its calls ----*- C++ -*-===//
///
/// \file
/// The constants in these estimates are round figures for an H100 or H200 with
/// a Xeon host.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_REMEDIES_H
#define GSOHC_TOOLS_GSOHC_PROFILE_REMEDIES_H

#include "tools/gsohc/output/Diagnostics.h"
#include "tools/gsohc/profile/Profile.h"

namespace gsohc {

enum class Remedy {
  /// The calls no longer wait, and their work stays.
  StopWaiting,
  /// The calls go, and their work with them.
  Delete,
  /// One of the calls is left, outside their loop.
  Hoist,
  /// Host work runs ahead of the wait.
  Overlap,
  ReuseBuffer,
  MergeCopies,
  PinMemory,
  /// Uploads, kernels and downloads run side by side.
  Pipeline,
  /// A graph or one kernel takes the place of the launches.
  Replay,
  SkipRepeats,
  Precompile
};

/// Nothing for a finding whose gain a profile cannot tell.
std::optional<Remedy> remedyOf(const Diagnostic &Found);

/// Whether the remedy is about these calls, of all that a line makes.
bool isConcerned(Remedy Kind, const ProfiledSite &Site);

/// What the remedy saves on the calls of one site. An overlap and a pipeline
/// depend on several, and get 0.
uint64_t gainOf(Remedy Kind, const CallCost &Spent);

/// Whether the calls had the lengths or the sizes that the check had to guess.
bool isWorthwhile(Remedy Kind, const CallCost &Spent);

/// The options that let the checks report what \p Run shows to be worth a fix,
/// and the source does not.
std::vector<std::string> switchesFor(const Profile &Run);

} // namespace gsohc

#endif
