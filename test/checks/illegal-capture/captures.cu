// RUN: %check_cuda_tidy %s --checks=cuda-illegal-capture,cuda-missing-sync,cuda-default-stream
#include "common.h"
#include <vector>

constexpr auto UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

struct Scene {
  explicit Scene(unsigned flags = cudaStreamDefault) {
    cudaStreamCreateWithFlags(&main, flags);
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    cudaEventCreate(&forked);
    cudaEventCreate(&joined);
  }
  void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    CHECK(cudaStreamBeginCapture(main, mode));
  }
  void fork() {
    cudaEventRecord(forked, main);
    cudaStreamWaitEvent(side, forked);
  }
  void join() {
    cudaEventRecord(joined, side);
    cudaStreamWaitEvent(main, joined);
  }
  void end() {
    CHECK(cudaStreamEndCapture(main, &graph));
    CHECK(cudaGraphInstantiate(&runnable, graph));
  }
  void launch() { CHECK(cudaGraphLaunch(runnable, main)); }

  cudaStream_t main = nullptr, side = nullptr;
  cudaEvent_t forked, joined;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  int *d = deviceInts(), *p = pinnedInts();
};

static void waitsInEveryMode(int n) {
  Scene s;
  s.begin(cudaStreamCaptureModeRelaxed);
  fill<<<1, N, 0, s.main>>>(s.d);
  cudaStreamSynchronize(s.main);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for, or queries, a stream that is being captured, which fails and invalidates the capture [cuda-illegal-capture]
  cudaStreamQuery(s.main);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for, or queries, a stream that is being captured, which fails and invalidates the capture [cuda-illegal-capture]
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for the device during a capture, which fails and invalidates the capture [cuda-illegal-capture]
  cudaEventRecord(s.forked, s.main);
  cudaEventSynchronize(s.forked);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this fails, because its event was recorded into a graph and does not stand for running work [cuda-illegal-capture]
  download(s.d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses the legacy default stream during a capture, so it is not recorded, and invalidates the capture of a blocking stream; use the captured stream [cuda-illegal-capture]
  cudaMemset(s.d, 0, BYTES);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses the legacy default stream during a capture, so it is not recorded, and invalidates the capture of a blocking stream; use the captured stream [cuda-illegal-capture]
  s.end();
}

static void unsafeCalls(int n) {
  Scene s;
  s.begin(cudaStreamCaptureModeThreadLocal);
  int *scratch = deviceInts();
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: this allocates during a capture that is not relaxed, which fails and invalidates the capture; allocate ahead of it, or use 'cudaMallocAsync' on the captured stream [cuda-illegal-capture]
  cudaFree(scratch);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this frees during a capture that is not relaxed, which fails and invalidates the capture; free when the graph has run [cuda-illegal-capture]
  cudaStreamSynchronize(s.side);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for, or queries, other work during a capture that is not relaxed, which fails and invalidates the capture [cuda-illegal-capture]
  s.end();
}

static void relaxedAllowsThem(int n) {
  Scene s;
  s.begin(cudaStreamCaptureModeRelaxed);
  cudaFree(deviceInts());
  cudaStreamSynchronize(s.side);
  s.end();
}

static void threadRelaxesItself(int n) {
  Scene s;
  auto mode = cudaStreamCaptureModeRelaxed;
  s.begin();
  cudaThreadExchangeStreamCaptureMode(&mode);
  int *scratch = deviceInts();
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaFree(scratch);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this frees during a capture that is not relaxed, which fails and invalidates the capture; free when the graph has run [cuda-illegal-capture]
  s.end();
}

static void poolInGraph(int n) {
  Scene s;
  int *early, *late;
  cudaMallocAsync(&early, BYTES, s.main);
  s.begin();
  cudaMallocAsync(&late, BYTES, s.main);
  add<<<1, N, 0, s.main>>>(late, early);
  cudaFreeAsync(late, s.main);
  cudaFreeAsync(early, s.main);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this fails, because a graph can free only memory that a graph has allocated [cuda-illegal-capture]
  s.end();
}

static void besideNonBlockingStream(int n) {
  Scene s(cudaStreamNonBlocking);
  s.begin();
  cudaMemcpy(s.d, s.p, BYTES, UP);
  fill<<<1, N, 0, s.main>>>(s.d);
  fill<<<1, N>>>(s.d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this runs at once and is left out of the graph, because its stream is not being captured [cuda-illegal-capture]
  s.end();
}

static void forkAndJoin(int n) {
  Scene s;
  s.begin();
  fill<<<1, N, 0, s.main>>>(s.d);
  s.fork();
  fill<<<1, N, 0, s.side>>>(s.d);
  s.join();
  fill<<<1, N, 0, s.main>>>(s.d);
  s.end();
  for (int i = 0; i < n; ++i)
    s.launch();
  download(s.d);
}

static void workAfterJoin(int n) {
  Scene s;
  s.begin();
  s.fork();
  s.join();
  fill<<<1, N, 0, s.side>>>(s.d);
  s.end();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this fails, because a stream that joined the capture has work that the captured stream has not waited for [cuda-illegal-capture]
}

static void branchesRace(int n) {
  Scene s;
  s.begin();
  s.fork();
  fill<<<1, N, 0, s.side>>>(s.d);
  fill<<<1, N, 0, s.main>>>(s.d);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this uses a buffer of 's', which work on another stream may still be using [cuda-missing-sync]
  s.join();
  s.end();
}

static void forksInALoop(int n) {
  Scene s;
  cudaStream_t lanes[4];
  cudaEvent_t done[4];
  for (int i = 0; i < 4; ++i) {
    cudaStreamCreate(&lanes[i]);
    cudaEventCreate(&done[i]);
  }
  s.begin();
  cudaEventRecord(s.forked, s.main);
  for (int i = 0; i < 4; ++i) {
    cudaStreamWaitEvent(lanes[i], s.forked);
    fill<<<1, 16, 0, lanes[i]>>>(s.d + 16 * i);
    cudaEventRecord(done[i], lanes[i]);
  }
  for (int i = 0; i < 4; ++i)
    cudaStreamWaitEvent(s.main, done[i]);
  s.end();
}

static void eventFromOutside(int n) {
  Scene s;
  cudaEventRecord(s.joined, s.side);
  s.begin();
  cudaStreamWaitEvent(s.main, s.joined, cudaEventWaitExternal);
  cudaStreamWaitEvent(s.main, s.joined);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this makes a captured stream wait for work outside the capture, which invalidates it; wait ahead of the capture, or pass 'cudaEventWaitExternal' [cuda-illegal-capture]
  s.end();
}

static void upload(Scene &s, int value) {
  int staged = value;
  cudaMemcpyAsync(s.d, &staged, sizeof staged, UP, s.main);
}
// CHECK-MESSAGES: :[[@LINE-1]]:1: warning: this ends the life of memory that a graph still uses each time that it is launched [cuda-illegal-capture]

static void sourceDies(int n) {
  Scene s;
  s.begin();
  upload(s, n);
  s.end();
  s.launch();
}

static void replayedResultIsRead(int n) {
  Scene s;
  s.begin();
  cudaMemcpyAsync(s.p, s.d, BYTES, DOWN, s.main);
  s.end();
  s.p[0] = 0;
  s.launch();
  printf("%d\n", s.p[0]);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host reads a buffer of 's' here, which the device may still be writing [cuda-missing-sync]
}

static void freedAfterLastLaunch(int n) {
  Scene s;
  s.begin();
  cudaMemcpyAsync(s.d, s.p, BYTES, UP, s.main);
  s.end();
  s.launch();
  cudaStreamSynchronize(s.main);
  cudaFreeHost(s.p);
}

static void grow(int *&buffer) {
  if (!buffer)
    buffer = deviceInts();
}

static void growsOnDemand(int n) {
  Scene s;
  int *buffer = nullptr;
  s.begin();
  grow(buffer);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this allocates during a capture that is not relaxed, which fails and invalidates the capture; allocate ahead of it, or use 'cudaMallocAsync' on the captured stream [cuda-illegal-capture]
  s.end();
}

static void isWarmedUp(int n) {
  Scene s;
  int *buffer = nullptr;
  grow(buffer);
  s.begin();
  grow(buffer);
  s.end();
}

static void capturesOnRequest(int n) {
  Scene s;
  for (int i = 0; i < 9; ++i) {
    if (n)
      s.begin();
    fill<<<1, N, 0, s.main>>>(s.d);
    if (!n)
      cudaStreamSynchronize(s.main);
    if (n)
      s.end();
    cudaStreamSynchronize(s.main);
  }
}

void tunesOnFirstUse(std::vector<int> &best, cudaStream_t stream,
                     cudaGraph_t *graph) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (best.empty())
    cudaDeviceSynchronize();
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this waits for the device during a capture, which fails and invalidates the capture [cuda-illegal-capture]
  cudaStreamEndCapture(stream, graph);
}

void asksFirst(cudaStream_t stream, cudaGraph_t *graph) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(stream, &status);
  if (status == cudaStreamCaptureStatusNone)
    cudaStreamSynchronize(stream);
  cudaStreamEndCapture(stream, graph);
}

