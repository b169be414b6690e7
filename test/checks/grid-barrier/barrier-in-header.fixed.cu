#include "meet.h"

// Other includers may have diverged, so the fix is in this caller.
__global__ void step(int *x) {
  x[threadIdx.x] = 1;
  __syncthreads();
  meet(gridDim.x);
  __syncthreads();
  x[threadIdx.x] += x[0];
}
