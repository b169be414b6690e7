// The program that test_profile.py runs. Its first argument names a scenario,
// and the tests find its lines by the comments at their ends.

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <unistd.h>
#include <vector>

constexpr size_t Size = 3 << 19;
constexpr cudaMemcpyKind Any = cudaMemcpyDefault;

static __global__ void plain(char *) {}
template <typename T> __global__ void generic(T *) {}

static void wrapper() {
  if (cudaDeviceSynchronize() != cudaSuccess) // in wrapper
    std::exit(9);
}

static void calls(char *Device, char *Host) {
  for (int I = 0; I < 5; ++I) {
    plain<<<1, 1>>>(Device); // plain launch
    wrapper();               // busy wait
    wrapper();               // idle wait
  }
  generic<<<1, 1>>>(Device);           // generic launch
  cudaMemcpy(Host, Device, Size, Any); // download
  char *Pinned;
  cudaMallocHost(&Pinned, Size);
  cudaMemcpyAsync(Pinned, Device, Size, Any); // pinned
  cudaMemcpyAsync(Host, Device, Size, Any);   // pageable
  cudaMemcpy(Device, Device + 8, 8, Any);     // on the device
  cudaMemcpyPeer(Device, 0, Device + 8, 1, 8);
}

static void transfers(char *Device, char *Host) {
  cudaMemcpy(Device, Host, Size, Any); // zeros on zeros
  for (int I = 0; I < 6; ++I) {
    Host[Size - 1] = 1 + I / 3;
    cudaMemcpy(Device, Host, Size, Any); // changes twice
  }
  cudaMemcpy(Host, Device, Size, Any); // round trip
  cudaMemset(Device + Size - 1, 7, 1);
  cudaMemcpy(Device, Host, Size, Any); // restores the device
  Host[0] = 7;
  cudaMemcpy(Host, Device, Size, Any); // restores the host
  cudaFree(Device);
  cudaMalloc(&Device, Size);
  cudaMemcpy(Device, Host, Size, Any);      // new allocation
  cudaMemcpy(Device, nullptr, Size, Any);   // null
  cudaMemcpy(Device, Host, 99 * Size, Any); // too long
}

/// The host has three layers of 64 rows of 256 bytes. A box takes 200 bytes
/// from 50 rows of the last two.
static void boxes(char *Device, char *Host) {
  cudaMemcpy3DParms Box = {};
  Box.srcPtr = {Host, 256, 256, 64};
  Box.srcPos = {0, 0, 1};
  Box.dstPtr = {Device, 512, 512, 50};
  Box.extent = {200, 50, 2};
  auto Change = [&](size_t X, size_t Y, size_t Z) {
    ++Host[X + 256 * (Y + 64 * Z)];
  };
  cudaMemcpy3D(&Box);
  Change(200, 0, 1);
  Change(0, 50, 2);
  Change(0, 0, 0);
  cudaMemcpy3D(&Box); // changed beside the box
  Change(199, 49, 2);
  cudaMemcpy3D(&Box); // changed in its corner
  cudaMemset(Device + Box.dstPtr.pitch * 99 + 199, 7, 1);
  cudaMemcpy3D(&Box); // restores the corner
}

static void streams(char *Device, char *Host) {
  cudaStream_t Gone, Captured;
  cudaStreamCreate(&Gone);
  cudaStreamCreate(&Captured);
  plain<<<1, 1, 0, Gone>>>(Device);
  cudaStreamDestroy(Gone);
  cudaDeviceSynchronize();

  cudaGraph_t Graph;
  cudaStreamBeginCapture(Captured, cudaStreamCaptureModeGlobal);
  plain<<<1, 1, 0, Captured>>>(Device);
  cudaMemcpyAsync(Device, Host, Size, Any, Captured);
  cudaStreamEndCapture(Captured, &Graph);
  plain<<<1, 1, 0, Captured>>>(Device);
  cudaDeviceSynchronize(); // after capture
}

/// The stream cannot go on until the host is past the copy.
static void handshakes(char *Device) {
  char *Pinned;
  cudaMallocHost(&Pinned, Size);
  auto Await = [](void *Flag) {
    while (!*static_cast<std::atomic<bool> *>(Flag))
      usleep(100);
  };
  for (int I = 0; I < 100; ++I) {
    std::atomic<bool> IsQueued = false;
    cudaLaunchHostFunc(nullptr, Await, &IsQueued);
    cudaMemcpyAsync(Device, Pinned, Size, Any); // held up
    IsQueued = true;
    cudaDeviceSynchronize();
  }
  for (int I = 0; I < 3; ++I)
    cudaMemcpy(Device, Pinned, Size, Any); // after the handshakes
}

// With optimization, each of these ends in a jump.
[[gnu::noinline]] static void finish(char *Device) {
  plain<<<1, 1>>>(Device);
  cudaDeviceSynchronize(); // last wait
}

[[gnu::noinline]] void relay(char *Device) {
  finish(Device); // last call
}

[[gnu::noinline]] void start(char *Device) {
  generic<<<1, 1>>>(Device); // last launch
}

[[gnu::noinline]] void either(char *First, char *Second) {
  if (First)
    return relay(First);
  std::puts(Second);
  finish(Second);
}

static void tails(char *Device) {
  relay(Device); // relayed
  start(Device);
  either(Device, nullptr); // one of two
}

static void waitOften() {
  for (int I = 0; I < 20000; ++I)
    cudaDeviceSynchronize(); // in threads
}

/// Its destructor runs after the profiler's exit handler.
static struct Global {
  ~Global() {
    if (Device)
      cudaFree(Device); // at exit
  }
  char *Device = nullptr;
} Late;

int main(int, char **Argv) {
  auto Is = [&](const char *Name) { return std::strcmp(Argv[1], Name) == 0; };
  char *Device;
  if (cudaMalloc(&Device, Size) != cudaSuccess) // first call
    return 7;
  std::vector<char> Host(Size);
  if (Is("calls"))
    calls(Device, Host.data());
  if (Is("transfers"))
    transfers(Device, Host.data());
  if (Is("boxes"))
    boxes(Device, Host.data());
  if (Is("streams"))
    streams(Device, Host.data());
  if (Is("handshakes"))
    handshakes(Device);
  if (Is("tails"))
    tails(Device);
  if (Is("threads")) {
    std::thread Others[] = {std::thread(waitOften), std::thread(waitOften)};
    waitOften();
    for (std::thread &Other : Others)
      Other.join();
  }
  if (Is("late"))
    Late.Device = Device;
  if (Is("killed"))
    std::raise(SIGKILL);
  if (Is("hangs")) {
    std::puts("ready");
    std::fflush(stdout);
    pause();
  }
  return 0;
}
