#include "common.h"
#include <thrust/device_vector.h>
using Ints = thrust::device_vector<int>;

static int read(const thrust::device_vector<int> &values) {
  int sum = 0;
  {
    std::vector<int> values_host(values.size());
    thrust::copy_n(values.begin(), values_host.size(), values_host.data());
    for (size_t i = 0; i < values.size(); ++i)
      sum += values_host[i];
  }
  return sum;
}

static int square(int value) { return value * value; }
static void assign(Ints &values, int n) {
  if (n > 0) {
    std::vector<typename std::decay<decltype(values)>::type::value_type> values_host(n);
    thrust::copy_n(values.begin(), values_host.size(), values_host.data());
    for (int i = 0; i < n; ++i)
      values_host[i] = square(i);
    thrust::copy_n(values_host.data(), values_host.size(), values.begin());
  }
}

static float several(int n) {
  thrust::device_vector<float> x(n), y(n);
  if (n > 0) {
    std::vector<float> x_host(n);
    thrust::copy_n(x.begin(), x_host.size(), x_host.data());
    std::vector<float> y_host(n);
    thrust::copy_n(y.begin(), y_host.size(), y_host.data());
    for (int i = 0; i < n; i++) {
      const float scaled = 2 * x_host[i];
      if (scaled < y_host[i])
        y_host[i] = scaled;
    }
    thrust::copy_n(y_host.data(), y_host.size(), y.begin());
  }
  return y[0];
}

static void keepAliases(Ints &to, const Ints &from, int n) {
  for (int i = 0; i < n; ++i)
    to[i] = from[i] + 1;
}

static void keepOtherIndex(Ints &values, int n) {
  for (int i = 0; i < n; ++i)
    values[i] = values[i / 2] + 1;
}

static int keepMaybeShorter(Ints &values, Ints &extra, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += values[i];
    if (i < 3)
      sum += extra[i];
  }
  return sum;
}

static int keepOverload(Ints &values, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += square(values[i]);
  return sum;
}

static void keepEarlyEnd(Ints &values, int n) {
  for (int i = 0; i < n; ++i) {
    values[i] = i;
    if (rand() == 0)
      return;
  }
}

static void keepBoundGrows(Ints &values, int n) {
  for (int i = 0; i < n; ++i) {
    values[i] = i;
    n += i == 5;
  }
}

static Ints *front, *back;
static void flip() { front->swap(*back); }
static void keepSwapped(Ints &values, int n) {
  for (int i = 0; i < n; ++i) {
    values[i] = i;
    flip();
  }
}

static void keepTimed(Ints &values, int n) {
  for (int i = 0; i < n; ++i)
    values[i] = clock();
}

static int keepCountOnFailure(Ints &values, int n) {
  int begun = 0;
  try {
    for (int i = 0; i < n; ++i) {
      ++begun;
      values[i] = i;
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
