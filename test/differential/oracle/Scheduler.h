//===- Scheduler.h - Streams, and when their work runs --------------------===//
//
// Keeps two things apart: what has run, which the schedule decides, and what
// the host is entitled to know has run, which is the same under all schedules.
//
//===----------------------------------------------------------------------===//

#ifndef GSOHC_TEST_DIFFERENTIAL_ORACLE_SCHEDULER_H
#define GSOHC_TEST_DIFFERENTIAL_ORACLE_SCHEDULER_H

#include <bitset>
#include <deque>
#include <functional>
#include <random>
#include <vector>

namespace oracle {

constexpr unsigned MaxOperations = 2048;
using OperationSet = std::bitset<MaxOperations>;

enum class Schedule {
  Earliest, ///< Work runs as it is issued.
  Latest,   ///< Work runs when a call must wait for it.
  Reversed, ///< As Latest, and of unordered operations the newest runs first.
  Random,   ///< Some of the work that may run does so whenever more is issued.
};

enum class OperationKind {
  Kernel,
  HostFunction,
  /// A copy or set that the host does not wait for.
  Transfer,
  /// A blocking copy that may or may not have finished when it returns.
  BlockingTransfer,
  /// No work of its own: an event record or a wait for one.
  Marker,
};

struct Operation {
  unsigned Id;
  OperationKind Kind;
  int Device;
  /// Everything that finishes before this starts, transitively.
  OperationSet After;
  std::function<void()> Body;
};

struct Stream {
  enum class Kind { Legacy, Blocking, NonBlocking };
  Kind Ordering;
  int Device;
  /// The last operation and everything before it.
  OperationSet Tail;
  bool Destroyed = false;
};

class Scheduler {
public:
  Scheduler(Schedule Policy, unsigned Seed) : Policy(Policy), Dice(Seed) {}

  Stream &createStream(Stream::Kind Ordering, int Device);

  /// Adds an operation to \p Target that also follows \p Dependencies.
  void enqueue(Stream &Target, OperationKind Kind, std::function<void()> Body,
               const OperationSet &Dependencies = {});

  /// What an operation issued to \p Target now would follow.
  OperationSet predecessors(const Stream &Target) const;
  /// What synchronising \p Target has to wait for.
  OperationSet workOf(const Stream &Target) const;
  OperationSet workOfDevice(int Device) const;

  /// Runs \p Work without the host learning of it.
  void run(const OperationSet &Work);
  /// Runs \p Work, and orders all that the host does from now on after it.
  void waitFor(const OperationSet &Work);

  /// The operation whose body is executing, or null in host code.
  const Operation *running() const { return Running; }
  const OperationSet &awaited() const { return Awaited; }
  OperationSet issued(OperationKind Kind) const;
  OperationSet outstanding(OperationKind Kind) const {
    return issued(Kind) & ~Awaited;
  }

private:
  /// Runs one operation of \p Work whose predecessors have run, if any is left.
  bool step(const OperationSet &Work);

  Schedule Policy;
  std::minstd_rand Dice;
  std::deque<Stream> Streams;
  std::deque<Operation> Operations;
  OperationSet Executed;
  OperationSet Awaited;
  const Operation *Running = nullptr;
};

} // namespace oracle

#endif // GSOHC_TEST_DIFFERENTIAL_ORACLE_SCHEDULER_H
