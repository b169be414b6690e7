// RUN: %check_cuda_tidy %s
#include "common.h"
#include <cmath>
#include <cstring>
#include <iostream>
#include <memory>
#include <string>

extern "C" void omp_set_num_threads(int);

static double logarithms(int n) {
  double total = 0;
  for (int i = 0; i < 100000; ++i)
    total += log(n - i);
  return total;
}

static int mathPassesOutput(int n) {
  int *d = deviceInts(), h[N];
  FILE *file = n > 1 ? fopen("out", "w") : stdout;
  std::ostream &console = std::cout;
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  fprintf(file, "%d%%m\n", h[0]);
  console << sqrt(h[1]) << std::endl;
  double total = logarithms(n);
  return total;
}

static int keepMathBehindPerror(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  if (h[0] < 0)
    perror("input");
  double total = logarithms(n);
  return total;
}

static int keepMathBehindUnknownFormat(int n, const char *format) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  printf(format, h[0]);
  double total = logarithms(n);
  return total;
}

static void complain() { printf("%-20m\n"); }

static int keepLastWriterOfErrno(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  double large = exp(h[0]);
  double total = logarithms(n);
  complain();
  return total + large;
}

static int keepCalendarInUse(time_t n) {
  int *d = deviceInts(), h[N], days = 0;
  const tm *first = gmtime(&n);
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  h[0] += first->tm_mday;
  for (time_t second = 0; second < 100000; ++second)
    days += gmtime(&second)->tm_mday;
  return h[0] + days;
}

static int ownCalendar(time_t n) {
  int *d = deviceInts(), h[N], days = 0;
  tm first, later;
  gmtime_r(&n, &first);
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  h[0] += first.tm_mday;
  for (time_t second = 0; second < 100000; ++second)
    days += gmtime_r(&second, &later)->tm_mday;
  return h[0] + days;
}

static int printedBuffer(int n) {
  int *d = deviceInts(), *sum = deviceInts(), h[N] = {};
  for (int step = 0; step < 100; ++step) {
    printf("%d%%n\n", h[0]);
    cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    add<<<1, N>>>(sum, d);
  }
  return download(sum);
}

static int keepCountedCharacters(int n) {
  int *d = deviceInts(), *sum = deviceInts(), h[N] = {};
  char line[N];
  for (int step = 0; step < 100; ++step) {
    snprintf(line, N, "%1$d%2$n", step, h);
    cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this small upload waits for the kernels in every iteration; pass the values as arguments of a kernel, or copy asynchronously from memory that stays as it is [cuda-early-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [bytes-may-differ]
    add<<<1, N>>>(sum, d);
  }
  return download(sum);
}

static int keepTokenizedText(int n) {
  int *d = deviceInts(), *sum = deviceInts();
  char text[BYTES] = "a b c", *rest = text;
  for (int step = 0; step < 100; ++step) {
    strsep(&rest, " ");
    cudaMemcpy(d, text, BYTES, cudaMemcpyHostToDevice);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [bytes-may-differ]
    add<<<1, N>>>(sum, d);
  }
  return download(sum);
}

static int fileWithOwnBuffer(int n) {
  int *d = deviceInts(), *sum = deviceInts();
  char text[BYTES] = {};
  FILE *file = fopen("out", "w");
  setvbuf(file, nullptr, _IONBF, 0);
  for (int step = 0; step < 100; ++step) {
    fputs(text, file);
    cudaMemcpy(d, text, BYTES, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    add<<<1, N>>>(sum, d);
  }
  return download(sum);
}

FILE *openOver(char *buffer);

static int keepFileInMemory(int n) {
  int *d = deviceInts(), *sum = deviceInts();
  char text[BYTES] = {};
  FILE *file = openOver(text);
  for (int step = 0; step < 100; ++step) {
    fputc('a', file);
    cudaMemcpy(d, text, BYTES, cudaMemcpyHostToDevice);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [bytes-may-differ]
    add<<<1, N>>>(sum, d);
  }
  return download(sum);
}

static int keepPointerReadBack(int n) {
  int *d = deviceInts(), h[N], *same;
  char text[N];
  sprintf(text, "%p", h);
  sscanf(text, "%p", &same);
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  // CHECK-MESSAGES: common.h:{{[0-9:]+}} note: there is no fix: this depends on the call
  // CHECK-REFUSED: :[[@LINE-3]]:3: [depends-on-call]
  work(same);
  return h[0];
}

static int rangeOfOtherMemory(int n) {
  int *d = deviceInts(), h[N], other[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(h + 1, d, sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  std::string text(other, other + 2);
  work(other);
  return h[1] + text[1];
}

static int keepRangeOverDownload(int n) {
  int *d = deviceInts(), h[N] = {}, other[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(h + 1, d, sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  std::string text(h, h + 2);
  other[0] = text[1];
  work(other);
  return other[0];
}

static float harmonic() {
  float total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 1; i < 100000; ++i)
    total += 1.0f / i;
  return total;
}

static int regionPassesOutput(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  printf("%d\n", h[0]);
  float total = harmonic();
  return total;
}

static int keepRegionBehindItsSettings(int n) {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [depends-on-call]
  omp_set_num_threads(h[0]);
  float total = harmonic();
  return total;
}

static int plainSharedObject(int n) {
  int *p = pinnedInts();
  std::make_shared<int *>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  n += p[0];
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  return n;
}

static int waitForWorkOfDeleter(int n) {
  int *p = pinnedInts();
  std::shared_ptr<int>(p, [](int *p) { fill<<<1, N>>>(p); });
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  n += p[0];
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  return n;
}

int main(int n, char **arguments) {
  switch (n) {
  case 1: return mathPassesOutput(n);
  case 2: return keepMathBehindPerror(n);
  case 3: return keepMathBehindUnknownFormat(n, arguments[1]);
  case 4: return keepLastWriterOfErrno(n);
  case 5: return printedBuffer(n);
  case 6: return keepCountedCharacters(n);
  case 7: return keepTokenizedText(n);
  case 8: return fileWithOwnBuffer(n);
  case 9: return keepFileInMemory(n);
  case 10: return keepPointerReadBack(n);
  case 11: return rangeOfOtherMemory(n);
  case 12: return keepRangeOverDownload(n);
  case 13: return regionPassesOutput(n);
  case 14: return keepRegionBehindItsSettings(n);
  case 15: return plainSharedObject(n);
  case 16: return waitForWorkOfDeleter(n);
  case 17: return keepCalendarInUse(n);
  case 18: return ownCalendar(n);
  }
}
