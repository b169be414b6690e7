// REQUIRES: llvm-22
// RUN: %check_cuda_tidy %s --checks=cuda-jit-arch --suffix=NEWER \
// RUN:   --option cuda-jit-arch.Targets=90 -- -nocudainc --offload-arch=sm_80
// RUN: %check_cuda_tidy %s --checks=cuda-jit-arch --suffix=COMPATIBLE \
// RUN:   --option cuda-jit-arch.Targets=89 -- -nocudainc --offload-arch=sm_80
int x;
// CHECK-MESSAGES-NEWER: :[[@LINE-1]]:1: warning: the build (sm_80) has no machine code for sm_90, where it is JIT-compiled if it has PTX; add '--offload-arch=sm_90', or '90-real' to CMAKE_CUDA_ARCHITECTURES [cuda-jit-arch]
