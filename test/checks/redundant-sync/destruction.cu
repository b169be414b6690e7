// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include <cstdio>
#include <cstdlib>

// While the base is destroyed, a call runs the base's method.
namespace virtual_in_destructor {
static __global__ void k(float *p) { p[threadIdx.x] += 1; }
static float *m;
struct B {
  B *peer = nullptr;
  virtual void f() { printf("%g\n", *m); }
  virtual ~B() { peer->f(); }
};
struct D : B {
  void f() override {}
};
static int run() {
  cudaMallocManaged(&m, 4096);
  *m = 0;
  {
    D x;
    x.peer = &x;
    k<<<1, 32>>>(m);
    cudaDeviceSynchronize();
  }
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  return 0;
}

} // namespace virtual_in_destructor

// The same, from a member's destructor.
namespace virtual_in_member_destructor {
static __global__ void k(float *p) { p[threadIdx.x] += 1; }
static float *m;
struct B {
  virtual void f() { printf("%g\n", *m); }
};
struct D : B {
  void f() override {}
};
struct H {
  B *p;
  ~H() { p->f(); }
};
struct Mid : B {
  H h;
};
struct E : Mid {
  void f() override {}
};
static int run() {
  cudaMallocManaged(&m, 4096);
  *m = 0;
  {
    E x;
    x.h.p = &x;
    k<<<1, 32>>>(m);
    cudaDeviceSynchronize();
  }
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  return 0;
}

} // namespace virtual_in_member_destructor

// The object's own class gives the deallocation function.
namespace virtual_operator_delete {
static __global__ void k(float *p) { p[threadIdx.x] += 1; }
static float *m;
struct B {
  virtual ~B() {}
};
struct D : B {
  static void operator delete(void *p) {
    printf("%g\n", *m);
    ::operator delete(p);
  }
};
static int run() {
  cudaMallocManaged(&m, 4096);
  *m = 0;
  B *b = new D;
  k<<<1, 32>>>(m);
  cudaDeviceSynchronize();
  delete b;
  cudaDeviceSynchronize();
  return 0;
}

} // namespace virtual_operator_delete

// The attribute calls the function behind a launch.
namespace root_cleanup {
static __global__ void k(float *p) { p[threadIdx.x] += 1; }
static void fin(float **p) {
  cudaDeviceSynchronize();
  printf("%g\n", **p);
}
static int run() {
  float *m;
  cudaMallocManaged(&m, 4096);
  *m = 0;
  fin(&m);
  {
    float *q __attribute__((cleanup(fin))) = m;
    k<<<1, 32>>>(q);
  }
  return 0;
}

} // namespace root_cleanup

int main(int c, char **) {
  switch (c) {
  case 1:
    return virtual_in_destructor::run();
  case 2:
    return virtual_in_member_destructor::run();
  case 3:
    return virtual_operator_delete::run();
  case 4:
    return root_cleanup::run();
  }
}
