// RUN: %check_cuda_tidy %s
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: a fault would be handled differently here (other builds have their own check at 'OR_EXIT')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [other-handler]
  OR_EXIT(FETCH, 3);
  return h;
}

static int sameCode() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_EXIT(cudaDeviceSynchronize(), 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  OR_EXIT(FETCH, 2);
  return h;
}

static int otherMessage() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_SAY(cudaDeviceSynchronize(), 2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  OR_SAY(FETCH, 3);
  return h;
}

static int keepOtherArgument() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  verify(cudaDeviceSynchronize(), 2, 10);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: a fault would be handled differently here (other builds have their own check at '#ifdef STRICT')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [other-handler]
  verify(FETCH, 3, 20);
  return h;
}

static int sameArgument() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  verify(cudaDeviceSynchronize(), 2, 10);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  verify(FETCH, 2, 20);
  return h;
}

static int keepChangedPhase() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_PHASE(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: this would take effect ahead of the check that guards it (other builds have their own check at 'OR_PHASE')
  // CHECK-REFUSED: :[[@LINE-3]]:3: [guarded-effect]
  phase = 2;
  OR_PHASE(FETCH);
  return h;
}

static int samePhase() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_PHASE(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: a fault would be handled differently here
  // CHECK-REFUSED: :[[@LINE-3]]:3: [other-handler]
  fetch(d);
  puts("fetched");
}

static void sameReturn() {
  int *d = deviceInts(), h;
  fill<<<1, N>>>(d);
  OR_RETURN(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  OR_RETURN(FETCH);
  puts("fetched");
}

// A copy that fails has not waited, and neither does the free of pooled memory.
static void keepReturnToFree(int *d) {
  int h;
  fill<<<1, N>>>(d);
  OR_RETURN(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: memory that the device may still use is freed here
  OR_RETURN(FETCH);
}

static void keepJumpToFree() {
  int *d, h;
  cudaMallocAsync(&d, BYTES, 0);
  fill<<<1, N>>>(d);
  OR_JUMP(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: memory that the device may still use is freed here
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
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing
    // CHECK-MESSAGES: note: there is no fix: this would take effect ahead of the check that guards it
    // CHECK-REFUSED: :[[@LINE-3]]:5: [guarded-effect]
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing
  // CHECK-MESSAGES: note: there is no fix: this would take effect ahead of the check that guards it
  // CHECK-REFUSED: :[[@LINE-3]]:3: [guarded-effect]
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
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead
  // CHECK-MESSAGES: note: there is no fix: this depends on the call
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
