// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --option cuda-launch-loop.Fix=true
#include "common.h"
// Collects launches, and hands them to the device in batches, as CUDA graphs.
#include "launch-batches.h"
// Lets the device repeat a step for as long as a flag says so, in a CUDA graph.
#include "flag-loop.h"
static __global__ void relax(int *x, float weight) { x[threadIdx.x] += weight * x[0]; }
static __global__ void derive(int *out, const int *in, int by) { out[threadIdx.x] = *in + by; }

static int converge(int *x, int *norm, int limit) {
  for (int i = 1; i <= limit; ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: in most iterations, this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    fill<<<1, 1>>>(norm);
    CHECK(cudaGetLastError());
    relax<<<4, N>>>(x, 0.5f);
    if (cudaGetLastError() != cudaSuccess)
      return -1;
    if (i % 25 == 0 && download(norm) == 0)
      return i;
  }
  return limit;
}

static void pauses(int *x, int limit, float weight, cudaStream_t stream) {
  for (int i = 0; i < limit; ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: in most iterations, this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this may use another stream
    relax<<<4, N, 0, stream>>>(x, weight);
    fill<<<4, N>>>(x);
    if ((i & 31) == 0)
      printf("%d\n", download(x));
  }
  for (int i = 0, since = 0; i < limit; ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: in most iterations, this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<4, N>>>(x, weight);
    if (cudaGetLastError() != cudaSuccess)
      break;
    fill<<<4, N>>>(x);
    if (++since >= 10) {
      since = 0;
      printf("%d\n", download(x));
    }
  }
  for (int i = 0; i < limit; ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: in most iterations, this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<4, N>>>(x, weight);
    if (i % 10 != 9)
      continue;
    weight = download(x);
  }
}

static void step(int *x) { relax<<<4, N>>>(x, 1); }
static void helper(int *x, int limit) {
  for (int i = 0; i < limit; ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    CHECK(cudaMemsetAsync(x, 0, sizeof(int)));
    step(x);
  }
}

static void flags(int *x, int *again) {
  int flag;
  do {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download in every iteration, just to decide whether to go on; test less often, or let the device decide, in a CUDA graph with a 'WHILE' node [cuda-launch-loop]
    flag = 0;
    CHECK(cudaMemcpy(again, &flag, sizeof flag, cudaMemcpyHostToDevice));
    add<<<4, N>>>(again, x);
    fill<<<4, N>>>(x);
    CHECK(cudaMemcpy(&flag, again, sizeof flag, cudaMemcpyDeviceToHost));
  } while (flag);
  for (bool done = false; !done;) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download in every iteration, just to decide whether to go on; test less often, or let the device decide, in a CUDA graph with a 'WHILE' node [cuda-launch-loop]
  // CHECK-MESSAGES: common.h:49:3: note: there is no fix: this call is not written out where the fix needs it
    relax<<<4, N>>>(x, 1);
    if (download(x) == 0)
      done = true;
  }
}

static void copiesBack(int *now, int *next, int limit) {
  for (int i = 0; i < limit; ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    derive<<<4, N>>>(next, now, i);
    CHECK(cudaMemcpy(now, next, BYTES, cudaMemcpyDeviceToDevice));
  }
}

static void partialSums(int *x, int *sums) {
  for (int sum = 1, parts[N]; sum != 0;) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop waits for a download in every iteration, just to decide whether to go on; test less often, or let the device decide, in a CUDA graph with a 'WHILE' node [cuda-launch-loop]
    relax<<<4, N>>>(x, 1);
    relax<<<4, N>>>(x, 2);
    add<<<4, N>>>(sums, x);
    CHECK(cudaMemcpy(parts, sums, BYTES, cudaMemcpyDeviceToHost));
    sum = 0;
#pragma unroll
    for (int i = 0; i < N; ++i)
      sum += parts[i];
  }
}

static void hostIsNeeded(int *x, int limit) {
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, 1);
    if (i % 2 == 0)
      printf("%d\n", download(x));
  }
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, 1);
    if (i % 25 != 0)
      printf("%d\n", download(x));
  }
  for (int size = 1; size != 0; size = download(x))
    relax<<<size, N>>>(x, 1);
}

int main(int limit, char **) {
  int *x = deviceInts(), *norm = deviceInts();
  pauses(x, limit, 1, cudaStreamPerThread);
  helper(x, limit);
  flags(x, norm);
  copiesBack(x, norm, limit);
  partialSums(x, norm);
  hostIsNeeded(x, limit);
  return converge(x, norm, limit);
}
