// RUN: %check_cuda_tidy %s --checks=cuda-fragmented-transfer --option cuda-fragmented-transfer.Fix=true
#include "common.h"
constexpr int STEPS = 100;

static void history(int *state, int *energies) {
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N>>>(state);
    CHECK(cudaMemcpy(&energies[step], state, sizeof(int), cudaMemcpyDeviceToHost));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
  }
}

static int keepSum(int *state) {
  int sum = 0;
  for (int step = 0, energy; step < STEPS; ++step) {
    fill<<<1, N>>>(state);
    CHECK(cudaMemcpy(&energy, state, sizeof(int), cudaMemcpyDeviceToHost));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: this uses the same memory
    sum += energy;
  }
  return sum;
}

static int keepEarlyReturn(int *state, int *energies, int last) {
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N>>>(state);
    CHECK(cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE+2]]:7: note: there is no fix: control may leave from here
    if (step == last)
      return 1;
  }
  return 0;
}

static void keepOtherStream(int *state, int *energies, cudaStream_t stream) {
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N, 0, stream>>>(state);
    CHECK(cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-3]]:5: note: there is no fix: this may use another stream
  }
}

static void keepCheckOfStep(int *state, int *energies) {
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N>>>(state);
    if (cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost))
    // CHECK-MESSAGES: :[[@LINE-1]]:9: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE-4]]:3: note: there is no fix: its check depends on this loop
      exit(step + 1);
  }
}

static long keepClock(int *state, int *energies) {
  for (int step = 0; step < STEPS; ++step) {
    CHECK(cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host waits for this small download in every iteration, but only collects it; gather the values on the device, and download them after the loop [cuda-fragmented-transfer]
    // CHECK-MESSAGES: :[[@LINE+3]]:10: note: there is no fix: this measurement may begin or end with the device still busy
    fill<<<1, N>>>(state);
  }
  return clock();
}

int main(int last, char **) {
  int *state = deviceInts(), energies[STEPS];
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  history(state, energies);
  last += keepSum(state) + keepEarlyReturn(state, energies, last);
  keepOtherStream(state, energies, stream);
  last += keepClock(state, energies);
  keepCheckOfStep(state, energies);
  return energies[last];
}
