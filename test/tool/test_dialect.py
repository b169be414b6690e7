"""Code that nvcc compiles, and that Clang would not."""

from project import CLANG_TIDY, MODULE, NVCC, ProjectTest

WAIT = "  cudaDeviceSynchronize(); // needless\n"

HEADER = """\
#pragma once
#ifdef __NVCC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
#ifdef __NVCC__
inline bool isSet(int Number) { return Number != 0; }
#endif
#ifdef __NVCC__
inline bool failed(cudaError_t Status) { return isSet(Status); }
#elif defined __HIP__
inline bool failed(hipError_t Status) { return Status != hipSuccess; }
#endif
BOTH inline int twice(int X) { return 2 * X; }
static __global__ void fill(int *Data) { __stcs(Data, twice(*Data)); }
inline void launch(int *Data) { fill << <1, 1 >> > (Data); }
"""
RESPELLED = """\
#include "cuda.h"
#include <cooperative_groups.h>
template <class T> struct Box {};
template <class T> int operator<<(Box<T>, int) { return 0; }
template int operator<< <int>(Box<int>, int);
__host__ __device__ int marked(int X);
__device__ int marked(int X) { return X; }
__global__ void rank(int *Data) {
  *Data = marked(cooperative_groups::this_cluster().block_rank());
}
int load(const __restrict__ int *From) { return *From; }
#ifndef __CUDA_ARCH__
extern const dim3 blockDim;
#endif
template <int Rows, int N> int first() {
  constexpr int Zeros[N] = {0};
  return Zeros[0];
}
int main(int N, char **) {
  int *Data;
  failed(cudaMalloc(&Data, 4));
  int Counts[N] = {0};
  Box<int> *Boxes[N] = {nullptr};
#pragma unroll
  Counts[0] = isnan(1.0 * N) + time(0) + clock();
  launch(Data);
""" + WAIT + """\
  fill<<<{1, unsigned(min(N, 1))}, {1, 1, 1}>>>(Data);
  fill << <1, 1 >> > (Data);
  cudaDeviceSynchronize();
  return Counts[0];
}
"""
# There are more errors than Clang's limit.
DEVICE_ERRORS = """\
struct Cell { int Value; __device__ Cell() : Value(0) {} };
template <class T> __device__ void clear(const T *Data) {
  __shared__ Cell Shared;
  *const_cast<T *>(Data) = Shared.Value;
}
__global__ void direct(const int *Data) {
""" + "  { auto Block = blockIdx; *const_cast<int *>(Data) = Block.x; }\n" * 25
DEVICE_ERRORS += """\
}
__global__ void indirect(const int *Data) { clear(Data); }
__global__ void fill(int *Data) { *Data = 1; }
int main() {
  int *Data, *Managed;
  cudaMalloc(&Data, 4);
  cudaMallocManaged(&Managed, 4);
  cudaStream_t Stream;
  cudaStreamCreate(&Stream);
  direct<<<1, 1, 0, Stream>>>(Managed);
  cudaStreamSynchronize(Stream);
  int Sum = *Managed;
  indirect<<<1, 1, 0, Stream>>>(Managed);
  cudaStreamSynchronize(Stream);
  Sum += *Managed;
  fill<<<1, 1>>>(Data);
""" + WAIT + """\
  fill<<<1, 1>>>(Data);
  cudaDeviceSynchronize();
  return Sum;
}
"""
# Only main() is whole. Were the others dropped, step() would lose its wait.
HOST_ERRORS = """\
#include <sm_20_atomic_functions.h>
struct Opaque;
extern const Opaque Incomplete;
#ifdef OTHER
const Opaque *Default = &Incomplete;
#else
const Opaque *Default = nullptr;
#endif
struct Scale { __device__ Scale(int) {} };
struct Point { __host__ __device__ Point(); int X; };
Point::Point() : X(1) {}
template <class T> struct Box {
  __device__ T get();
  void unused() { this->missing(); }
};
template <class T> T Box<T>::get() { return 0; }
__global__ void fill(int *Data) { *Data = Box<int>().get() + Point().X; }
static void step(int *Data) {
  fill<<<1, 1>>>(Data);
  cudaDeviceSynchronize();
}
template <int N> int scaled(int *Managed) {
  const Scale Factor(N);
  fill<<<1, 1>>>(Managed);
  step(Managed);
  return *Managed;
}
int first(int *Managed, int N) {
  int (*Rows)[N] = (int (*)[N])Managed;
  return Rows[0][0] + scaled<1>(Managed);
}
template <class T> void early(Box<T> Boxed) { late(Boxed); }
template void early<int>(Box<int>);
template <class T> void late(Box<T>) {}
static inline unsigned long __rdtsc() { return 0; }
int highestBit(unsigned Bits) {
#if defined(__GNUC__) && !defined(__clang__)
  return 31 ^ __builtin_clz(Bits);
#else
  return _BitScanReverse(Bits);
#endif
}
int main() {
  int *Data;
  cudaMalloc(&Data, 4);
  step(Data);
  cudaStream_t Stream;
  cudaMemset(Data, 0, 4);
  cudaDeviceSynchronize();
""" + WAIT + """\
  return cudaStreamCreate(&Stream);
}
"""
GCC_ONLY = """\
#include <cuda_runtime.h>
int main(int N, char **) {
  float *Buffers[N] = {nullptr};
  const unsigned long Sizes[]{N};
  cudaMalloc(Buffers, Sizes[0]);
  cudaMemset(Buffers[0], 0, Sizes[0]);
  cudaDeviceSynchronize();
  cudaDeviceSynchronize();
}
"""


