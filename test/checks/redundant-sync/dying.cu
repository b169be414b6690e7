// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
// What a program does on its way out after an error hides no warning.
#include "common.h"

void printBacktrace();

static void die() {
  printBacktrace();
  exit(1);
}

static void require(bool holds) {
  if (!holds)
    die();
}

static void trace(bool wanted) {
  if (wanted)
    printBacktrace();
}

static int mayDie(int *d, int n) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: note: there is no fix: code that the analysis cannot see runs here ('printBacktrace')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-code]
  require(n > 1);
  return download(d);
}

static int keepForTrace(int *d, int n) {
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  trace(n > 1);
  return download(d);
}

int main(int n, char **words) {
  int *d = deviceInts();
  return words[1] ? mayDie(d, n) : keepForTrace(d, n);
}
