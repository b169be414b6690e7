#include <cstdio>
#include <cstdlib>
#include <ctime>

// The upload names an alias that only the callee has.
namespace callee_alias {
static __global__ void k2(float *p, const float *q) {
  p[threadIdx.x] += q[threadIdx.x];
}
namespace a {
float h[32] = {1};
}
namespace b {
float h[32] = {2};
}
static void step(float *d, float *e) {
  namespace w = a;
  cudaMemcpy(e, w::h, 128, cudaMemcpyHostToDevice);
  k2<<<1, 32>>>(d, e);
}
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  for (int it = 0; it < 100; ++it) {
    step(d, e);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace callee_alias

// In the caller, the qualifier names another namespace.
namespace caller_alias {
static __global__ void k2(float *p, const float *q) {
  p[threadIdx.x] += q[threadIdx.x];
}
namespace a {
float h[32] = {1};
}
namespace b {
float h[32] = {2};
}
static void step(float *d, float *e) {
  cudaMemcpy(e, a::h, 128, cudaMemcpyHostToDevice);
  k2<<<1, 32>>>(d, e);
}
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  namespace a = b;
  for (int it = 0; it < 100; ++it) {
    step(d, e);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return a::h[1];
}

} // namespace caller_alias

// In the caller, a later overload would give the size.
namespace callee_later_overload {
static __global__ void k2(float *p, const float *q) {
  p[threadIdx.x] += q[threadIdx.x];
}
static size_t bytes(long n) { return n * 4; }
static float h[1024] = {1, 2};
static void step(float *d, float *e) {
  cudaMemcpy(e, h, bytes(32), cudaMemcpyHostToDevice);
  k2<<<1, 32>>>(d, e);
}
static size_t bytes(int n) { return n; }
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  for (int it = 0; it < 100; ++it) {
    step(d, e);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return bytes(0);
}

} // namespace callee_later_overload

// Only another build would still use the parameter.
namespace callee_unused_inactive {
static __global__ void k2(float *p, const float *q) {
  p[threadIdx.x] += q[threadIdx.x];
}
static float h[1024] = {1};
static void step(float *d, float *e, int n) {
  cudaMemcpy(e, h, n, cudaMemcpyHostToDevice);
  k2<<<1, 32>>>(d, e);
#ifdef V
  printf("%d\n", n);
#endif
}
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  int n = 128;
  for (int it = 0; it < 100; ++it) {
    step(d, e, n);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace callee_unused_inactive

// The other n is not the parameter.
namespace callee_unused_shadow {
static __global__ void k2(float *p, const float *q) {
  p[threadIdx.x] += q[threadIdx.x];
}
static float h[32] = {1};
static void step(float *d, float *e, int n) {
  cudaMemcpy(e, h, n, cudaMemcpyHostToDevice);
  for (int n = 0; n < 2; ++n)
    k2<<<1, 32>>>(d, e);
}
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  int n = 128;
  for (int it = 0; it < 100; ++it) {
    step(d, e, n);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace callee_unused_shadow

// Only one of the two may go, or the parameters would be unused.
namespace callee_unused_two_copies {
static __global__ void k2(float *p, const float *q) {
  p[threadIdx.x] += q[threadIdx.x];
}
static void step(float *d, float *e, float *f, float *h, int n) {
  cudaMemcpy(f, h, n, cudaMemcpyHostToDevice);
  k2<<<1, 32>>>(d, e);
  k2<<<1, 32>>>(d, f);
}
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  float *f;
  cudaMalloc(&f, 128);
  int n = 128;
  cudaMemcpy(e, h, n, cudaMemcpyHostToDevice);
  for (int it = 0; it < 100; ++it) {
    step(d, e, f, h, n);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace callee_unused_two_copies

// In another build the kernel writes the symbol.
namespace symbol_other_space {
#ifdef BIG
#define SPACE __device__
#else
#define SPACE __constant__
#endif
SPACE float w[32];
static __global__ void use(float *p) {
  p[0] += w[0];
#ifdef BIG
  w[0] = 0;
#endif
}
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  float h[1024] = {1, 2, 3};
  for (int it = 0; it < 100; ++it) {
    cudaMemcpyToSymbol(w, h, 128);
    use<<<1, 1>>>(d);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace symbol_other_space

// In the caller, a macro would give the size.
namespace callee_later_macro {
static __global__ void k2(float *p, const float *q) {
  p[threadIdx.x] += q[threadIdx.x];
}
static float h[1024] = {1};
static const int N = 128;
static void step(float *d, float *e) {
  cudaMemcpy(e, h, N, cudaMemcpyHostToDevice);
  k2<<<1, 32>>>(d, e);
}
#define N 4
static int run() {
  float *d, *e;
  cudaMalloc(&d, 4096);
  cudaMalloc(&e, 4096);
  cudaMemset(d, 0, 4096);
  cudaMemset(e, 0, 4096);
  for (int it = 0; it < 100; ++it) {
    step(d, e);
  }
  float r[1024];
  cudaMemcpy(r, d, 4096, cudaMemcpyDeviceToHost);
  printf("%g %g\n", r[0], r[200]);
  return 0;
}

} // namespace callee_later_macro

int main(int c, char **) {
  switch (c) {
  case 1:
    return callee_alias::run();
  case 2:
    return caller_alias::run();
  case 3:
    return callee_later_overload::run();
  case 4:
    return callee_unused_inactive::run();
  case 5:
    return callee_unused_shadow::run();
  case 6:
    return callee_unused_two_copies::run();
  case 7:
    return symbol_other_space::run();
  case 8:
    return callee_later_macro::run();
  }
}
