// RUN: %check_cuda_tidy %s --checks=cuda-fragmented-transfer --crlf
#include "common.h"

constexpr auto Up = cudaMemcpyHostToDevice;
constexpr auto Down = cudaMemcpyDeviceToHost;

static void rows(int *device, int *host, int count, int width) {
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + row * width, &host[row * width], width * sizeof(int), Up)); // One row.
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
  fill<<<1, N>>>(device);
  for (int i = 0; i < 64; i++) {
    // One element.
    cudaMemcpy(host + i, device + i, sizeof(int), Down);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
  }
}

static void blocks(int *device, int *host, int first, int last, cudaStream_t stream) {
  const size_t size = BYTES;
  for (int layer = 0; layer < 3; ++layer)
    for (int block = first; block <= last; block += 1) {
      const size_t at = (layer * 1000 + block) * N;
      CHECK(cudaMemcpyAsync(host + at, device + at, size, Down, stream));
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    }
  CHECK(cudaStreamSynchronize(stream));
}

static int keepLoops(int *device, int *host, int count, int &copied) {
  int i;
  for (i = 0; i < count; ++i)
    CHECK(cudaMemcpy(device + i * N, host + i * N, BYTES, Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-2]]:5: note: there is no fix: it sets a variable that is read later
  copied = i;
  for (int row = 0; row < count; ++row) {
    host[row * N] = row;
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:5: note: there is no fix: this uses the same memory
  }
  for (int row = 0; row < count; ++row)
    if (cudaMemcpy(device + row * N, host + row * N, BYTES, Up) != cudaSuccess)
    // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its check depends on this loop
      return row;
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + (row + 1) * N, device + row * N, BYTES, cudaMemcpyDeviceToDevice));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-2]]:5: note: there is no fix: this uses the same memory
  for (int row = 0; row < count; ++row) {
    if (row == copied)
      break;
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:7: note: there is no fix: control may leave from here
  }
  for (int row = 0; row < count; ++row) {
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE+1]]:1: note: there is no fix: the loop also does this (in a build that takes '#ifdef TRACE')
#ifdef TRACE
    printf("%d\n", row);
#endif
  }
  for (int at = 0; at < count; at += N)
    CHECK(cudaMemcpy(device + at, host + at, BYTES, Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: this loop does not plainly count up by one
  return 0;
}

#ifndef WIDTH
#define WIDTH 64
#endif
static void keepOtherWidth(int *device, int *host, int count) {
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + row * N, host + row * N, WIDTH * sizeof(int), Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: its pieces are not proved to be adjacent
}

#ifndef ELEMENT
#define ELEMENT int
#endif
static void keepOtherStride(int *device, int *host, int count) {
  ELEMENT *to = (ELEMENT *)device;
  for (int i = 0; i < count; ++i)
    CHECK(cudaMemcpy(to + i, host + i, sizeof(int), Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: another build may give the elements in this loop another size
  fill<<<1, N>>>(device);
  for (int i = 0; i < count; ++i)
    CHECK(cudaMemcpy(host + i, (ELEMENT *)device + i, sizeof(int), Down));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: another build may give the elements in this loop another size
  ELEMENT table[64];
  for (int i = 0; i < 64; ++i)
    CHECK(cudaMemcpy(&table[i], device + i, sizeof(int), Down));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:3: note: there is no fix: another build may give the elements in this loop another size
  printf("%d\n", (int)table[63]);
}

static void keepRegistered(int *device, int *host, int count) {
  CHECK(cudaHostRegister(host, BYTES, cudaHostRegisterDefault));
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on both sides; copy them at once [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-2]]:5: note: there is no fix: its host memory may be pinned in parts
}

void otherLayouts(int *device, int *host, int **table, int count, int pitch) {
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + row * pitch, host + row * N, BYTES, Up));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are evenly spaced; use one 'cudaMemcpy2D' [cuda-fragmented-transfer]
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(table[row], device + row * N, BYTES, Down));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: each iteration pays for a copy of its own, but the pieces are adjacent on the device; give them one buffer on the host, and copy that [cuda-fragmented-transfer]
}

void fine(int *device, int *host, int **table, cudaStream_t *streams, int count) {
  for (int row = 0; row < 3; ++row)
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
  for (int part = 0; part < count; ++part)
    CHECK(cudaMemcpy(device + (part << 20), host + (part << 20), sizeof(int) << 20, Up));
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpyAsync(device + row * N, host + row * N, BYTES, Up, streams[row]));
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(table[row], host + row * N, BYTES, Up));
  for (int row = 0; row < count; ++row) {
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
    fill<<<1, N>>>(device + row * N);
  }
}

static int scalars(int *device, int *history, int steps) {
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(device);
    CHECK(cudaMemcpy(history + step, device, sizeof(int), Down));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
  }
  int total = 0;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(device);
    total += download(device);
    // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
  }
  // These need the value at once.
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(device);
    if ((history[step] = download(device)) > 9)
      break;
  }
  for (int step = 0; step < steps; ++step)
    fill<<<download(device), N>>>(device);
  return total;
}

int main(int count, char **) {
  int *device = deviceInts(), *host = (int *)malloc(count * BYTES), copied;
  rows(device, host, count, 2 * count);
  blocks(device, pinnedInts(), count, 2 * count, cudaStreamPerThread);
  keepLoops(device, host, count, copied);
  keepOtherWidth(device, host, count);
  keepOtherStride(device, host, count);
  keepRegistered(device, (int *)malloc(count * BYTES), count);
  return scalars(device, host, count);
}
