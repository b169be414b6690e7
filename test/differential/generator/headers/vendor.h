#pragma once
#pragma GCC system_header
#include <stdio.h>

namespace vendor {
static __constant__ unsigned gain;
static __device__ unsigned calls;

static __device__ unsigned twice(unsigned value) { return 2 * value; }
static __device__ unsigned amplify(unsigned value) { return gain * value; }
static __device__ unsigned counted(unsigned value) { return ++calls, value; }
static __device__ unsigned logged(unsigned value) {
  printf("vendor %u\n", value);
  return value;
}
static __device__ unsigned peek(const unsigned *data) { return data[0]; }
static __device__ unsigned consume(const unsigned *data) {
  return ++*const_cast<unsigned *>(data);
}
} // namespace vendor
