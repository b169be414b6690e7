// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --option cuda-launch-loop.Fix=true --option cuda-launch-loop.Cooperative=true
__global__ void relax(int *x, int t) { x[threadIdx.x] += x[0] + t; }

void run(int *x) {
  for (int t = 0; t < 100; ++t)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    if (t % 2)
      for (int k = 0; k < 2; ++k)
        relax<<<4, 32>>>(x, k);
    else
      t += 2;
}
