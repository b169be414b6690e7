// Uploads an image and sums its pixels.
//
// Each row is a copy of its own, although the rows are adjacent.

#include "support.h"

constexpr size_t Width = 256;
constexpr int Height = 1000;

static __global__ void total(unsigned *Sum, const unsigned *Image) {
  atomicAdd(Sum, Image[threadNumber()]);
}

int main() {
  auto *Image = new unsigned[Width * Height];
  for (unsigned Pixel = 0; Pixel < Width * Height; ++Pixel)
    Image[Pixel] = scramble(Pixel) % 256;
  unsigned *OnDevice, *Sum, Result;
  CHECK(cudaMalloc(&OnDevice, Width * Height * sizeof(unsigned)));
  CHECK(cudaMalloc(&Sum, sizeof(unsigned)));
  CHECK(cudaMemset(Sum, 0, sizeof(unsigned)));
  measure("time", [&] {
    for (int Row = 0; Row < Height; ++Row)
      CHECK(cudaMemcpy(OnDevice + Row * Width, Image + Row * Width,
                       Width * sizeof(unsigned), cudaMemcpyHostToDevice));
    total<<<Width * Height / Threads, Threads>>>(Sum, OnDevice);
  });
  CHECK(cudaMemcpy(&Result, Sum, sizeof Result, cudaMemcpyDeviceToHost));
  std::printf("sum %u\n", Result);
  delete[] Image;
}
