// Loops that share a kernel take turns, and the include is added once.

// DEFINE: %{fix} = %cuda_tidy --fix %t.cu \
// DEFINE:   --config='{Checks: "-*,cuda-launch-loop", HeaderFilterRegex: .*, CheckOptions: {cuda-launch-loop.Fix: true, cuda-launch-loop.Cooperative: true}}' --
// RUN: grep -v '^//' %s > %t.cu
// RUN: %{fix}
// RUN: grep 'const bool' %t.cu | count 1
// RUN: %{fix}
// RUN: grep 'const bool' %t.cu | count 2
// RUN: grep '#include' %t.cu | count 1
// RUN: %{fix} | count 0

__global__ void relax(int *x, int t) { x[threadIdx.x] += x[0] + t; }

void run(int *x) {
  for (int t = 0; t < 100; ++t)
    relax<<<4, 32>>>(x, t);
}

void rerun(int *x) {
  for (int t = 0; t < 100; ++t)
    relax<<<4, 32>>>(x, t);
}
