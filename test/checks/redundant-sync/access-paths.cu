// RUN: %check_cuda_tidy %s --checks=cuda-redundant-sync
#include "common.h"
#include <vector>

struct Layer {
  int *output, shape[2];
  Layer *next;
};

struct Network {
  void byTables();
  void byCopies();
  void onItsStream();
  void keepForItsOwnResult();
  void keepForTheCopyOfAPointer();
  void keepForAnAlias();
  std::vector<int *> buffers;
  std::vector<int> sizes;
  Layer *layers, first;
  int *input, *view, depth, last;
  cudaStream_t stream;
};

__global__ void apply(Layer layer) { layer.output[threadIdx.x] = 1; }
int blocksFor(int size);

void Network::byTables() {
  fill<<<1, sizes[0]>>>(buffers[0]);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:12: note: there is no fix: memory that the device may still use is accessed here ('byTables' may have unseen callers)
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  add<<<1, sizes[1]>>>(buffers[1], buffers[0]);
}

void Network::byCopies() {
  for (int i = 0; i < depth; ++i) {
    const Layer layer = layers[i];
    fill<<<1, layer.shape[0]>>>(layer.output);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+2]]:1: note: there is no fix: this measurement may begin or end with the device still busy ('byCopies' may have unseen callers)
  }
}

void Network::onItsStream() {
  for (int i = 0; i < 1000; ++i) {
    fill<<<1, N, 0, stream>>>(input);
    CHECK(cudaStreamSynchronize(stream));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls every iteration of the loop; one wait after the loop is enough [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE-3]]:5: note: there is no fix: its arguments may change here
  }
}

void alongAList(const Layer *layer) {
  for (; layer; layer = layer->next) {
    fill<<<1, N>>>(layer->output);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+2]]:5: note: there is no fix: memory that the device may still use is accessed here ('layer'; 'alongAList' may have unseen callers)
    // CHECK-MESSAGES: :[[@LINE-4]]:5: note: the work is queued here
    fill<<<1, N>>>(layer->output);
  }
}

void aheadOfADownload(int *device, int *host, int size) {
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: memory that the device may still use is accessed here ('host'; 'aheadOfADownload' may have unseen callers)
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  CHECK(cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost));
}

void behindAnUpload(int *device, const int *host, int size) {
  cudaMemcpy(device, host, size, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:1: note: there is no fix: the function returns here, to callers that the analysis cannot see ('behindAnUpload' may have unseen callers)
  fill<<<1, N>>>(device);
}

void withAnUnseenGrid(int *device, int size) {
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+1]]:10: note: there is no fix: code that the analysis cannot see runs here ('blocksFor')
  fill<<<blocksFor(size), N>>>(device);
}

void onEachThread(int *device) {
#pragma omp parallel
  {
    fill<<<1, N>>>(device);
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE-2]]:5: note: there is no fix: several threads run it
    fill<<<1, N>>>(device);
    cudaDeviceSynchronize();
  }
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+1]]:1: note: there is no fix: the function returns here, to callers that the analysis cannot see ('onEachThread' may have unseen callers)
}

void Network::keepForItsOwnResult() {
  fill<<<1, N>>>(input);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  last = input[0];
  fill<<<1, N>>>(input);
}

void Network::keepForTheCopyOfAPointer() {
  const Layer layer = first;
  apply<<<1, N>>>(layer);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  last = first.output[0];
  apply<<<1, N>>>(layer);
}

// The file has managed memory, so the two members may be one buffer.
void Network::keepForAnAlias() {
  fill<<<1, N>>>(input);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [managed-memory]
  last = view[0];
  fill<<<1, N>>>(input);
}

__global__ void elsewhere(int *device);

void betweenUnseenKernels(int *device) {
  elsewhere<<<1, N>>>(device);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: the next kernel starts after the same work anyway [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+2]]:3: note: there is no fix: more device output is queued here, and may overwrite the earlier
  // CHECK-MESSAGES: :[[@LINE-4]]:3: note: the work is queued here
  elsewhere<<<1, N>>>(device);
}

int *makeInput() { return managedInts(); }

void keepForACopyOnTheDevice(int *to, int *from, int size) {
  fill<<<1, N>>>(from);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [unknown-callers]
  // CHECK-REFUSED: :[[@LINE-3]]:3: [unseen-callers]
  cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice);
}
