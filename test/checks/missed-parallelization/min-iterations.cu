// RUN: %check_cuda_tidy %s --checks=cuda-missed-parallelization --suffix=ENOUGH \
// RUN:   --option cuda-missed-parallelization.MinIterations=8
// RUN: %check_cuda_tidy %s --checks=cuda-missed-parallelization --suffix=FEW \
// RUN:   --option cuda-missed-parallelization.MinIterations=9
void twice(int *h, int *d) {
  cudaMemcpy(h, d, 32, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 8; ++i)
  // CHECK-MESSAGES-ENOUGH: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
  // CHECK-MESSAGES-ENOUGH: :[[@LINE-3]]:3: note: 'h' is downloaded here
  // CHECK-MESSAGES-ENOUGH: :[[@LINE+2]]:3: note: 'h' is uploaded here
    h[i] *= 2;
  cudaMemcpy(d, h, 32, cudaMemcpyHostToDevice);
}
