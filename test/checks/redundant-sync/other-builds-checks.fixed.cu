#include "common.h"

static int phase;

#ifdef STRICT
#define OR_EXIT(call, code) do { if ((call) != cudaSuccess) exit(code); } while (0)
#define OR_SAY(call, step) do { if ((call) != cudaSuccess) { printf("%d\n", step); exit(1); } } while (0)
#define OR_PHASE(call) do { if ((call) != cudaSuccess) exit(phase); } while (0)
#define OR_RETURN(call) do { if ((call) != cudaSuccess) return; } while (0)
#define OR_THROW(call) do { if ((call) != cudaSuccess) throw 1; } while (0)
#define OR_JUMP(call) do { if ((call) != cudaSuccess) goto done; } while (0)
#else
#define OR_EXIT(call, code) (call)
#define OR_SAY(call, step) (call)
#define OR_PHASE(call) (call)
#define OR_RETURN(call) (call)
#define OR_THROW(call) (call)
#define OR_JUMP(call) (call)
#endif
#define FETCH cudaMemcpy(&h, d, sizeof(int), cudaMemcpyDeviceToHost)

static void verify(cudaError_t status, int code, int line) {
#ifdef STRICT
  if (status == cudaSuccess)
    return;
  fprintf(stderr, "line %d\n", line);
  exit(code);
#endif
}

static int keepOtherCode() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_EXIT(cudaDeviceSynchronize(), 2);
  OR_EXIT(FETCH, 3);
  return h;
}

static int sameCode() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_EXIT(FETCH, 2);
  return h;
}

static int otherMessage() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_SAY(FETCH, 3);
  return h;
}

static int keepOtherArgument() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  verify(cudaDeviceSynchronize(), 2, 10);
  verify(FETCH, 3, 20);
  return h;
}

static int sameArgument() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  verify(FETCH, 2, 20);
  return h;
}

static int keepChangedPhase() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_PHASE(cudaDeviceSynchronize());
  phase = 2;
  OR_PHASE(FETCH);
  return h;
}

static int samePhase() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_PHASE(FETCH);
  return h;
}

static void fetch(int *d) {
  int h;
  OR_RETURN(FETCH);
}

static void keepReturnFromCallee() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  OR_RETURN(cudaDeviceSynchronize());
  fetch(d);
  puts("fetched");
}

static void sameReturn() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_RETURN(FETCH);
  puts("fetched");
}

// A copy that fails has not waited, and neither does the free of pooled memory.
static void keepReturnToFree(int *d) {
  int h;
  fill<<<1, N>>>(d);
  OR_RETURN(cudaDeviceSynchronize());
  OR_RETURN(FETCH);
}

static void keepJumpToFree() {
  int *d, h;
  cudaMallocAsync(&d, BYTES, 0);
  fill<<<1, N>>>(d);
  OR_JUMP(cudaDeviceSynchronize());
  OR_JUMP(FETCH);
done:
  cudaFree(d);
}

static void usePool() {
  int *d;
  cudaMallocAsync(&d, BYTES, 0);
  keepReturnToFree(d);
  cudaFree(d);
  keepJumpToFree();
}

static int keepCaught() {
  int *d = deviceInts(), h, steps = 0;
  try {
    fill<<<1, N>>>(d);
    OR_THROW(cudaDeviceSynchronize());
    steps = 1;
    OR_THROW(FETCH);
  } catch (int) {
  }
  return steps;
}

static int keepJump() {
  int *d = deviceInts(), h, steps = 0;
  fill<<<1, N>>>(d);
  OR_JUMP(cudaDeviceSynchronize());
  steps = 1;
  OR_JUMP(FETCH);
done:
  return steps;
}

static int keepOutputOnSuccess() {
  int *d = deviceInts(), h[N];
  int first = 0;
  fill<<<1, N>>>(d);
  cudaError_t launched = cudaGetLastError();
  cudaMemcpy(&first, d, sizeof(int), cudaMemcpyDeviceToHost);
#ifdef STRICT
  if (launched == cudaSuccess)
    printf("%d\n", first);
#endif
  work(h);
  return first + h[0];
}

int main(int n, char **) {
  switch (n) {
  case 0: return keepOtherCode();
  case 1: return sameCode();
  case 2: return otherMessage();
  case 3: return keepOtherArgument();
  case 4: return sameArgument();
  case 5: return keepChangedPhase();
  case 6: return samePhase();
  case 7: keepReturnFromCallee(); return 0;
  case 8: sameReturn(); return 0;
  case 9: return keepCaught();
  case 10: return keepJump();
  case 11: usePool(); return 0;
  default: return keepOutputOnSuccess();
  }
}
