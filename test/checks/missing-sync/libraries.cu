// RUN: %check_cuda_tidy %s --checks=cuda-missing-sync
// Code without `main`, whose buffers and streams belong to unseen callers.
#include "common.h"
#include <array>
#include <vector>

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

struct Slot {
  int *host, *device;
  cudaStream_t stream;
};

class Pipeline {
public:
  Pipeline() { cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking); }
  int readsMember();
  int readsOtherMember();
  int readsSwappedMember();
  int readsBehindCopy();
  void usesTwoLanes();
  void readsSlots();
  void awaitsSlots();
  void usesSideStream(int *field, cudaStream_t user);
  void joinsSideStream(int *field, cudaStream_t user);
  void adoptsStream(int *field, cudaStream_t user);
  std::vector<int> returnsEarly() const;
  std::vector<int> returnsOnStream(cudaStream_t user) const;

private:
  std::vector<int> front, back;
  std::vector<Slot> slots;
  std::array<cudaStream_t, 2> lanes;
  cudaStream_t side, adopted;
  cudaEvent_t ready;
  int *device;
};

int Pipeline::readsMember() {
  CHECK(cudaMemcpyAsync(front.data(), device, BYTES, DOWN, side));
  return front[1];
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads a buffer here, which the device may still be writing [cuda-missing-sync]
}

int Pipeline::readsOtherMember() {
  CHECK(cudaMemcpyAsync(front.data(), device, BYTES, DOWN, side));
  return back[1];
}

int Pipeline::readsSwappedMember() {
  CHECK(cudaMemcpyAsync(front.data(), device, BYTES, DOWN, side));
  front.swap(back);
  return front[1];
}

int Pipeline::readsBehindCopy() {
  CHECK(cudaMemcpyAsync(front.data(), device, BYTES, DOWN, side));
  return front[N];
}

void Pipeline::usesTwoLanes() {
  fill<<<1, N, 0, lanes[0]>>>(device);
  fill<<<1, N, 0, lanes[0]>>>(device);
  fill<<<1, N, 0, lanes[1]>>>(device);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses a buffer, which work on another stream may still be using [cuda-missing-sync]
}

void Pipeline::readsSlots() {
  for (Slot &slot : slots)
    CHECK(cudaMemcpyAsync(slot.host, slot.device, BYTES, DOWN, slot.stream));
  for (size_t i = 0; i < slots.size(); ++i)
    printf("%d\n", slots[i].host[0]);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host reads a buffer of 'slot' here, which the device may still be writing [cuda-missing-sync]
}

void Pipeline::awaitsSlots() {
  for (Slot &slot : slots)
    CHECK(cudaMemcpyAsync(slot.host, slot.device, BYTES, DOWN, slot.stream));
  for (Slot &slot : slots) {
    CHECK(cudaStreamSynchronize(slot.stream));
    printf("%d\n", slot.host[0]);
  }
}

void Pipeline::usesSideStream(int *field, cudaStream_t user) {
  fill<<<1, N, 0, user>>>(field);
  fill<<<1, N, 0, side>>>(field);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'field', which work on another stream may still be using [cuda-missing-sync]
}

void Pipeline::joinsSideStream(int *field, cudaStream_t user) {
  fill<<<1, N, 0, user>>>(field);
  CHECK(cudaEventRecord(ready, user));
  CHECK(cudaStreamWaitEvent(side, ready));
  fill<<<1, N, 0, side>>>(field);
}

void Pipeline::adoptsStream(int *field, cudaStream_t user) {
  lanes[0] = adopted = user;
  fill<<<1, N, 0, adopted>>>(field);
  fill<<<1, N, 0, lanes[0]>>>(field);
}

std::vector<int> Pipeline::returnsEarly() const {
  std::vector<int> result(N);
  cudaMemcpyAsync(result.data(), device, BYTES, DOWN, side);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'result' is returned while the device may still be writing it [cuda-missing-sync]
  return result;
}

std::vector<int> Pipeline::returnsOnStream(cudaStream_t user) const {
  std::vector<int> result(N);
  cudaMemcpyAsync(result.data(), device, BYTES, DOWN, user);
  return result;
}

void freesOnOtherStreams(std::vector<Slot> &slots, int *out, cudaStream_t s) {
  for (Slot &slot : slots)
    add<<<1, N, 0, s>>>(out, slot.device);
  for (Slot &slot : slots)
    CHECK(cudaFreeAsync(slot.device, slot.stream));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this uses a buffer of 'slot', which work on another stream may still be using [cuda-missing-sync]
}

void freesOnOwnStreams(std::vector<Slot> &slots) {
  for (Slot &slot : slots)
    fill<<<1, N, 0, slot.stream>>>(slot.device);
  for (Slot &slot : slots)
    CHECK(cudaFreeAsync(slot.device, slot.stream));
}

int waitsInLoopThatMayBeEmpty(std::vector<Slot> &slots, cudaStream_t s) {
  int *flag = pinnedInts();
  CHECK(cudaMemsetAsync(flag, 0, BYTES, s));
  for (Slot &slot : slots) {
    add<<<1, N, 0, s>>>(flag, slot.device);
    CHECK(cudaStreamSynchronize(s));
  }
  return *flag;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads 'flag' here, which the device may still be writing [cuda-missing-sync]
}

int waitsForEachStream(std::vector<Slot> &slots, int *device) {
  int *flag = pinnedInts();
  CHECK(cudaMemcpyAsync(flag, device, BYTES, DOWN, slots[0].stream));
  for (Slot &slot : slots)
    CHECK(cudaStreamSynchronize(slot.stream));
  return *flag;
}