class DialectTest(ProjectTest):
    def use(self, text: str) -> None:
        file = str(self.write("main.cu", text))
        self.database({"directory": str(self.root), "file": file,
                       "arguments": [NVCC, "-arch=sm_90", "-I.", "-c", file]})

    def assert_fixed(self, text: str) -> None:
        self.assertEqual(
            self.read("main.cu").replace("// needless", "").split(),
            text.replace(WAIT, "").split())

    def fix(self) -> None:
        result = self.attempt("check", "-p", "build", "--fix",
                              "--checks=-*,cuda-redundant-sync")
        self.assertNotIn("error", result.stdout + result.stderr)

    def test_spellings_are_parsed_and_kept(self):
        self.write("cuda.h", HEADER)
        self.use(RESPELLED)
        self.fix()
        self.assert_fixed(RESPELLED)
        self.assertEqual(self.read("cuda.h"), HEADER)

    def test_host_file_that_only_gcc_takes_is_fixed(self):
        file = str(self.write("main.cpp", GCC_ONLY))
        self.database({"directory": str(self.root), "file": file,
                       "arguments": ["g++", "-c", file]})
        self.fix()
        self.assertEqual(self.read("main.cpp").count("cudaDeviceSync"), 1)

    def test_errors_in_device_code_leave_the_host_checked(self):
        self.use(DEVICE_ERRORS)
        self.fix()
        self.assert_fixed(DEVICE_ERRORS)

    def test_host_function_that_clang_rejects_counts_as_unseen(self):
        self.use(HOST_ERRORS)
        result = self.attempt("check", "-p", "build", "--whole-program",
                              "--fix", "--checks=-*,cuda-redundant-sync")
        self.assertRegex(result.stderr,
                         r"main\.cu:22:\d+: this function is not analyzed")
        self.assertIn("fill<<<1, 1>>>(Data);\n  cudaDeviceSynchronize();\n}",
                      self.read("main.cu"))
        self.assertLess(self.read("main.cu").count("cudaDeviceSynchronize"), 3)

    def test_clang_tidy_alone_applies_fixes(self):
        text = DEVICE_ERRORS.replace("<<<", "<< <").replace(">>>", ">> >")
        self.write("main.cu", text)
        self.execute(0, CLANG_TIDY, "-load", MODULE, "--fix",
                     "-checks=-*,cuda-redundant-sync", "main.cu", "--")
        self.assert_fixed(text)

    def test_error_in_code_for_the_host_stops_the_file(self):
        text = DEVICE_ERRORS + "__host__ __device__ void f() { missing(); }\n"
        self.use(text)
        result = self.check(2, "--fix")
        self.assertIn("'missing'", result.stdout + result.stderr)
        self.assertNotIn("blockIdx", result.stdout + result.stderr)
        self.assertEqual(self.read("main.cu"), text)
