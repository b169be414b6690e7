// Iterates the logistic map on many starting points.
//
// Each Thrust call waits for the device before it returns.

#include "support.h"
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/transform.h>

constexpr int Points = 1 << 16, Steps = 2000;

namespace {
struct Logistic {
  __device__ float operator()(float X) const { return 3.5f * X * (1 - X); }
};
} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): Thrust reports errors that way.
int main() {
  float *X, First;
  CHECK(cudaMalloc(&X, Points * sizeof(float)));
  thrust::fill(thrust::device, X, X + Points, 0.25f);
  measure("time", [&] {
    for (int Step = 0; Step < Steps; ++Step)
      thrust::transform(thrust::device, X, X + Points, X, Logistic());
  });
  CHECK(cudaMemcpy(&First, X, sizeof First, cudaMemcpyDeviceToHost));
  std::printf("first %.6f\n", First);
}
