// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include "common.h"
#include <functional>
#include <memory>

static int pastTheLastOwner() {
  int *device = deviceInts();
  auto settings = std::make_shared<int>(3);
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  settings.reset();
  return download(device);
}

static int keepForSharedDeleter() {
  int *device = deviceInts();
  std::shared_ptr<int> results(pinnedInts(), [](int *p) { printf("%d\n", *p); });
  fill<<<1, N>>>(results.get());
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [memory-in-use]
  results.reset();
  return download(device);
}

static void show(int *results) { printf("%d\n", *results); }

static int keepForUniqueDeleter() {
  int *device = deviceInts();
  std::unique_ptr<int, void (*)(int *)> results(pinnedInts(), show);
  fill<<<1, N>>>(results.get());
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [memory-in-use]
  results.reset();
  return download(device);
}

static int throughAFunctionObject() {
  int *device = deviceInts();
  const std::function<void()> step = [device] { fill<<<1, N>>>(device); };
  step();
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  step();
  return download(device);
}

static int keepForAFunctionObject() {
  int *device = deviceInts(), *pinned = pinnedInts();
  const std::function<int()> peek = [pinned] { return *pinned; };
  fill<<<1, N>>>(pinned);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [memory-in-use]
  const int seen = peek();
  return seen + download(device);
}

static int first(int *device) {
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  fill<<<1, N>>>(device);
  return download(device);
}
static int second(int *device) { return download(device); }
static int (*const modes[])(int *) = {first, second};

int main(int count, char **) {
  return pastTheLastOwner() + keepForSharedDeleter() + keepForUniqueDeleter() +
         throughAFunctionObject() + keepForAFunctionObject() +
         modes[count % 2](deviceInts());
}
