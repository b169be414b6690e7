// RUN: %check_cuda_tidy %s
// The default stream may be how a function joins the streams of its callee.
#include "common.h"

static void fillHalves(int *d, unsigned flags) {
  cudaStream_t left, right;
  cudaStreamCreateWithFlags(&left, cudaStreamDefault);
  cudaStreamCreateWithFlags(&right, flags);
  fill<<<1, N / 2, 0, left>>>(d);
  fill<<<1, N / 2, 0, right>>>(d + N / 2);
}

static int joinsBlockingStreams() {
  int *d = deviceInts();
  fillHalves(d, cudaStreamDefault);
  fill<<<1, N>>>(d);
  return download(d);
}

static int missesNonBlockingStream() {
  int *d = deviceInts();
  fillHalves(d, cudaStreamNonBlocking);
  fill<<<1, N>>>(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, in code that works on other streams
  return download(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:10: warning: this goes to the default stream, in code that works on other streams
}

int main(int argc, char **) {
  return argc > 1 ? joinsBlockingStreams() : missesNonBlockingStream();
}
