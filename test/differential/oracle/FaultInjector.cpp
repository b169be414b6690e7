//===- FaultInjector.cpp - One failing call, and what it spoils -----------===//

#include "FaultInjector.h"
#include "Trace.h"

namespace oracle {

static void insert(std::set<uintptr_t> &Set, Range Bytes) {
  for (uintptr_t Byte = Bytes.Begin; Byte != Bytes.End; ++Byte)
    Set.insert(Byte);
}

static void erase(std::set<uintptr_t> &Set, Range Bytes) {
  Set.erase(Set.lower_bound(Bytes.Begin), Set.lower_bound(Bytes.End));
}

static void noteRead(const std::set<uintptr_t> &Spoilt, Range Bytes) {
  const auto Next = Spoilt.lower_bound(Bytes.Begin);
  if (Next != Spoilt.end() && *Next < Bytes.End)
    trace::record("spoilt", "read");
}

void FaultInjector::failToDeliver(Range Bytes) {
  insert(UndeliveredBytes, Bytes);
}

void FaultInjector::fail(const Operation &Kernel, Fault Kind) {
  Failed = FailedKernel{Kernel.Id, Kernel.Device, Kind};
}

bool FaultInjector::isSticky(int Device, const OperationSet &Awaited) const {
  return Failed && Failed->Kind == Fault::Execution &&
         Failed->Device == Device && Awaited[Failed->Id];
}

void FaultInjector::noteDeviceWrite(const Operation &Op, Range Bytes) {
  if (!Failed || Op.Device != Failed->Device ||
      (Op.Id != Failed->Id && !Op.After[Failed->Id]))
    return;
  insert(SpoiltBytes, Bytes);
}

void FaultInjector::noteHostRead(Range Bytes) const {
  noteRead(SpoiltBytes, Bytes);
}

void FaultInjector::noteAnyAccess(Range Bytes, Access Mode) {
  if (Mode == Access::Read)
    noteRead(UndeliveredBytes, Bytes);
  else
    erase(UndeliveredBytes, Bytes);
}

void FaultInjector::forget(Range Bytes) {
  erase(SpoiltBytes, Bytes);
  erase(UndeliveredBytes, Bytes);
}

} // namespace oracle
