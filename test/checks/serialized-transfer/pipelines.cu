// RUN: %check_cuda_tidy %s --checks=cuda-serialized-transfer --option cuda-serialized-transfer.Fix=true --crlf
#include "common.h"

// Streams that take turns, so that copies overlap the kernels of other chunks.
#include "chunk-streams.h"

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static __global__ void twice(int *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}
static __global__ void lookUp(int *out, const int *in, const int *table, int n) {
  const int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i >= n)
    return;
  out[i] = table[in[i]];
}
static __global__ void smear(int *data) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i + 1] += data[i];
}
static __global__ void alias(int *data) {
  int *own = &data[blockIdx.x * blockDim.x + threadIdx.x];
  own[N] = 0;
}
static __global__ void stride(int *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 2; ++round, i += N)
    data[i] = 0;
}
static __global__ void wider(int *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef WIDE
  i *= 2;
#endif
  data[i] = 0;
}
static __global__ void tally(int *data, int *sum) {
  *sum += data[blockIdx.x * blockDim.x + threadIdx.x];
}
static int *spare, *next;

static void anySize(int *out, const int *in, int *to, int *from, int n) {
  for (int c = 0; c < 16; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads its chunks one after the other; with pinned memory and a stream for each of two or three chunks, the copies would overlap the kernels, which hides them if the kernels take at least as long [cuda-serialized-transfer]
    // The table is shared, but only read.
    const int first = c * n;
    CHECK(cudaMemcpy(from + first, in + first, n * sizeof(int), UP));
    lookUp<<<(n + N - 1) / N, N>>>(to + first, from + first, spare, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&out[first], &to[first], n * sizeof(int), DOWN));
  }
}

static void inPlace(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    twice<<<2, N / 2>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void unchecked(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
    cudaMemcpy(d + c * N, h + c * N, BYTES, UP);
    twice<<<2, N / 2>>>(d + c * N);
    cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN);
  }
}

static void keepLargerGrid(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    twice<<<2, N>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepNeighbor(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    smear<<<1, N>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepAddressTaken(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    alias<<<1, N>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepIndexChanges(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    stride<<<1, N>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepOtherBuild(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    wider<<<1, N>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepSharedSum(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    tally<<<1, N>>>(d + c * N, spare);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepOneBuffer(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d, h + c * N, BYTES, UP));
    twice<<<1, N>>>(d);
    CHECK(cudaMemcpy(h + c * N, d, BYTES, DOWN));
  }
}

static void keepOutputIsNextInput(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+3]]:5: note: there is no fix: this is not proved to keep to the chunk of its iteration
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    twice<<<2, N / 2>>>(d + c * N);
    CHECK(cudaMemcpy(next + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepPageable(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: the host memory of this copy is not seen to be pinned
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    twice<<<2, N / 2>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
  }
}

static void keepProgress(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+4]]:5: note: there is no fix: the loop also does this
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    twice<<<2, N / 2>>>(d + c * N);
    CHECK(cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN));
    printf("%d\n", c);
  }
}

static void keepHandlerReturns(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+4]]:9: note: there is no fix: its check depends on this loop
    if (cudaMemcpy(d + c * N, h + c * N, BYTES, UP))
      return;
    twice<<<2, N / 2>>>(d + c * N);
    if (cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN))
      return;
  }
}

static void keepOnlyUploadChecked(int *h, int *d, int chunks) {
  for (int c = 0; c < chunks; ++c) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop uploads, computes and downloads
  // CHECK-MESSAGES: :[[@LINE+1]]:5: note: there is no fix: this call is not checked alike
    CHECK(cudaMemcpy(d + c * N, h + c * N, BYTES, UP));
    twice<<<2, N / 2>>>(d + c * N);
    cudaMemcpy(h + c * N, d + c * N, BYTES, DOWN);
  }
}

int main(int n, char **) {
  int *h = pinnedInts(), *d = deviceInts();
  spare = deviceInts();
  next = h + N;
  anySize(h, pinnedInts(), d, deviceInts(), n);
  inPlace(h, d, n);
  unchecked(h, d, n);
  keepLargerGrid(h, d, n);
  keepNeighbor(h, d, n);
  keepAddressTaken(h, d, n);
  keepIndexChanges(h, d, n);
  keepOtherBuild(h, d, n);
  keepSharedSum(h, d, n);
  keepOneBuffer(h, d, n);
  keepOutputIsNextInput(h, d, n);
  keepPageable(new int[n * N], d, n);
  keepProgress(h, d, n);
  keepHandlerReturns(h, d, n);
  keepOnlyUploadChecked(h, d, n);
}
