#include "common.h"

constexpr auto Up = cudaMemcpyHostToDevice;
constexpr auto Down = cudaMemcpyDeviceToHost;

static void rows(int *device, int *host, int count, int width) {
  if (count > 0) {
    CHECK(cudaMemcpy(device, &host[0], static_cast<size_t>(count) * width * sizeof(int), Up)); // One row.
  }
  fill<<<1, N>>>(device);
  // One element.
  cudaMemcpy(host, device, static_cast<size_t>(64) * sizeof(int), Down);
}

static void blocks(int *device, int *host, int first, int last, cudaStream_t stream) {
  const size_t size = BYTES;
  for (int layer = 0; layer < 3; ++layer)
    {
      int block = first;
      if (block <= last) {
        const size_t at = (layer * 1000 + block) * N;
        CHECK(cudaMemcpyAsync(host + at, device + at, static_cast<size_t>(last - block + 1) * size, Down, stream));
      }
    }
  CHECK(cudaStreamSynchronize(stream));
}

static int keepLoops(int *device, int *host, int count, int &copied) {
  int i;
  for (i = 0; i < count; ++i)
    CHECK(cudaMemcpy(device + i * N, host + i * N, BYTES, Up));
  copied = i;
  for (int row = 0; row < count; ++row) {
    host[row * N] = row;
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
  }
  for (int row = 0; row < count; ++row)
    if (cudaMemcpy(device + row * N, host + row * N, BYTES, Up) != cudaSuccess)
      return row;
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + (row + 1) * N, device + row * N, BYTES, cudaMemcpyDeviceToDevice));
  for (int row = 0; row < count; ++row) {
    if (row == copied)
      break;
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
  }
  for (int row = 0; row < count; ++row) {
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
#ifdef TRACE
    printf("%d\n", row);
#endif
  }
  for (int at = 0; at < count; at += N)
    CHECK(cudaMemcpy(device + at, host + at, BYTES, Up));
  return 0;
}

#ifndef WIDTH
#define WIDTH 64
#endif
static void keepOtherWidth(int *device, int *host, int count) {
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + row * N, host + row * N, WIDTH * sizeof(int), Up));
}

#ifndef ELEMENT
#define ELEMENT int
#endif
static void keepOtherStride(int *device, int *host, int count) {
  ELEMENT *to = (ELEMENT *)device;
  for (int i = 0; i < count; ++i)
    CHECK(cudaMemcpy(to + i, host + i, sizeof(int), Up));
  fill<<<1, N>>>(device);
  for (int i = 0; i < count; ++i)
    CHECK(cudaMemcpy(host + i, (ELEMENT *)device + i, sizeof(int), Down));
  ELEMENT table[64];
  for (int i = 0; i < 64; ++i)
    CHECK(cudaMemcpy(&table[i], device + i, sizeof(int), Down));
  printf("%d\n", (int)table[63]);
}

static void keepRegistered(int *device, int *host, int count) {
  CHECK(cudaHostRegister(host, BYTES, cudaHostRegisterDefault));
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + row * N, host + row * N, BYTES, Up));
}

void otherLayouts(int *device, int *host, int **table, int count, int pitch) {
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(device + row * pitch, host + row * N, BYTES, Up));
  for (int row = 0; row < count; ++row)
    CHECK(cudaMemcpy(table[row], device + row * N, BYTES, Down));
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
  }
  int total = 0;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(device);
    total += download(device);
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
