// A call that also sets a variable goes only if all of that is set again.
#include "common.h"

static void overwritten() {
  int *d = deviceInts(), *sum = deviceInts(), h[N] = {1}, staged;
  auto upload = [&](int *to, const int *from) {
    CHECK(cudaMemcpy(to, from, BYTES, cudaMemcpyHostToDevice));
    staged = 1;
  };
  CHECK(cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
  (void)&upload;
  staged = 2;
  add<<<1, N>>>(sum, d);
  printf("%d %d\n", download(sum), staged);
}

static void keepStoreToElement(int lane) {
  int *d = deviceInts(), *sum = deviceInts(), h[N] = {1}, staged[4];
  auto upload = [&](int *to, const int *from) {
    CHECK(cudaMemcpy(to, from, BYTES, cudaMemcpyHostToDevice));
    staged[lane] = 1;
  };
  CHECK(cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
  upload(d, h);
  staged[lane + 2] = 2;
  add<<<1, N>>>(sum, d);
  printf("%d %d\n", download(sum), staged[lane]);
}

static void keepStoreToBitField() {
  int *d = deviceInts(), *sum = deviceInts(), h[N] = {1};
  struct {
    unsigned staged : 1, launched : 1;
  } state;
  auto upload = [&](int *to, const int *from) {
    CHECK(cudaMemcpy(to, from, BYTES, cudaMemcpyHostToDevice));
    state.staged = 1;
  };
  CHECK(cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice));
  add<<<1, N>>>(sum, d);
  upload(d, h);
  state.launched = 1;
  add<<<1, N>>>(sum, d);
  printf("%d %d\n", download(sum), state.staged);
}

int main(int argc, char **) {
  overwritten();
  keepStoreToElement(argc % 2);
  keepStoreToBitField();
}
