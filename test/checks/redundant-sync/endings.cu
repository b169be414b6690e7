// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include "common.h"
#include <fstream>
#include <optional>
#include <string>

#define DOWNLOAD(to, from) cudaMemcpy(to, from, BYTES, cudaMemcpyDeviceToHost)
#ifndef STREAM
#define STREAM 0
#endif
#ifndef DEVICE_LOG
#define DEVICE_LOG(...)
#endif

struct Error {
  int code;
};
struct Commit {
  ~Commit() { rename("out.tmp", "out.bin"); }
};
static std::string failure;
static bool fail(const char *why) {
  failure = why;
  return false;
}
static void insist(cudaError_t status) {
  if (status != cudaSuccess)
    throw Error{1};
}
static void report(cudaError_t status) { exit(status); }
template <class Status> static void must(Status status) {
  if (status)
    report(status);
}
void finishInChunks(int *device);
__global__ void logged(int *out) { DEVICE_LOG("%d\n", *out); ++*out; }
__global__ void stamp(int *out) { *out = clock(); }

static std::optional<Error> sameError(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    return Error{2};
  if (DOWNLOAD(h, d) != cudaSuccess)
    return Error{2};
  return std::nullopt;
}

static void lastInstantiation(int *d, int *h) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (const cudaError_t status = DOWNLOAD(h, d))
    exit(status);
  must(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
}

static std::optional<Error> keepOtherError(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    return Error{2};
  if (DOWNLOAD(h, d) != cudaSuccess)
    return Error{3};
  return std::nullopt;
}

static bool keepOtherText(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+4]]:7: note: there is no fix: a fault would be handled differently here
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-handler]
    return fail("kernel");
  if (DOWNLOAD(h, d) != cudaSuccess)
    return fail("copy");
  return true;
}

static void keepAheadOfAnUncaughtException(int *d, int *h, const char *text) {
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:21: note: there is no fix: the program would end here with a fault unreported
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [fault-at-exit]
  const int scale = std::stoi(text);
  CHECK(DOWNLOAD(h, d));
  h[0] *= scale;
}

static void keepAheadOfAGuard(int *d, int *h) {
  fill<<<1, N>>>(d);
  insist(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:16: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
  Commit commit;
  insist(DOWNLOAD(h, d));
}

static void keepForAnUnseenFallback(int *d, int *h) {
  int *large;
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [reports-faults]
  if (cudaMalloc(&large, BYTES << 30) != cudaSuccess) {
    finishInChunks(d);
    exit(0);
  }
  DOWNLOAD(h, d);
}

static void keepForALastMeasurement(int *d, int *h) {
  int *large;
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [reports-faults]
  if (cudaMalloc(&large, BYTES << 30) != cudaSuccess) {
    printf("%ld\n", long(clock()));
    exit(1);
  }
  DOWNLOAD(h, d);
}

static void keepAheadOfAnInactiveLog(int *d, int *h) {
  std::ofstream journal("journal");
  fill<<<1, N>>>(d);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:1: note: there is no fix: this would take effect ahead of the check that guards it (in a build that takes '#ifdef LOGGING')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
#ifdef LOGGING
  journal << "passed";
#endif
  CHECK(DOWNLOAD(h, d));
}

static void keepForADefaultStream(int *d, int *h) {
  fill<<<1, N, 0, STREAM>>>(d);
  cudaStreamSynchronize(STREAM);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+3]]:3: note: there is no fix: nothing else orders this after the work on another stream ('STREAM' depends on '#ifndef STREAM')
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  // CHECK-REFUSED: :[[@LINE-4]]:3: [other-stream]
  DOWNLOAD(h, d);
}

static void keepForADeviceHook(int *d, int *h) {
  logged<<<1, 1>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-output]
  puts("done");
  DOWNLOAD(h, d);
}

static void keepForTheDevicesClock(int *d, int *h) {
  stamp<<<1, 1>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [leaves-timed-region]
  work(h);
  stamp<<<1, 1>>>(d + 1);
  DOWNLOAD(h, d);
}

int main(int n, char **words) {
  int h[N] = {};
  switch (n) {
  case 1: return sameError(deviceInts(), h).value_or(Error{0}).code;
  case 2: lastInstantiation(deviceInts(), h); break;
  case 3: return keepOtherError(deviceInts(), h).value_or(Error{0}).code;
  case 4: return keepOtherText(deviceInts(), h) ? 0 : failure.size();
  case 5: keepAheadOfAnUncaughtException(deviceInts(), h, words[1]); break;
  case 6:
    try {
      keepAheadOfAGuard(deviceInts(), h);
    } catch (const Error &) {
      return 1;
    }
    break;
  case 7: keepForAnUnseenFallback(deviceInts(), h); break;
  case 8: keepForALastMeasurement(deviceInts(), h); break;
  case 9: keepAheadOfAnInactiveLog(deviceInts(), h); break;
  case 10: keepForADefaultStream(deviceInts(), h); break;
  case 11: keepForADeviceHook(deviceInts(), h); break;
  case 12: keepForTheDevicesClock(deviceInts(), h); break;
  }
  return h[0];
}
