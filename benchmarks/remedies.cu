// Times the remedies that three warnings name and no fix makes. Each line has
// the median milliseconds before and after, and their ratio.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <vector>

static constexpr int Count = 1 << 16, Threads = 256, Blocks = Count / Threads;
static constexpr int Steps = 2000, Runs = 15;
/// The driver maps memory in pieces of this size.
static constexpr size_t Bytes = 2 << 20;

static __global__ void relax(float *Out, const float *In) {
  const unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Out[I] = 0.5F * (Out[I] + In[I]);
}

namespace {

/// Hands out the same block each time, which is all that a reduction needs.
struct OneBlock {
  using value_type = char;
  char *allocate(std::ptrdiff_t) const { return Block; }
  void deallocate(char *, size_t) const {}
  char *Block;
};

} // namespace

/// Runs the two versions in turn.
template <typename Body>
static void compare(const char *Name, const Body &Run) {
  std::vector<double> Times[2];
  for (int I = 0; I < 2 * Runs; ++I) {
    const auto Start = std::chrono::steady_clock::now();
    Run(I % 2);
    cudaDeviceSynchronize();
    Times[I % 2].push_back(std::chrono::duration<double, std::milli>(
                               std::chrono::steady_clock::now() - Start)
                               .count());
  }
  for (std::vector<double> &Own : Times)
    std::sort(Own.begin(), Own.end());
  const double Before = Times[0][Runs / 2], After = Times[1][Runs / 2];
  std::printf("%s: %.2f ms, %.2f ms, %.2f\n", Name, Before, After,
              Before / After);
}

static void compareScratch(const char *Name, float *A, const float *B) {
  OneBlock Scratch{};
  cudaMalloc(&Scratch.Block, Bytes);
  compare(Name, [&](bool Caches) {
    for (int Step = 0; Step < Steps; ++Step) {
      relax<<<Blocks, Threads>>>(A, B);
      if (Caches)
        thrust::reduce(thrust::cuda::par(Scratch), A, A + Count);
      else
        thrust::reduce(thrust::device, A, A + Count);
    }
  });
}

static void compareJoins(float *A, float *B) {
  cudaStream_t Left, Right;
  cudaEvent_t Done;
  cudaStreamCreate(&Left);
  cudaStreamCreate(&Right);
  cudaEventCreateWithFlags(&Done, cudaEventDisableTiming);
  compare("joined streams", [&](bool UsesEvents) {
    auto Join = [&](cudaStream_t Earlier, cudaStream_t Later) {
      if (!UsesEvents)
        return cudaDeviceSynchronize();
      cudaEventRecord(Done, Earlier);
      return cudaStreamWaitEvent(Later, Done);
    };
    for (int Step = 0; Step < Steps; ++Step) {
      relax<<<Blocks, Threads, 0, Left>>>(A, B);
      Join(Left, Right);
      relax<<<Blocks, Threads, 0, Right>>>(B, A);
      Join(Right, Left);
    }
  });
}

/// Takes about as long as the text of one snapshot does.
static __global__ void simulate(float *State) {
  for (int I = 0; I < 2'000'000; ++I)
    State[threadIdx.x] = State[threadIdx.x] * 0.999F + 0.001F;
}

static void compareSnapshots(float *A) {
  std::vector<float> Host(Count);
  compare("snapshots", [&](bool QueuesFirst) {
    std::FILE *File = std::tmpfile();
    simulate<<<1, Threads>>>(A);
    for (int Frame = 20; Frame-- > 0;) {
      cudaMemcpy(Host.data(), A, Count * sizeof(float), cudaMemcpyDeviceToHost);
      if (QueuesFirst && Frame > 0)
        simulate<<<1, Threads>>>(A);
      for (const float Value : Host)
        std::fprintf(File, "%f\n", Value);
      if (!QueuesFirst && Frame > 0)
        simulate<<<1, Threads>>>(A);
    }
    std::fclose(File);
  });
}

int main() try {
  float *A, *B;
  cudaMalloc(&A, Bytes);
  cudaMalloc(&B, Bytes);
  cudaMemset(A, 0, Bytes);
  cudaMemset(B, 0, Bytes);
  compareScratch("scratch memory", A, B);
  void *Small;
  cudaMalloc(&Small, 1);
  compareScratch("scratch memory, next to a small buffer", A, B);
  compareJoins(A, B);
  compareSnapshots(A);
  return cudaDeviceSynchronize();
} catch (const std::exception &Failure) {
  std::fprintf(stderr, "%s\n", Failure.what());
  return EXIT_FAILURE;
}
