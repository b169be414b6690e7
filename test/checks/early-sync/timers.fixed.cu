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
  // The stream stops the timer, while the host works on.
  decltype(Clock::now()) end{};
  auto stop_timer = [&] {
    end = Clock::now();
  };
  cudaLaunchHostFunc(cudaStreamLegacy, [](void *closure) {
    (*static_cast<decltype(stop_timer) *>(closure))();
  }, &stop_timer);
  work(expected);
  CHECK(cudaDeviceSynchronize());
  printf("%f\n", std::chrono::duration<double>(end - start).count());
  const int found = download(device);
  printf("%d\n", found == expected[0]);
}

static void withTimeOfDay() {
  int *device = deviceInts(), expected[N] = {};
  timeval start, end;
  gettimeofday(&start, nullptr);
  fill<<<1, N>>>(device);
  // The stream stops the timer, while the host works on.
  auto stop_timer = [&] {
    gettimeofday(&end, nullptr); // Stop.
  };
  cudaLaunchHostFunc(cudaStreamLegacy, [](void *closure) {
    (*static_cast<decltype(stop_timer) *>(closure))();
  }, &stop_timer);
  work(expected);
  cudaDeviceSynchronize();
  CHECK(cudaGetLastError());
  printf("%ld\n", end.tv_sec - start.tv_sec);
  printf("%d\n", download(device) == expected[0]);
}

static void onStream() {
  int *device = deviceInts(), expected[N] = {};
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  fill<<<1, N, 0, stream>>>(device);
  // The stream stops the timer, while the host works on.
  auto stop_timer = [&] {
    clock_gettime(CLOCK_MONOTONIC, &end);
  };
  cudaLaunchHostFunc(stream, [](void *closure) {
    (*static_cast<decltype(stop_timer) *>(closure))();
  }, &stop_timer);
  work(expected);
  CHECK(cudaStreamSynchronize(stream));
  printf("%ld %d\n", end.tv_sec - start.tv_sec, expected[0]);
}

static void twiceWithDurations() {
  int *device = deviceInts(), first[N] = {}, second[N] = {};
  const auto begin = Clock::now();
  fill<<<1, N>>>(device);
  // The stream stops the timer, while the host works on.
  decltype(Clock::now() - begin) taken{};
  auto stop_timer = [&] {
    taken = Clock::now() - begin;
  };
  cudaLaunchHostFunc(cudaStreamLegacy, [](void *closure) {
    (*static_cast<decltype(stop_timer) *>(closure))();
  }, &stop_timer);
  work(first);
  CHECK(cudaDeviceSynchronize());
  printf("%ld %d\n", taken.count(), first[0]);

  const double start = seconds();
  fill<<<1, N>>>(device);
  // The stream stops the timer, while the host works on.
  double stop{};
  auto stop_timer2 = [&] {
    stop = seconds();
  };
  cudaLaunchHostFunc(cudaStreamLegacy, [](void *closure) {
    (*static_cast<decltype(stop_timer2) *>(closure))();
  }, &stop_timer2);
  work(second);
  CHECK(cudaDeviceSynchronize());
  printf("%f %d\n", stop - start, second[0]);
}

static void withTimedReference() {
  int *device = deviceInts(), expected[N] = {};
  double start = seconds();
  fill<<<1, N>>>(device);
  // The stream stops the timer, while the host works on.
  double end{};
  auto stop_timer = [&] {
    end = seconds();
  };
  cudaLaunchHostFunc(cudaStreamLegacy, [](void *closure) {
    (*static_cast<decltype(stop_timer) *>(closure))();
  }, &stop_timer);
  const auto host_start = seconds();
  work(expected);
  const auto host_stop = seconds();
  CHECK(cudaDeviceSynchronize());
  printf("device %f\n", end - start);
  const int found = download(device);
  start = host_start;
  end = host_stop;
  printf("host %f %d\n", end - start, found == expected[0]);
}

static void withTwoTimedReferences() {
  int *device = deviceInts(), first[N] = {}, second[N] = {}, third[N] = {};
  double start = seconds(), end;
  fill<<<1, N>>>(device);
  // The stream stops the timer, while the host works on.
  auto stop_timer = [&] {
    end = seconds();
  };
  cudaLaunchHostFunc(cudaStreamLegacy, [](void *closure) {
    (*static_cast<decltype(stop_timer) *>(closure))();
  }, &stop_timer);
  const auto host_start = seconds();
  work(first);
  const auto host_stop = seconds();
  const auto host_start2 = seconds();
  work(second);
  const auto host_stop2 = seconds();
  work(third);
  CHECK(cudaDeviceSynchronize());
  printf("device %f\n", end - start);
  start = host_start;
  end = host_stop;
  printf("first %f\n", end - start);
  start = host_start2;
  end = host_stop2;
  printf("second %f\n", end - start);
  printf("%d\n", first[0] + second[0] + third[0]);
}

static void withLapsOfManyLaunches(int repeat) {
  int *device = deviceInts(), expected[N] = {};
  for (int lap = 0; lap < 4; ++lap) {
    const double start = seconds();
    for (int i = 0; i < repeat; ++i)
      fill<<<1, N>>>(device);
    // The stream stops the timer, while the host works on.
    double end{};
    auto stop_timer = [&] {
      end = seconds();
    };
    cudaLaunchHostFunc(cudaStreamLegacy, [](void *closure) {
      (*static_cast<decltype(stop_timer) *>(closure))();
    }, &stop_timer);
    work(expected);
    CHECK(cudaDeviceSynchronize());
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
  const double end = seconds();
  work(expected);
  printf("%f %d\n", end - start, expected[0]);
}

static void keepWorkThatUsesTheTime() {
  int *device = deviceInts(), expected[N] = {};
  const double start = seconds();
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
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