void capturesLegacyStream(cudaGraph_t *graph) {
  cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the legacy default stream cannot be captured; create a stream for the capture [cuda-illegal-capture]
  cudaStreamEndCapture(0, graph);
}

void finishElsewhere(cudaStream_t stream);

void endsOutOfSight(cudaStream_t stream) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  finishElsewhere(stream);
  cudaStreamSynchronize(stream);
}

struct Exchange {
  void record(cudaStream_t compute, cudaGraph_t *graph);
  cudaStream_t transfer;
  cudaEvent_t ready;
  int *data;
};

void Exchange::record(cudaStream_t compute, cudaGraph_t *graph) {
  cudaStreamBeginCapture(compute, cudaStreamCaptureModeGlobal);
  cudaEventRecord(ready, compute);
  cudaStreamWaitEvent(transfer, ready);
  fill<<<1, N, 0, transfer>>>(data);
  cudaStreamEndCapture(compute, graph);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this fails, because a stream that joined the capture has work that the captured stream has not waited for [cuda-illegal-capture]
}

void copiesInBatch(void *to, const void *from, cudaStream_t stream,
                   cudaGraph_t *graph) {
  const size_t bytes = BYTES;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  cudaMemcpyBatchAsync(&to, &from, &bytes, 1, cudaMemcpyAttributes(), stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this fails, because a capture cannot record it [cuda-illegal-capture]
  cudaStreamEndCapture(stream, graph);
}

struct Stage {
  void run() {
    if (recorded)
      cudaGraphLaunch(recorded, stream);
  }
  cudaGraphExec_t recorded;
  cudaStream_t stream;
};

void nestsGraph(Stage &stage, cudaStream_t stream, cudaGraph_t *graph) {
  stage.stream = stream;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  stage.run();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this fails, because a capture cannot record it [cuda-illegal-capture]
  cudaStreamEndCapture(stream, graph);
}

int main(int, char **argv) {
  const int n = atoi(argv[2]);
  switch (atoi(argv[1])) {
  case 1: waitsInEveryMode(n); break;
  case 2: unsafeCalls(n); break;
  case 3: relaxedAllowsThem(n); break;
  case 4: threadRelaxesItself(n); break;
  case 5: poolInGraph(n); break;
  case 6: besideNonBlockingStream(n); break;
  case 7: forkAndJoin(n); break;
  case 8: workAfterJoin(n); break;
  case 9: branchesRace(n); break;
  case 10: forksInALoop(n); break;
  case 11: eventFromOutside(n); break;
  case 12: sourceDies(n); break;
  case 13: replayedResultIsRead(n); break;
  case 14: freedAfterLastLaunch(n); break;
  case 15: growsOnDemand(n); break;
  case 16: isWarmedUp(n); break;
  case 17: capturesOnRequest(n); break;
  }
}
