// RUN: %check_cuda_tidy %s --suffix=OFF --unchanged
// RUN: %check_cuda_tidy %s --suffix=ON --option cuda-early-sync.OverlapTimers=true
#include "common.h"
#include <chrono>
#include <sys/time.h>

using Clock = std::chrono::steady_clock;

static double seconds() {
  timeval now;
  if (gettimeofday(&now, nullptr) != 0)
    puts("no time");
  return now.tv_sec + now.tv_usec * 1e-6;
}

static void withChrono() {
  int *device = deviceInts(), expected[N] = {};
  const auto start = Clock::now();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES-ON: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  const auto end = Clock::now();
  printf("%f\n", std::chrono::duration<double>(end - start).count());
  const int found = download(device);
  work(expected);
  printf("%d\n", found == expected[0]);
}

static void withTimeOfDay() {
  int *device = deviceInts(), expected[N] = {};
  timeval start, end;
  gettimeofday(&start, nullptr);
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES-ON: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  CHECK(cudaGetLastError());
  gettimeofday(&end, nullptr); // Stop.
  printf("%ld\n", end.tv_sec - start.tv_sec);
  work(expected);
  printf("%d\n", download(device) == expected[0]);
}

static void onStream() {
  int *device = deviceInts(), expected[N] = {};
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  fill<<<1, N, 0, stream>>>(device);
  CHECK(cudaStreamSynchronize(stream));
  // CHECK-MESSAGES-ON: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  clock_gettime(CLOCK_MONOTONIC, &end);
  work(expected);
  printf("%ld %d\n", end.tv_sec - start.tv_sec, expected[0]);
}

static void twiceWithDurations() {
  int *device = deviceInts(), first[N] = {}, second[N] = {};
  const auto begin = Clock::now();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES-ON: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  const auto taken = Clock::now() - begin;
  work(first);
  printf("%ld %d\n", taken.count(), first[0]);

  const double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES-ON: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  const double stop = seconds();
  work(second);
  printf("%f %d\n", stop - start, second[0]);
}

static void withTimedReference() {
  int *device = deviceInts(), expected[N] = {};
  double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES-ON: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  double end = seconds();
  printf("device %f\n", end - start);
  const int found = download(device);
  start = seconds();
  work(expected);
  end = seconds();
  printf("host %f %d\n", end - start, found == expected[0]);
}

static void withTwoTimedReferences() {
  int *device = deviceInts(), first[N] = {}, second[N] = {}, third[N] = {};
  double start = seconds(), end;
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES-ON: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  end = seconds();
  printf("device %f\n", end - start);
  start = seconds();
  work(first);
  end = seconds();
  printf("first %f\n", end - start);
  start = seconds();
  work(second);
  end = seconds();
  printf("second %f\n", end - start);
  work(third);
  printf("%d\n", first[0] + second[0] + third[0]);
}

static void withLapsOfManyLaunches(int repeat) {
  int *device = deviceInts(), expected[N] = {};
  for (int lap = 0; lap < 4; ++lap) {
    const double start = seconds();
    for (int i = 0; i < repeat; ++i)
      fill<<<1, N>>>(device);
    CHECK(cudaDeviceSynchronize());
    // CHECK-MESSAGES-ON: :[[@LINE-1]]:5: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
    const double end = seconds();
    work(expected);
    printf("%f %d\n", end - start, expected[0]);
  }
}

static void keepLapsOfOneLaunch(int laps) {
  int *device = deviceInts(), expected[N] = {};
  double total = 0;
  // Nothing checks this launch, so the waits below answer for its fault too.
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  for (int lap = 0; lap < laps; ++lap) {
    const double start = seconds();
    fill<<<1, N>>>(device);
    CHECK(cudaDeviceSynchronize());
    // CHECK-REFUSED: :[[@LINE-1]]:5: [clock-read]
    const double end = seconds();
    total += end - start;
    work(expected);
  }
  printf("%f %d\n", total, expected[0]);
}

static void keepStreamBehindLegacyWork() {
  int *device = deviceInts(), *other = deviceInts(), expected[N] = {};
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  const double start = seconds();
  fill<<<1, N, 0, stream>>>(device);
  fill<<<1, N>>>(other);
  CHECK(cudaStreamSynchronize(stream));
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  const double end = seconds();
  work(expected);
  printf("%f %d\n", end - start, expected[0]);
  CHECK(cudaDeviceSynchronize());
}

static void keepWorkAheadOfTheStop() {
  int *device = deviceInts(), expected[N] = {};
  const double start = seconds();
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  puts("finished");
  const double end = seconds();
  work(expected);
  printf("%f %d\n", end - start, expected[0]);
}

static void keepLap() {
  int *device = deviceInts(), expected[N] = {};
  const double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  const double middle = seconds();
  work(expected);
  const double end = seconds();
  printf("%f %f %d\n", middle - start, end - middle, expected[0]);
}

static void keepLapThatIsCopied() {
  int *device = deviceInts(), expected[N] = {};
  double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  double end = seconds();
  printf("%f\n", end - start);
  start = end;
  work(expected);
  end = seconds();
  printf("%f %d\n", end - start, expected[0]);
}

static void keepTotal() {
  int *device = deviceInts(), expected[N] = {};
  const double total = seconds();
  fill<<<1, N>>>(device);
  const int found = download(device);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  const double start = seconds();
  work(expected);
  const double end = seconds();
  printf("%f\n", end - start);
  printf("%f %d\n", end - total, found == expected[0]);
}

static void keepProcessorTime() {
  int *device = deviceInts(), expected[N] = {};
  timespec start, end;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  work(expected);
  printf("%ld %d\n", end.tv_sec - start.tv_sec, expected[0]);
}

static void keepPerThreadVariable() {
  static thread_local double end;
  int *device = deviceInts(), expected[N] = {};
  const double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  end = seconds();
  work(expected);
  printf("%f %d\n", end - start, expected[0]);
}

static void keepStreamThatLegacyIgnores() {
  int *device = deviceInts(), expected[N] = {};
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const double start = seconds();
  fill<<<1, N, 0, stream>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  const double end = seconds();
  work(expected);
  printf("%f %d\n", end - start, expected[0]);
}

static void keepWorkThatUsesTheTime() {
  int *device = deviceInts(), expected[N] = {};
  const double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  const double end = seconds();
  expected[0] = end - start;
  work(expected);
  printf("%d\n", expected[0]);
}

static void keepJumpPastTheClosure(bool skips) {
  int *device = deviceInts(), expected[N] = {};
  double start, end;
  if (skips)
    goto done;
  start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  end = seconds();
  work(expected);
  printf("%f %d\n", end - start, expected[0]);
done:
  puts("done");
}

int main(int argc, char **) {
  withChrono();
  withTimeOfDay();
  onStream();
  twiceWithDurations();
  withTimedReference();
  withTwoTimedReferences();
  withLapsOfManyLaunches(argc);
  keepLapsOfOneLaunch(argc);
  keepStreamBehindLegacyWork();
  keepWorkAheadOfTheStop();
  keepLap();
  keepLapThatIsCopied();
  keepTotal();
  keepProcessorTime();
  keepPerThreadVariable();
  keepStreamThatLegacyIgnores();
  keepWorkThatUsesTheTime();
  keepJumpPastTheClosure(argc > 1);
}
