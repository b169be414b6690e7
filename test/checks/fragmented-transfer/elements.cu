// RUN: %check_cuda_tidy %s --checks=cuda-fragmented-transfer --option cuda-fragmented-transfer.Fix=true
#include "common.h"
#include <thrust/device_vector.h>
using Ints = thrust::device_vector<int>;

static int read(const thrust::device_vector<int> &values) {
  int sum = 0;
  for (size_t i = 0; i < values.size(); ++i)
    sum += values[i];
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: each access to an element on the device is a blocking copy of its own; work on a 'thrust::host_vector', and copy all elements at once [cuda-fragmented-transfer]
  return sum;
}

static int square(int value) { return value * value; }
static void assign(Ints &values, int n) {
  for (int i = 0; i < n; ++i)
    values[i] = square(i);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each access to an element on
}

static float several(int n) {
  thrust::device_vector<float> x(n), y(n);
  for (int i = 0; i < n; i++) {
    const float scaled = 2 * x[i];
    // CHECK-MESSAGES: :[[@LINE-1]]:30: warning: each access to an element on
    if (scaled < y[i])
      y[i] = scaled;
  }
  return y[0];
}

static void keepAliases(Ints &to, const Ints &from, int n) {
  for (int i = 0; i < n; ++i)
    to[i] = from[i] + 1;
    // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: this loop does not plainly read or assign one number after the other, from the first
}

static void keepOtherIndex(Ints &values, int n) {
  for (int i = 0; i < n; ++i)
    values[i] = values[i / 2] + 1;
    // CHECK-MESSAGES: :[[@LINE-1]]:17: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: this loop does not plainly read or assign one number after the other, from the first
}

static int keepMaybeShorter(Ints &values, Ints &extra, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += values[i];
    // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: this loop does not plainly read or assign one number after the other, from the first
    if (i < 3)
      sum += extra[i];
  }
  return sum;
}

static int keepOverload(Ints &values, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += square(values[i]);
    // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: this loop does not plainly read or assign one number after the other, from the first
  return sum;
}

static void keepEarlyEnd(Ints &values, int n) {
  for (int i = 0; i < n; ++i) {
    values[i] = i;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE+2]]:7: note: there is no fix: control may leave from here
    if (rand() == 0)
      return;
  }
}

static void keepBoundGrows(Ints &values, int n) {
  for (int i = 0; i < n; ++i) {
    values[i] = i;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: this loop does not plainly count up by one
    n += i == 5;
  }
}

static Ints *front, *back;
static void flip() { front->swap(*back); }
static void keepSwapped(Ints &values, int n) {
  for (int i = 0; i < n; ++i) {
    values[i] = i;
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE-5]]:22: note: there is no fix: this may change the object
    flip();
  }
}

static void keepTimed(Ints &values, int n) {
  for (int i = 0; i < n; ++i)
    values[i] = clock();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each access to an element on
    // CHECK-MESSAGES: :[[@LINE-2]]:17: note: there is no fix: a clock is read here
}

static int keepCountOnFailure(Ints &values, int n) {
  int begun = 0;
  try {
    for (int i = 0; i < n; ++i) {
      ++begun;
      values[i] = i;
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: each access to an element on
      // CHECK-MESSAGES: :[[@LINE-3]]:7: note: there is no fix: this has to take effect before its check can fail
    }
  } catch (...) {
  }
  return begun;
}

int main(int n, char **) {
  Ints a(n), b(n);
  front = &a;
  back = &b;
  assign(a, n);
  keepAliases(a, a, n);
  keepOtherIndex(a, n);
  keepEarlyEnd(a, n);
  keepBoundGrows(a, n);
  keepSwapped(a, n);
  keepTimed(a, n);
  return read(a) + several(n) + keepMaybeShorter(a, b, n) + keepOverload(a, n) +
         keepCountOnFailure(a, n);
}