cudaStream_t streamOf(int device);
void finishAll();

void asksForTwoStreams(int *data, int from, int to) {
  fill<<<1, N, 0, streamOf(from)>>>(data);
  fill<<<1, N, 0, streamOf(from)>>>(data);
  fill<<<1, N, 0, streamOf(to)>>>(data);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'data', which work on another stream may still be using [cuda-missing-sync]
}

void callsUnseenWait(int *data, int from, int to) {
  fill<<<1, N, 0, streamOf(from)>>>(data);
  finishAll();
  fill<<<1, N, 0, streamOf(to)>>>(data);
}

struct Arena {
  int *take();
  int *base() const;
};

void takesTwoBuffers(Arena &arena, cudaStream_t one, cudaStream_t two) {
  int *first = arena.take(), *second = arena.take();
  fill<<<1, N, 0, one>>>(first);
  fill<<<1, N, 0, two>>>(second);
}

void asksForOneBuffer(Arena &arena, cudaStream_t one, cudaStream_t two) {
  fill<<<1, N, 0, one>>>(arena.base());
  fill<<<1, N, 0, two>>>(arena.base());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'arena', which work on another stream may still be using [cuda-missing-sync]
}

void save(const int *values);
void saveLater(const int *values, cudaStream_t s);

void passesEarly(const int *device, cudaStream_t s) {
  int *host = pinnedInts();
  CHECK(cudaMemcpyAsync(host, device, BYTES, DOWN, s));
  save(host);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'host' is passed to a function here while the device may still be writing it [cuda-missing-sync]
}

void passesWithStream(const int *device, cudaStream_t s) {
  int *host = pinnedInts();
  CHECK(cudaMemcpyAsync(host, device, BYTES, DOWN, s));
  saveLater(host, s);
}

void cachesScratch(int *out, cudaStream_t s) {
  static int *scratch;
  if (!scratch)
    CHECK(cudaMalloc(&scratch, BYTES));
  fill<<<1, N, 0, s>>>(scratch);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'scratch' is kept for the next call, which may use it on another stream while this one still does; give each stream its own [cuda-missing-sync]
  add<<<1, N, 0, s>>>(out, scratch);
}

void cachesScratchAndWaits(int *out, cudaStream_t s) {
  static int *scratch;
  if (!scratch)
    CHECK(cudaMalloc(&scratch, BYTES));
  fill<<<1, N, 0, s>>>(scratch);
  add<<<1, N, 0, s>>>(out, scratch);
  CHECK(cudaStreamSynchronize(s));
}

void cachesTable(int *out, const int *values, cudaStream_t s) {
  static int *table;
  if (!table) {
    CHECK(cudaMalloc(&table, BYTES));
    CHECK(cudaMemcpyAsync(table, values, BYTES, UP, s));
  }
  add<<<1, N, 0, s>>>(out, table);
}

static void copyInBatch(void *to, const void *from,
                        cudaMemcpySrcAccessOrder order, cudaStream_t s) {
  cudaMemcpyAttributes attributes;
  attributes.srcAccessOrder = order;
  size_t bytes = BYTES, first = 0;
  CHECK(cudaMemcpyBatchAsync(&to, &from, &bytes, 1, &attributes, &first, 1, s));
}

void batchReadsLater(int *device, cudaStream_t s) {
  int *host = new int[N]();
  copyInBatch(device, host, cudaMemcpySrcAccessOrderStream, s);
  delete[] host;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'host' is freed, or goes out of scope, here while the device may still be using it [cuda-missing-sync]
}

void batchReadsAtOnce(int *device, cudaStream_t s) {
  int *host = new int[N]();
  copyInBatch(device, host, cudaMemcpySrcAccessOrderDuringApiCall, s);
  delete[] host;
}

void copiesWithinHost(cudaStream_t s) {
  int *from = pinnedInts(), *to = pinnedInts();
  CHECK(cudaMemcpyAsync(to, from, BYTES, cudaMemcpyHostToHost, s));
  from[0] = to[0];
}

void usesAheadOfAllocation(cudaStream_t pool, cudaStream_t compute) {
  int *scratch;
  CHECK(cudaMallocAsync(&scratch, BYTES, pool));
  fill<<<1, N, 0, compute>>>(scratch);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'scratch', which work on another stream may still be using [cuda-missing-sync]
}

void usesBehindAllocation(cudaStream_t compute) {
  int *scratch;
  CHECK(cudaMallocAsync(&scratch, BYTES, compute));
  fill<<<1, N, 0, compute>>>(scratch);
}

__constant__ int taps[N];
static __global__ void filter(int *out) { out[threadIdx.x] *= taps[0]; }

void sharesConstants(int *out, const int *values, cudaStream_t s) {
  cudaMemcpyToSymbolAsync(taps, values, BYTES, 0, UP, s);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: 'taps' is kept for the next call, which may use it on another stream while this one still does; give each stream its own [cuda-missing-sync]
  filter<<<1, N, 0, s>>>(out);
}

void setsConstants(const int *values, cudaStream_t s) {
  cudaMemcpyToSymbolAsync(taps, values, BYTES, 0, UP, s);
}

void stepsPointer(int *out, int *data, cudaStream_t one, cudaStream_t two) {
  int *part = data;
  fill<<<1, N, 0, one>>>(data);
  add<<<1, N, 0, two>>>(out, part);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses 'part', which work on another stream may still be using [cuda-missing-sync]
  CHECK(cudaDeviceSynchronize());
  part += N;
  fill<<<1, N, 0, one>>>(data);
  add<<<1, N, 0, two>>>(out, part);
}
