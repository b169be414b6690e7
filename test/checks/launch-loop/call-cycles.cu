// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop

// A copy behind a cycle of calls counts, whichever function is asked about first.
int *source, seen;
__global__ void relax(int *x, int t) { x[threadIdx.x] += x[0] + t; }

namespace no_copy {
void second(cudaError_t status, int depth);
void first(cudaError_t status, int depth) {
  if (depth > 0)
    second(status, depth - 1);
}
void second(cudaError_t status, int depth) { first(status, depth); }
void run(int *x) {
  for (int t = 0; t < 100; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 100 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<4, 32>>>(x, t);
    second(cudaGetLastError(), 0);
  }
}
} // namespace no_copy

namespace no_copy_entered_earlier {
void second(cudaError_t status, int depth);
void first(cudaError_t status, int depth) {
  if (depth > 0)
    second(status, depth - 1);
}
void second(cudaError_t status, int depth) { first(status, depth); }
void other() { for (int t = 0; t < 2; ++t) first(cudaSuccess, 1); }
void run(int *x) {
  for (int t = 0; t < 100; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 100 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<4, 32>>>(x, t);
    second(cudaGetLastError(), 0);
  }
}
} // namespace no_copy_entered_earlier

namespace copy {
void second(cudaError_t status, int depth);
void first(cudaError_t status, int depth) {
  if (depth > 0)
    second(status, depth - 1);
  cudaMemcpy(&seen, source, 4, cudaMemcpyDeviceToHost);
}
void second(cudaError_t status, int depth) { first(status, depth); }
void run(int *x) {
  for (int t = 0; t < 100; ++t) {
    relax<<<4, 32>>>(x, t);
    second(cudaGetLastError(), 0);
  }
}
} // namespace copy

namespace copy_entered_earlier {
void second(cudaError_t status, int depth);
void first(cudaError_t status, int depth) {
  if (depth > 0)
    second(status, depth - 1);
  cudaMemcpy(&seen, source, 4, cudaMemcpyDeviceToHost);
}
void second(cudaError_t status, int depth) { first(status, depth); }
void other() { for (int t = 0; t < 2; ++t) first(cudaSuccess, 1); }
void run(int *x) {
  for (int t = 0; t < 100; ++t) {
    relax<<<4, 32>>>(x, t);
    second(cudaGetLastError(), 0);
  }
}
} // namespace copy_entered_earlier
