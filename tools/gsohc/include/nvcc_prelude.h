//===- nvcc_prelude.h - What nvcc predeclares and Clang does not ----------===//
///
/// \file
/// Included ahead of every CUDA file that nvcc compiles. It leaves __NVCC__
/// undefined, as libraries take that as leave to use nvcc's extensions.
///
//===----------------------------------------------------------------------===//

#ifdef __CLANG_CUDA_RUNTIME_WRAPPER_H__

// Clang defines it as nothing, which breaks `#if __CUDACC__`.
#undef __CUDACC__
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0

// nvcc's own headers include these.
#include <math.h>
#include <time.h>

// Clang has its own definitions of what this header declares.
#define __SM_20_ATOMIC_FUNCTIONS_H__

// Cooperative groups have clusters only for nvcc, unless told so.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// Loads and stores with a cache hint, which has no bearing on the analysis.
#define GSOHC_LOAD(Name)                                                       \
  template <class __T> __device__ __T Name(const __T *__p) { return *__p; }
#define GSOHC_STORE(Name)                                                      \
  template <class __T, class __U> __device__ void Name(__T *__p, __U __v) {    \
    *__p = __v;                                                                \
  }
GSOHC_LOAD(__ldca)
GSOHC_LOAD(__ldlu)
GSOHC_STORE(__stcg)
GSOHC_STORE(__stcs)
GSOHC_STORE(__stwb)
GSOHC_STORE(__stwt)
#undef GSOHC_STORE
#undef GSOHC_LOAD

// nvcc's atomic built-ins. Orders and scopes have no bearing on the analysis.
#define __nv_atomic_load_n(P, ...) __atomic_load_n(P, __ATOMIC_SEQ_CST)
#define __nv_atomic_store_n(P, V, ...) __atomic_store_n(P, V, __ATOMIC_SEQ_CST)
#define __nv_atomic_exchange_n(P, V, ...)                                      \
  __atomic_exchange_n(P, V, __ATOMIC_SEQ_CST)
#define __nv_atomic_fetch_add(P, V, ...)                                       \
  __atomic_fetch_add(P, V, __ATOMIC_SEQ_CST)

// Clang has these on the device alone.
#define GSOHC_MIN_MAX(Min, Max, Result, Left, Right)                           \
  inline Result Min(Left __a, Right __b) {                                     \
    return Result(__a) < Result(__b) ? __a : __b;                              \
  }                                                                            \
  inline Result Max(Left __a, Right __b) {                                     \
    return Result(__a) > Result(__b) ? __a : __b;                              \
  }
#define GSOHC_MIN_MAX_PAIR(Narrow, Wide)                                       \
  GSOHC_MIN_MAX(min, max, Narrow, Narrow, Narrow)                              \
  GSOHC_MIN_MAX(min, max, Wide, Narrow, Wide)                                  \
  GSOHC_MIN_MAX(min, max, Wide, Wide, Narrow)                                  \
  GSOHC_MIN_MAX(min, max, Wide, Wide, Wide)

typedef long long __gsohc_ll;
typedef unsigned long __gsohc_ul;
typedef unsigned long long __gsohc_ull;

GSOHC_MIN_MAX_PAIR(int, unsigned)
GSOHC_MIN_MAX_PAIR(long, __gsohc_ul)
GSOHC_MIN_MAX_PAIR(__gsohc_ll, __gsohc_ull)
GSOHC_MIN_MAX_PAIR(float, double)
GSOHC_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
GSOHC_MIN_MAX(llmin, llmax, __gsohc_ll, __gsohc_ll, __gsohc_ll)
GSOHC_MIN_MAX(ullmin, ullmax, __gsohc_ull, __gsohc_ull, __gsohc_ull)

#undef GSOHC_MIN_MAX_PAIR
#undef GSOHC_MIN_MAX

// Until nvcc_stream_mode.h, as a forced header may choose the mode by compiler.
#ifdef GSOHC_HAS_FORCED_HEADERS
#define __NVCC__ 1
#endif

#endif
