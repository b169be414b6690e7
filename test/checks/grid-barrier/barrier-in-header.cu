// RUN: %check_cuda_tidy %s --checks=cuda-grid-barrier
#include "meet.h"
// CHECK-MESSAGES: meet.h:{{[0-9:]+}} warning: this grid barrier lacks a block barrier before the arrival and a block barrier after the spin, so a block can pass it and see stale data [cuda-grid-barrier]

// Other includers may have diverged, so the fix is in this caller.
__global__ void step(int *x) {
  x[threadIdx.x] = 1;
  meet(gridDim.x);
  x[threadIdx.x] += x[0];
}
