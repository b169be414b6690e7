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
  add<<<1, sizes[1]>>>(buffers[1], buffers[0]);
}

void Network::byCopies() {
  for (int i = 0; i < depth; ++i) {
    const Layer layer = layers[i];
    fill<<<1, layer.shape[0]>>>(layer.output);
    cudaDeviceSynchronize();
  }
}

void Network::onItsStream() {
  for (int i = 0; i < 1000; ++i) {
    fill<<<1, N, 0, stream>>>(input);
    CHECK(cudaStreamSynchronize(stream));
  }
}

void alongAList(const Layer *layer) {
  for (; layer; layer = layer->next) {
    apply<<<1, N>>>(*layer);
    cudaDeviceSynchronize();
    apply<<<1, N>>>(*layer);
    cudaDeviceSynchronize();
  }
}

void aheadOfADownload(int *device, int *host, int size) {
  fill<<<1, N>>>(device);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost));
}

void behindAnUpload(int *device, const int *host, int size) {
  cudaMemcpy(device, host, size, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  fill<<<1, N>>>(device);
}

void withAnUnseenGrid(int *device, int size) {
  fill<<<1, N>>>(device);
  cudaDeviceSynchronize();
  fill<<<blocksFor(size), N>>>(device);
}

void onEachThread(int *device) {
#pragma omp parallel
  {
    fill<<<1, N>>>(device);
    cudaDeviceSynchronize();
    fill<<<1, N>>>(device);
    cudaDeviceSynchronize();
  }
  cudaDeviceSynchronize();
}

void Network::keepForItsOwnResult() {
  fill<<<1, N>>>(input);
  cudaDeviceSynchronize();
  last = input[0];
  fill<<<1, N>>>(input);
}

void Network::keepForTheCopyOfAPointer() {
  const Layer layer = first;
  apply<<<1, N>>>(layer);
  cudaDeviceSynchronize();
  last = first.output[0];
  apply<<<1, N>>>(layer);
}

// The file has managed memory, so the two members may be one buffer.
void Network::keepForAnAlias() {
  fill<<<1, N>>>(input);
  cudaDeviceSynchronize();
  last = view[0];
  fill<<<1, N>>>(input);
}

int *makeInput() { return managedInts(); }

void keepForACopyOnTheDevice(int *to, int *from, int size) {
  fill<<<1, N>>>(from);
  cudaDeviceSynchronize();
  cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice);
}
