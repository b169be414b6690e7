// Brightens frames on the device, and stamps each on the host.
//
// The frame is pageable, and goes both ways every time.

#include "support.h"

constexpr int Pixels = 1 << 24, Frames = 20;
constexpr size_t Bytes = Pixels * sizeof(unsigned);

static __global__ void brighten(unsigned *Frame) { Frame[threadNumber()] += 1; }

int main() {
  auto *Frame = new unsigned[Pixels]();
  unsigned *OnDevice;
  CHECK(cudaMalloc(&OnDevice, Bytes));
  measure("time", [&] {
    for (int Number = 0; Number < Frames; ++Number) {
      Frame[Number] += Number;
      CHECK(cudaMemcpy(OnDevice, Frame, Bytes, cudaMemcpyHostToDevice));
      brighten<<<Pixels / Threads, Threads>>>(OnDevice);
      CHECK(cudaMemcpy(Frame, OnDevice, Bytes, cudaMemcpyDeviceToHost));
    }
  });
  std::printf("stamp %u\n", Frame[Frames - 1]);
  delete[] Frame;
}
