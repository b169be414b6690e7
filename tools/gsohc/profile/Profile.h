//===- Profile.h - What the CUDA calls of a run cost ------------*- C++ -*-===//
///
/// \file
/// The contents of a profile, and its JSON. docs/profile.md has the format.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TOOLS_GSOHC_PROFILE_PROFILE_H
#define GSOHC_TOOLS_GSOHC_PROFILE_PROFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <string>
#include <vector>

namespace gsohc {

/// Sums over calls. Times are in nanoseconds.
struct CallCost {
  uint64_t Calls = 0;
  /// Inside the calls, less Jit.
  uint64_t Time = 0;
  /// The part of Time in calls that block.
  uint64_t Blocked = 0;
  /// The blocking calls that found the device busy, and their time.
  uint64_t BusyCalls = 0;
  uint64_t Stalled = 0;
  uint64_t Bytes = 0;
  uint64_t Jit = 0;
  /// The copies of what the destination held.
  uint64_t RepeatedCalls = 0;
  uint64_t RepeatedBytes = 0;
  uint64_t RepeatedTime = 0;
  /// On the host, from the calls to the next ones.
  uint64_t HostTime = 0;
  /// The last three need a record of the device. This is how long it ran the
  /// kernels and copies of the calls.
  uint64_t DeviceTime = 0;
  /// The part of Blocked in which it ran earlier work.
  uint64_t Waited = 0;
  /// How long it had no work because of the calls.
  uint64_t Idle = 0;

  uint64_t bytesPerCall() const { return Calls ? Bytes / Calls : 0; }
  CallCost &operator+=(const CallCost &Other);
};

struct SourceFrame {
  std::string File;
  int Line = 0;
  std::string Function;

  bool operator==(const SourceFrame &) const = default;
  bool operator<(const SourceFrame &Other) const {
    return std::tie(File, Line, Function) <
           std::tie(Other.File, Other.Line, Other.Function);
  }
  /// "FILE:LINE".
  std::string place() const { return File + ":" + std::to_string(Line); }
};

/// The program's own frames, from the innermost outwards. Empty if there was no
/// debug information.
using SourceStack = std::vector<SourceFrame>;

struct ProfiledSite {
  std::string Api;
  SourceStack Stack;
  CallCost Spent;
  /// The position in the profile of the site that followed the last call. That
  /// leads out of loops.
  std::optional<uint64_t> Next;
};

struct Profile {
  std::vector<std::string> Command;
  int ExitStatus = 0;
  uint64_t WallTime = 0;
  /// In creating and destroying contexts, which no site is charged with.
  uint64_t StartupTime = 0;
  bool HasTransfers = false;
  /// Whether the device's work was recorded.
  bool HasDevice = false;
  /// The hashFile of each file in the stacks that could be read.
  std::map<std::string, uint64_t> Sources;
  std::vector<ProfiledSite> Sites;

  CallCost total() const;
};

/// JSON holds Unicode alone, so other bytes become U+FFFD.
std::string jsonText(llvm::StringRef Text);

llvm::json::Object toJSON(const CallCost &Spent);
void writeProfile(const Profile &Run, llvm::raw_ostream &Out);
llvm::Expected<Profile> readProfile(llvm::StringRef Path);

} // namespace gsohc

#endif
