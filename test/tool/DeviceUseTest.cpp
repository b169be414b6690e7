//===- DeviceUseTest.cpp - Tests of who is blamed for idle time -----------===//

#include "tools/gsohc/profile/DeviceUse.h"
#include "gtest/gtest.h"

namespace gsohc {

namespace {

constexpr double Millisecond = 1e6;

/// Times are in milliseconds, beside which the profiler's own are nothing.
class DeviceUseTest : public testing::Test {
protected:
  enum Site { Launch, Wait, Allocation, NumSites };

  static trace::Span span(double Start, double End) {
    return {static_cast<uint64_t>(Start * Millisecond),
            static_cast<uint64_t>(End * Millisecond)};
  }
  void call(Site At, double Start, double End, double Profiling = 0) {
    Trace.Calls.push_back(
        {.Entered = span(Start, End).Start,
         .Time = span(Start + Profiling, End),
         .Site = At,
         .Correlation = static_cast<uint32_t>(Trace.Calls.size()),
         .Kind =
             At == Wait ? trace::CallKind::Blocking : trace::CallKind::Other});
  }
  /// The last call has queued it.
  void work(double Start, double End) {
    Trace.DeviceWork[""].push_back(
        {.Time = span(Start, End),
         .Correlation = Trace.Calls.back().Correlation});
  }
  void expect(Site At, uint64_t CallCost::*Field, double Wanted) {
    std::vector<CallCost> BySite(NumSites);
    addDeviceUse(Trace, BySite);
    EXPECT_NEAR(BySite[At].*Field / Millisecond, Wanted, 0.1);
  }

  ProcessTrace Trace;
};

TEST_F(DeviceUseTest, LongWaitCostsOnlyThePauseAfterIt) {
  for (const double Start : {0, 103, 206}) {
    call(Launch, Start, Start + 1);
    work(Start + 1, Start + 101);
    call(Wait, Start + 1, Start + 101);
  }
  expect(Launch, &CallCost::DeviceTime, 300);
  expect(Wait, &CallCost::Waited, 300);
  expect(Wait, &CallCost::Idle, 2 * 3);
}

TEST_F(DeviceUseTest, ShortWaitCostsNoMoreThanItsLength) {
  call(Launch, 0, 1);
  work(1, 3);
  call(Wait, 1, 3);
  Trace.Exit = {.Time = span(0, 500).End};
  expect(Wait, &CallCost::Idle, 2);
}

TEST_F(DeviceUseTest, WorkOnAnotherStreamLeavesNothingIdle) {
  call(Launch, 0, 1);
  work(1, 90);
  call(Launch, 1, 2);
  work(2, 10);
  call(Wait, 2, 10);
  call(Wait, 50, 90);
  expect(Wait, &CallCost::Idle, 0);
}

TEST_F(DeviceUseTest, IdleTimeIsBlamedOnce) {
  call(Launch, 0, 0);
  work(0, 5);
  call(Wait, 0, 5);
  call(Allocation, 5, 13);
  call(Launch, 13, 13);
  work(13, 20);
  call(Wait, 13, 20);
  expect(Wait, &CallCost::Idle, 5);
  expect(Allocation, &CallCost::Idle, 3);
}

TEST_F(DeviceUseTest, TimeOfTheProfilerIsLeftOut) {
  call(Launch, 0, 0);
  work(0, 50);
  call(Wait, 0, 50);
  call(Launch, 51, 71, /*Profiling=*/20);
  work(71, 80);
  call(Wait, 71, 80);
  expect(Wait, &CallCost::Idle, 1);
}

} // namespace

} // namespace gsohc
