// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include "common.h"

void unseen();

struct Grid {
  void relax();
  int *field, *previous, steps;
};

void Grid::relax() {
  fill<<<1, N>>>(field);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: memory that the device may still use is accessed here ('relax' may have unseen callers)
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  add<<<1, N>>>(previous, field);
  ++steps;
}

void aroundUnseenCode(int *field) {
  unseen();
  fill<<<1, N>>>(field);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: code that the analysis cannot see runs here ('unseen')
  fill<<<1, N>>>(field);
  unseen();
}

void keepAheadOfTheFirstKernel(int *field) {
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-work]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [only-unseen-work]
  fill<<<1, N>>>(field);
  fill<<<1, N>>>(field);
}

long keepForAClock(int *field) {
  fill<<<1, N>>>(field);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [unseen-work]
  fill<<<1, N>>>(field);
  return clock();
}

int keepForPinnedResults(int *field) {
  int *results = pinnedInts();
  fill<<<1, N>>>(results);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [unseen-work]
  fill<<<1, N>>>(field);
  return *results;
}

void keepForAnotherStream(int *field, int *other, cudaStream_t stream) {
  fill<<<1, N>>>(field);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [other-stream]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [unseen-work]
  fill<<<1, N>>>(other);
  fill<<<1, N, 0, stream>>>(field);
}
