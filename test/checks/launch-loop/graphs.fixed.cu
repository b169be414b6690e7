#include "common.h"
// Collects launches, and hands them to the device in batches, as CUDA graphs.
#include "launch-batches.h"
// Lets the device repeat a step for as long as a flag says so, in a CUDA graph.
#include "flag-loop.h"
static __global__ void relax(int *x, float weight) { x[threadIdx.x] += weight * x[0]; }
static __global__ void derive(int *out, const int *in, int by) { out[threadIdx.x] = *in + by; }

static int converge(int *x, int *norm, int limit) {
  {
    LaunchBatches launches;
    for (int i = 1; i <= limit; ++i) {
      launches.add(0, [&](cudaStream_t launch_stream) {
        fill<<<1, 1, 0, launch_stream>>>(norm);
        CHECK(cudaGetLastError());
        relax<<<4, N, 0, launch_stream>>>(x, 0.5f);
      });
      if (cudaGetLastError() != cudaSuccess)
        return -1;
      launches.flush();
      if (i % 25 == 0 && download(norm) == 0)
        return i;
    }
  }
  return limit;
}

static void pauses(int *x, int limit, float weight, cudaStream_t stream) {
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N, 0, stream>>>(x, weight);
    fill<<<4, N>>>(x);
    if ((i & 31) == 0)
      printf("%d\n", download(x));
  }
  {
    LaunchBatches launches;
    for (int i = 0, since = 0; i < limit; ++i) {
      launches.add(0, [&](cudaStream_t launch_stream) {
        relax<<<4, N, 0, launch_stream>>>(x, weight);
      });
      if (cudaGetLastError() != cudaSuccess)
        break;
      launches.add(0, [&](cudaStream_t launch_stream) {
        fill<<<4, N, 0, launch_stream>>>(x);
      });
      if (++since >= 10) {
        since = 0;
        launches.flush();
        printf("%d\n", download(x));
      }
    }
  }
  {
    LaunchBatches launches2;
    for (int i = 0; i < limit; ++i) {
      launches2.add(0, [&, weight](cudaStream_t launch_stream2) {
        relax<<<4, N, 0, launch_stream2>>>(x, weight);
      });
      if (i % 10 != 9)
        continue;
      launches2.flush();
      weight = download(x);
    }
  }
}

static void step(int *x, cudaStream_t launch_stream = 0) { relax<<<4, N, 0, launch_stream>>>(x, 1); }
static void helper(int *x, int limit) {
  {
    LaunchBatches launches;
    for (int i = 0; i < limit; ++i) {
      launches.add(0, [&](cudaStream_t launch_stream) {
        CHECK(cudaMemsetAsync(x, 0, sizeof(int), launch_stream));
        step(x, launch_stream);
      });
    }
  }
}

static void flags(int *x, int *again) {
  int flag;
  {
    FlagLoop steps(FlagLoop::WhileSet);
    do {
      flag = 0;
      CHECK(cudaMemcpy(again, &flag, sizeof flag, cudaMemcpyHostToDevice));
      steps.run(again, sizeof flag, &flag, [&](cudaStream_t launch_stream) {
        add<<<4, N, 0, launch_stream>>>(again, x);
        fill<<<4, N, 0, launch_stream>>>(x);
      });
      CHECK(cudaMemcpy(&flag, again, sizeof flag, cudaMemcpyDeviceToHost));
    } while (flag);
  }
  for (bool done = false; !done;) {
    relax<<<4, N>>>(x, 1);
    if (download(x) == 0)
      done = true;
  }
}

static void copiesBack(int *now, int *next, int limit) {
  {
    LaunchBatches launches;
    for (int i = 0; i < limit; ++i) {
      launches.add(0, [&, i](cudaStream_t launch_stream) {
        derive<<<4, N, 0, launch_stream>>>(next, now, i);
        CHECK(cudaMemcpyAsync(now, next, BYTES, cudaMemcpyDeviceToDevice, launch_stream));
      });
    }
  }
}

static void partialSums(int *x, int *sums) {
  {
    LaunchBatches launches;
    for (int sum = 1, parts[N]; sum != 0;) {
      launches.add(0, [&](cudaStream_t launch_stream) {
        relax<<<4, N, 0, launch_stream>>>(x, 1);
        relax<<<4, N, 0, launch_stream>>>(x, 2);
        add<<<4, N, 0, launch_stream>>>(sums, x);
      });
      launches.flush();
      CHECK(cudaMemcpy(parts, sums, BYTES, cudaMemcpyDeviceToHost));
      sum = 0;
    #pragma unroll
      for (int i = 0; i < N; ++i)
        sum += parts[i];
    }
  }
}

static void hostIsNeeded(int *x, int limit) {
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, 1);
    if (i % 2 == 0)
      printf("%d\n", download(x));
  }
  for (int i = 0; i < limit; ++i) {
    relax<<<4, N>>>(x, 1);
    if (i % 25 != 0)
      printf("%d\n", download(x));
  }
  for (int size = 1; size != 0; size = download(x))
    relax<<<size, N>>>(x, 1);
}

int main(int limit, char **) {
  int *x = deviceInts(), *norm = deviceInts();
  pauses(x, limit, 1, cudaStreamPerThread);
  helper(x, limit);
  flags(x, norm);
  copiesBack(x, norm, limit);
  partialSums(x, norm);
  hostIsNeeded(x, limit);
  return converge(x, norm, limit);
}
