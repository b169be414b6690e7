#include "common.h"

// Lets the device repeat a step for as long as a flag says so, in a CUDA graph.
#include "flag-loop.h"

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

static __global__ void relax(int *x, void *flag, int limit) {
  if (++x[threadIdx.x] < limit)
    *static_cast<char *>(flag) ^= 1;
}
static __global__ void talk(int *x, int *flag) { *flag = printf("%d", ++*x); }

static void uploaded(int *x, int *again, int limit) {
  int more;
  {
    FlagLoop steps(FlagLoop::WhileSet);
    do {
      more = 0;
      CHECK(cudaMemcpy(again, &more, sizeof more, UP));
      steps.run(again, sizeof more, &more, [&](cudaStream_t launch_stream) {
        relax<<<4, N, 0, launch_stream>>>(x, again, limit);
      });
      CHECK(cudaGetLastError());
      CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
    } while (more != 0);
  }
}

static bool untilDone(int *x, int *flag) {
  const bool yes = true;
  {
    FlagLoop steps(FlagLoop::UntilSet);
    for (bool done = false; !done;) {
      if (cudaMemcpy(flag, &yes, sizeof(bool), UP) != cudaSuccess)
        return false;
      steps.run(flag, sizeof(bool), &yes, [&](cudaStream_t launch_stream) {
        relax<<<4, N, 0, launch_stream>>>(x, flag, 100);
      });
      if (cudaMemcpy(&done, flag, sizeof(bool), DOWN) != cudaSuccess)
        return false;
    }
  }
  return true;
}

static void step(int *x, int *again, cudaStream_t launch_stream = 0) { relax<<<4, N, 0, launch_stream>>>(x, again, 100); }
static void cleared(int *x, int *again) {
  {
    FlagLoop steps(FlagLoop::WhileSet);
    while (true) {
      steps.run(again, 4, nullptr, [&](cudaStream_t launch_stream) {
        CHECK(cudaMemsetAsync(again, 0, sizeof(int), launch_stream));
        step(x, again, launch_stream);
      });
      int more;
      CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
      if (!more)
        break;
    }
  }
}

static void keepCounted(int *x, int *again, int limit) {
  int more, steps = 0;
  do {
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
    ++steps;
  } while (more);
  printf("%d", steps);
}

static void keepArgumentChanges(int *x, int *again, int limit) {
  int more;
  do {
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
    --limit;
  } while (more);
}

static void keepThreshold(int *x, int *again, int limit) {
  int more;
  do {
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more > limit);
}

static void keepReal(int *x, int *again, int limit) {
  float more;
  do {
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepLowByte(int *x, int *again, int limit) {
  int more;
  do {
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (static_cast<char>(more));
}

static void keepSecondTest(int *x, int *again, int limit) {
  int more;
  do {
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more && limit);
}

static void keepStartChanges(int *x, int *again, int limit) {
  int more = limit;
  do {
    CHECK(cudaMemcpy(again, &more, sizeof more, UP));
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepOtherUpload(int *x, int *again, int limit) {
  int more;
  do {
    more = 0;
    CHECK(cudaMemcpy(x, &more, sizeof more, UP));
    relax<<<4, N>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepOtherStream(int *x, int *again, int limit) {
  int more;
  do {
    relax<<<4, N, 0, cudaStreamPerThread>>>(x, again, limit);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

static void keepPrinting(int *x, int *again, int limit) {
  int more;
  do {
    talk<<<limit, N>>>(x, again);
    CHECK(cudaMemcpy(&more, again, sizeof more, DOWN));
  } while (more);
}

int main(int n, char **) {
  int *x = deviceInts(), *flag = deviceInts();
  uploaded(x, flag, n);
  untilDone(x, flag);
  cleared(x, flag);
  keepCounted(x, flag, n);
  keepArgumentChanges(x, flag, n);
  keepThreshold(x, flag, n);
  keepReal(x, flag, n);
  keepLowByte(x, flag, n);
  keepSecondTest(x, flag, n);
  keepStartChanges(x, flag, n);
  keepOtherUpload(x, flag, n);
  keepOtherStream(x, flag, n);
  keepPrinting(x, flag, n);
}
