// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --suffix=ENOUGH --option cuda-launch-loop.MinLaunches=100
// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --suffix=FEW --option cuda-launch-loop.MinLaunches=101
__global__ void relax(int *x, int t) { x[threadIdx.x] += x[0] + t; }

void run(int *x) {
  for (int t = 0; t < 100; ++t)
  // CHECK-MESSAGES-ENOUGH: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 100 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relax<<<4, 32>>>(x, t);
}
