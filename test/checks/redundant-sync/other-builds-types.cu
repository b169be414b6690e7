// RUN: %check_cuda_tidy %s
// With -DOTHER, a declaration makes the second upload of a `keep` case needed.
#include "common.h"
#include <type_traits>

#ifdef OTHER
#include "other-builds-types-on.h"
#define ELEMENT int &
#define REAL double
#else
#include "other-builds-types-off.h"
#define ELEMENT int
#define REAL float
#endif

#define UPLOAD(from, bytes) cudaMemcpy(d, from, bytes, cudaMemcpyHostToDevice)

static ELEMENT at(int *data, int i) { return data[i]; }
static auto first(int *data) -> Cell { return *data; }
static REAL scaled(int *data, int i) { return data[i]; }
struct Cursor {
  Cell cell;
};

struct Traced {
  int value;
  int get() const {
#ifdef OTHER
    puts("get");
#endif
    return value;
  }
#ifdef OTHER
public:
  void print() const { puts("value"); }
  static int count;
#endif
};
struct Padded {
  int value;
#ifdef OTHER
  void (*hook)(int);
#endif
};
struct Dynamic {
  int value;
#ifdef OTHER
  virtual void print() const {}
#endif
};

static __device__ ELEMENT own(int *data) { return data[threadIdx.x]; }
static __global__ void bumpOwn(int *data) {
  auto &&element = own(data);
  ++element;
}

static __device__ void touch(int *data, float) { (void)data; }
static __device__ void touch(int *data, double) { ++*data; }
template <class T> __global__ void visit(int *data, T scale) { touch(data, scale); }
template <class T> __global__ void refine(int *data, T) {
  if constexpr (std::is_same_v<T, double>)
    ++*data;
}
template <class T> __global__ void stay(int *data, T) {
  if constexpr (std::is_same_v<T, double>)
    ++*data;
}
template <class T> struct Box {
  T value;
};

static int keepIncludedReference() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  Cell cell = h[1];
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  ++cell;
  UPLOAD(h, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int includedWidth() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  Count count = h[1];
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  ++count;
  UPLOAD(h, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepIncludedUnion() {
  int *out = deviceInts(), *d = deviceInts();
  Halves h = {};
  UPLOAD(h.front, BYTES);
  add<<<1, N>>>(out, d);
  h.back[1] = 7;
  UPLOAD(h.front, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-2]]:3: note: there is no fix: the bytes that it copies cannot be followed
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unclear-copy]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepReferenceField() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  Cursor cursor{h[1]};
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  ++cursor.cell;
  UPLOAD(h, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepReturnedReference() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  auto &&element = at(h, 1);
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  ++element;
  UPLOAD(h, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepTrailingReference() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  decltype(auto) element = first(h);
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  ++element;
  UPLOAD(h, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its source and its destination may differ here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int returnedPrecision() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  auto &&element = scaled(h, 1);
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  ++element;
  UPLOAD(h, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepReferenceOnDevice() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  bumpOwn<<<1, N>>>(d);
  UPLOAD(h, BYTES);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int sizeWithOtherMethods() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  UPLOAD(h, 4);
  add<<<1, N>>>(out, d);
  UPLOAD(h, sizeof(Traced));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepSizeWithOtherField() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  UPLOAD(h, 4);
  add<<<1, N>>>(out, d);
  UPLOAD(h, sizeof(Padded));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: its source and its destination may differ here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepSizeWithOtherVirtual() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  UPLOAD(h, 4);
  add<<<1, N>>>(out, d);
  UPLOAD(h, sizeof(Dynamic));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: its source and its destination may differ here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepDeducedOverload() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  const auto scale = REAL(2);
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  visit<<<1, 1>>>(d, scale);
  UPLOAD(h, BYTES);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int keepDeducedBranch() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  Box<REAL> box{2};
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  refine<<<1, 1>>>(d, box.value);
  UPLOAD(h, BYTES);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [bytes-may-differ]
  add<<<1, N>>>(out, d);
  return download(out);
}

static int deducedFromFixedType() {
  int *out = deviceInts(), *d = deviceInts(), h[N] = {};
  UPLOAD(h, BYTES);
  add<<<1, N>>>(out, d);
  stay<<<1, 1>>>(d, 2U);
  UPLOAD(h, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this copy is wasted: its destination already holds these bytes [cuda-duplicate-transfer]
  add<<<1, N>>>(out, d);
  return download(out);
}

int main(int n, char **) {
  switch (n) {
  case 0: return keepIncludedReference();
  case 1: return includedWidth();
  case 2: return keepIncludedUnion();
  case 3: return keepReferenceField();
  case 4: return keepReturnedReference();
  case 5: return keepTrailingReference();
  case 6: return returnedPrecision();
  case 7: return keepReferenceOnDevice();
  case 8: return sizeWithOtherMethods();
  case 9: return keepSizeWithOtherField();
  case 10: return keepSizeWithOtherVirtual();
  case 11: return keepDeducedOverload();
  case 12: return keepDeducedBranch();
  case 13: return deducedFromFixedType();
  }
}
