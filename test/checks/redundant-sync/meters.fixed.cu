// A file that the system keeps a counter in is read like a clock.
#include "common.h"

static const char *const Uptime = "/proc/uptime";

static int keepForNamedMeter() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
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
  return fgetc(meter) + download(d);
}

static int onlyPrints() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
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
