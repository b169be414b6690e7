// RUN: %check_cuda_tidy %s
#include "common.h"
#include <cmath>
#include <type_traits>

// Initializers.

struct Options {
  unsigned chosen = cudaStreamDefault
#ifdef OTHER
                    | cudaStreamNonBlocking
#endif
      ;
  unsigned fixed = cudaStreamDefault;
};

static int keepChosenField(int n) {
  int *d = deviceInts();
  Options options;
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, options.chosen);
  fill<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: nothing else orders this after the work on another stream
  return download(d);
}

static int fixedField(int n) {
  int *d = deviceInts();
  Options options;
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, options.fixed);
  fill<<<1, N, 0, s>>>(d);
  cudaStreamSynchronize(s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  return download(d);
}

// Types and template arguments.

#ifdef OTHER
typedef double real;
#else
typedef float real;
#endif

template <typename T> static int firstIfWide(T, int *p) {
  if constexpr (std::is_same_v<T, double>)
    return p[0];
  return 0;
}
template <typename T> static T twice(T value) { return value + value; }

static int keepDeducedType(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: memory that the device may still use is accessed here
  firstIfWide(real(n), p);
  return download(d);
}

static int deducedTypeOfNumber(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  twice(real(n));
  return download(d);
}

// Members.

struct Logged {
  int *values;
#ifdef OTHER
  ~Logged() { printf("%d\n", values[0]); }
#endif
};
struct Printable {
  int *values;
#ifdef OTHER
  void print() { printf("%d\n", values[0]); }
#endif
};

static int keepDestructorOfPointee(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  Logged *logged = new Logged{p};
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: code that the analysis cannot see runs here
  delete logged;
  return download(d);
}

static int methodThatNobodyCalls(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  Printable{p};
  return download(d);
}

// Calls in inactive text.

namespace trace {
static long last;
static void floor(int) { last = clock(); }
} // namespace trace

struct Stopwatch {
  int laps;
  operator long() const { return clock(); }
};

static int keepFunctionInNamespace(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: memory that may be managed is accessed here, which faults on some platforms while any kernel runs
#ifdef OTHER
  trace::floor(n);
#endif
  return download(d);
}

static int functionOfLibrary(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
#ifdef OTHER
  n = std::sqrt(n);
#endif
  return download(d);
}

static int keepConversion(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  Stopwatch watch{};
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: memory that may be managed is accessed here, which faults on some platforms while any kernel runs
#ifdef OTHER
  n = watch;
#endif
  return download(d);
}

static int plainField(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  Stopwatch watch{};
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
#ifdef OTHER
  n = watch.laps;
#endif
  return download(d);
}

int main(int n, char **) {
  switch (n) {
  case 1: return keepChosenField(n);
  case 2: return fixedField(n);
  case 3: return keepDeducedType(n);
  case 4: return deducedTypeOfNumber(n);
  case 5: return keepDestructorOfPointee(n);
  case 6: return methodThatNobodyCalls(n);
  case 7: return keepFunctionInNamespace(n);
  case 8: return functionOfLibrary(n);
  case 9: return keepConversion(n);
  case 10: return plainField(n);
  }
}
