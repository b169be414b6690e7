// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync --without=unseen-call
// A file that the system keeps a counter in is read like a clock.
#include "common.h"

static const char *const Uptime = "/proc/uptime";

static int keepForNamedMeter() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  FILE *meter = fopen(Uptime, "r");
  return fgetc(meter) + download(d);
}

static int keepForOpenMeter(int zone) {
  char path[64];
  snprintf(path, sizeof path, "/sys/class/hwmon/hwmon%d/energy1_input", zone);
  FILE *meter = fopen(path, "r");
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  return fgetc(meter) + download(d);
}

static int onlyPrints() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  puts("launched");
  return download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return keepForNamedMeter();
  case 2: return keepForOpenMeter(n);
  case 3: return onlyPrints();
  }
}
