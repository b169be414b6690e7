// Prints what three kinds of timer report for kernels of a known length, with
// host work behind them. Build it before and after the fix of
// cuda-early-sync.OverlapTimers, and compare the two.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <sys/time.h>

static __device__ unsigned long long nanoseconds() {
  unsigned long long Now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(Now));
  return Now;
}

static __global__ void spin(int Microseconds) {
  for (const auto Start = nanoseconds();
       nanoseconds() - Start < Microseconds * 1000ULL;)
    ;
}

static unsigned hostWork(int Microseconds) {
  unsigned State = 1;
  for (long I = 0; I < Microseconds * 1500L; ++I)
    State = (State * 31 + 7) ^ (State >> 3);
  return State;
}

static void report(const char *Timer, int Microseconds, double Reported,
                   unsigned Result) {
  std::printf("%s %d: %.4f ms, result %u\n", Timer, Microseconds, Reported,
              Result);
}

static void withChrono(int Microseconds) {
  const auto Start = std::chrono::steady_clock::now();
  spin<<<1, 1>>>(Microseconds);
  cudaDeviceSynchronize();
  const auto End = std::chrono::steady_clock::now();
  const std::chrono::duration<double, std::milli> Taken = End - Start;
  const unsigned Result = hostWork(Microseconds);
  report("chrono", Microseconds, Taken.count(), Result);
}

static void withTimeOfDay(int Microseconds) {
  timeval Start, End;
  gettimeofday(&Start, nullptr);
  spin<<<1, 1>>>(Microseconds);
  cudaDeviceSynchronize();
  gettimeofday(&End, nullptr);
  const double Taken =
      (End.tv_sec - Start.tv_sec) * 1e3 + (End.tv_usec - Start.tv_usec) / 1e3;
  const unsigned Result = hostWork(Microseconds);
  report("gettimeofday", Microseconds, Taken, Result);
}

static void withClockGettime(int Microseconds) {
  timespec Start, End;
  clock_gettime(CLOCK_MONOTONIC, &Start);
  spin<<<1, 1>>>(Microseconds);
  cudaDeviceSynchronize();
  clock_gettime(CLOCK_MONOTONIC, &End);
  const double Taken =
      (End.tv_sec - Start.tv_sec) * 1e3 + (End.tv_nsec - Start.tv_nsec) / 1e6;
  const unsigned Result = hostWork(Microseconds);
  report("clock_gettime", Microseconds, Taken, Result);
}

static void withEachTimer(int Microseconds) {
  withChrono(Microseconds);
  withTimeOfDay(Microseconds);
  withClockGettime(Microseconds);
}

int main() {
  spin<<<1, 1>>>(1);
  cudaDeviceSynchronize();
  // The first one also pays for the start of the runtime's thread.
  withEachTimer(10'000);
  // A loop that times single launches would get no fix.
  withEachTimer(100);
  withEachTimer(1'000);
  withEachTimer(10'000);
  withEachTimer(100'000);
}
