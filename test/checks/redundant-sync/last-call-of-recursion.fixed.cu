// Its own call does not keep a static function in use.
#include "common.h"

[[maybe_unused]] static void drain(int depth) {
  cudaDeviceSynchronize();
  if (depth > 0)
    drain(depth - 1);
}

int main() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  fill<<<1, N>>>(d);
  return download(d);
}
