
struct Group {
  unsigned arrived, round;
  int total;
};

__global__ void counterLacksFences(Group *groups, int *out, unsigned size) {
  Group &own = groups[blockIdx.x / size];
  out[blockIdx.x] = own.total;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&own.arrived, 1);
    while (*(volatile unsigned *)&own.arrived < size) {}
    __threadfence();
  }
  __syncthreads();
  own.total = out[blockIdx.x ^ 1];
}

__global__ void rowIsSound(unsigned *arrived, int *out) {
  out[blockIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&arrived[blockIdx.y], 1);
    while (atomicAdd(&arrived[blockIdx.y], 0) < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
  out[blockIdx.x] += out[0];
}

__global__ void generationLacksFence(Group *groups, int *out) {
  volatile unsigned *round = &groups[blockIdx.y].round;
  out[blockIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    __threadfence();
    if (atomicAdd(&groups[blockIdx.y].arrived, 1) == gridDim.x - 1)
      *round = 1;
    while (*round == 0) {}
    __threadfence();
  }
  __syncthreads();
  out[blockIdx.x] += out[0];
}

static __device__ void arrive(unsigned *counters, unsigned team) {
  __threadfence();
  atomicAdd(counters + team, 1);
}

static __device__ void await(int goal, unsigned which, volatile unsigned *all) {
  while (all[which] < goal) {}
  __threadfence();
}

__global__ void helpersNameOneCounter(unsigned *counters, int *out) {
  const unsigned group = blockIdx.x / 4;
  out[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    arrive(counters, group);
    await(4, group, counters);
  }
  __syncthreads();
  out[blockIdx.x] += out[0];
}

__global__ void chainIsNoBarrier(unsigned *done, int *out) {
  out[blockIdx.x] = 1;
  atomicAdd(&done[blockIdx.x + 1], 1);
  while (*(volatile unsigned *)&done[blockIdx.x] == 0) {}
  out[blockIdx.x] += out[0];
}
