// RUN: %check_cuda_tidy %s --checks=cuda-missing-sync
// Buffers that go to other threads and processes.
#include "common.h"
#include <pthread.h>

extern "C" {
int MPI_Irecv(void *, int, int, int, int, int, int *);
int MPI_Isend(const void *, int, int, int, int, int, int *);
int ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count, int type,
                  int op, struct ncclComm *comm, cudaStream_t stream);
}

struct Frame {
  int *host, *device;
  cudaEvent_t uploaded;
};

struct Channel {
  void push(Frame *frame) {
    pthread_mutex_lock(&mutex);
    frames[count++] = frame;
    pthread_mutex_unlock(&mutex);
  }
  pthread_mutex_t mutex;
  Frame *frames[8];
  int count;
};

static void upload(Frame *frame, cudaStream_t stream) {
  CHECK(cudaMemcpyAsync(frame->device, frame->host, BYTES,
                        cudaMemcpyHostToDevice, stream));
}

void pushesEarly(Channel &channel, Frame *frame) {
  cudaStream_t own;
  CHECK(cudaStreamCreate(&own));
  upload(frame, own);
  channel.push(frame);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a buffer of 'frame' is handed to another thread here while the device may still be using it [cuda-missing-sync]
}

void pushesWithEvent(Channel &channel, Frame *frame) {
  cudaStream_t own;
  CHECK(cudaStreamCreate(&own));
  upload(frame, own);
  CHECK(cudaEventRecord(frame->uploaded, own));
  channel.push(frame);
}

void pushesEarlierFrame(Channel &channel, Frame *frame, Frame *earlier) {
  cudaStream_t own;
  CHECK(cudaStreamCreate(&own));
  upload(frame, own);
  channel.push(earlier);
}

void pushesOnSharedStream(Channel &channel, Frame *frame, cudaStream_t shared) {
  upload(frame, shared);
  channel.push(frame);
}

struct Halo {
  int *outgoing, *incoming, *grid, requests[2];
  cudaStream_t inner, edge;
};

void sendsEarly(Halo &halo, int offset) {
  fill<<<1, N, 0, halo.edge>>>(halo.outgoing);
  MPI_Irecv(halo.incoming, N, 0, 0, 0, 0, &halo.requests[0]);
  MPI_Isend(halo.outgoing + offset, N, 0, 0, 0, 0, &halo.requests[1]);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a buffer of 'halo' is handed to MPI here while the device may still be using it [cuda-missing-sync]
}

void sendsEdgeDuringInside(Halo &halo, int offset) {
  fill<<<1, N, 0, halo.inner>>>(halo.grid);
  fill<<<1, N, 0, halo.edge>>>(halo.grid + offset);
  CHECK(cudaStreamSynchronize(halo.edge));
  MPI_Isend(halo.grid + offset, N, 0, 0, 0, 0, &halo.requests[1]);
}

void reducesEarly(int *sums, ncclComm *comm, cudaStream_t compute,
                  cudaStream_t network) {
  fill<<<1, N, 0, compute>>>(sums);
  ncclAllReduce(sums, sums, N, 0, 0, comm, network);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'sums', which work on another stream may still be using [cuda-missing-sync]
}

void usesSumsEarly(int *sums, ncclComm *comm, cudaStream_t compute,
                   cudaStream_t network) {
  ncclAllReduce(sums, sums, N, 0, 0, comm, network);
  fill<<<1, N, 0, compute>>>(sums);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'sums', which work on another stream may still be using [cuda-missing-sync]
}

void reducesInOrder(int *sums, ncclComm *comm, cudaStream_t compute,
                    cudaStream_t network, cudaEvent_t done) {
  fill<<<1, N, 0, network>>>(sums);
  ncclAllReduce(sums, sums, N, 0, 0, comm, network);
  CHECK(cudaEventRecord(done, network));
  CHECK(cudaStreamWaitEvent(compute, done));
  fill<<<1, N, 0, compute>>>(sums);
}
