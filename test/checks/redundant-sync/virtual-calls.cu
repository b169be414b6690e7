// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync \
// RUN:   --option gsohc.ConcurrentManagedAccess=true
#include "common.h"

namespace {
struct Stage {
  virtual ~Stage() = default;
  virtual void run(int *device, int *pinned) = 0;
};
struct Launching : Stage {
  void run(int *device, int *) override { fill<<<1, N>>>(device); }
};
struct Reading : Stage {
  void run(int *, int *pinned) override { printf("%d\n", *pinned); }
};

struct Named {
  virtual const char *name() { return "stage"; }
  int *results = nullptr;
};
// Stage is not its first base, so the override gets another `this`.
struct Shifted : Named, Stage {
  void run(int *, int *) override { printf("%d\n", *results); }
};

struct Quiet {
  virtual int peek(int *) { return 0; }
};
struct Peeking : Quiet {
  int peek(int *pinned) override { return *pinned; }
};

struct Base {
  explicit Base(int *pinned) { start(pinned); }
  void start(int *pinned) { report(pinned); }
  virtual void report(int *pinned) { printf("%d\n", *pinned); }
};
struct Silent : Base {
  using Base::Base;
  void report(int *) override {}
};

struct Owner {
  virtual ~Owner() = default;
};
struct Printer : Owner {
  explicit Printer(int *pinned) : pinned(pinned) {}
  ~Printer() override { printf("%d\n", *pinned); }
  int *pinned;
};

struct Monitor {
  virtual void see(int *) {}
};
struct Debugger : Monitor {
#ifdef DEBUG
  void see(int *pinned) override { printf("%d\n", *pinned); }
#endif
};

struct Step {
  virtual int advance(int *device) = 0;
};
// Nothing but main calls this, and so its arguments are known.
struct TwoKernels : Step {
  int advance(int *device) override {
    fill<<<1, N>>>(device);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    fill<<<1, N>>>(device);
    return download(device);
  }
};

struct Task {
  virtual int work(int *device) = 0;
};
struct Submitted : Task {
  int work(int *device) override {
    fill<<<1, N>>>(device);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+4]]:5: note: there is no fix: memory that the device may still use is accessed here ('work' may have unseen callers)
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    // CHECK-REFUSED: :[[@LINE-4]]:5: [memory-in-use]
    // CHECK-REFUSED: :[[@LINE-5]]:5: [control-flow]
    return 0;
  }
};
} // namespace

void submit(void *task);

static int byTheObjectInSight() {
  int *pinned = pinnedInts(), *device = deviceInts();
  Launching launching;
  Stage *stage = &launching;
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  stage->run(device, pinned);
  return download(device);
}

static int keepForEitherObject(bool reads) {
  int *pinned = pinnedInts(), *device = deviceInts();
  Stage *stage = reads ? static_cast<Stage *>(new Reading) : new Launching;
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  stage->run(device, pinned);
  return download(device);
}

static int keepForSecondBase() {
  int *device = deviceInts();
  Shifted shifted;
  shifted.results = pinnedInts();
  Stage *stage = &shifted;
  fill<<<1, N>>>(shifted.results);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  stage->run(device, nullptr);
  return download(device);
}

static int withoutTheOverride() {
  int *pinned = pinnedInts(), *device = deviceInts();
  Quiet *quiet = new Quiet;
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  const int seen = quiet->peek(pinned);
  return seen + download(device);
}

static int keepForTheOverride() {
  int *pinned = pinnedInts(), *device = deviceInts();
  Quiet *quiet = new Peeking;
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  const int seen = quiet->peek(pinned);
  return seen + download(device);
}

static int keepWhileTheBaseIsConstructed() {
  int *pinned = pinnedInts(), *device = deviceInts();
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  Silent silent(pinned);
  return download(device);
}

static int keepForVirtualDestructor() {
  int *pinned = pinnedInts(), *device = deviceInts();
  Owner *owner = new Printer(pinned);
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  delete owner;
  return download(device);
}

static int keepForOverrideOfAnotherBuild() {
  int *pinned = pinnedInts(), *device = deviceInts();
  Monitor *monitor = new Debugger;
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: code that the analysis cannot see runs here (in a build that changes 'monitor')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
  monitor->see(pinned);
  return download(device);
}

static int byTheHierarchy(Stage *(&stages)[2]) {
  int *other = pinnedInts(), *pinned = pinnedInts(), *device = deviceInts();
  // Their addresses are lost, but no other file can derive from the class.
  Stage *stage = reinterpret_cast<Stage *>(reinterpret_cast<size_t>(stages[0]));
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  stage->run(device, other);
  return download(device) + *pinned;
}

int main(int count, char **) {
  int *device = deviceInts();
  Stage *stages[] = {new Launching, new Reading};
  Step *step = new TwoKernels;
  int total = byTheObjectInSight() + keepForEitherObject(count > 1) +
              keepForSecondBase() + withoutTheOverride() +
              keepForTheOverride() + keepWhileTheBaseIsConstructed() +
              keepForVirtualDestructor() + byTheHierarchy(stages) +
              step->advance(device);
  Task *task = new Submitted;
  total += task->work(device) + download(device);
  total += keepForOverrideOfAnotherBuild();
  submit(task);
  return total;
}
