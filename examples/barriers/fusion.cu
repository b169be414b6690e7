// Three loops for the opt-in fix of cuda-launch-loop. The program prints a hash
// of each result, for grids that fit on a GPU and for one that does not. Its
// output must be the same after the fix. Times go to standard error.

#include <chrono>
#include <cooperative_groups.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

static void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(Status));
  std::exit(EXIT_FAILURE);
}

constexpr int Threads = 256;

__global__ void exchange(float *Keys, int Distance, int Run) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  const int Partner = I ^ Distance;
  if (Partner > I && (Keys[I] > Keys[Partner]) == ((I & Run) == 0)) {
    const float Key = Keys[I];
    Keys[I] = Keys[Partner];
    Keys[Partner] = Key;
  }
}

static float *sort(float *Keys, float * /*Spare*/, int Size) {
  for (int Run = 2; Run <= Size; Run *= 2)
    for (int Distance = Run / 2; Distance > 0; Distance /= 2)
      exchange<<<Size / Threads, Threads>>>(Keys, Distance, Run);
  return Keys;
}

__global__ void spread(float *__restrict__ Next, const float *__restrict__ Now,
                       int Size) {
  __shared__ float Tile[Threads];
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  Tile[threadIdx.x] = Now[I];
  __syncthreads();
  Next[I] = 0.9f * Tile[threadIdx.x ^ 1] + 0.1f * Now[(I + 777) % Size];
}

static float *diffuse(float *Now, float *Next, int Size) {
  for (int Step = 0; Step < 1001; ++Step) {
    spread<<<Size / Threads, Threads>>>(Next, Now, Size);
    check(cudaGetLastError());
    std::swap(Now, Next);
  }
  return Now;
}

__global__ void mirror(float *Copy, const float *Cells, int Size) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  Copy[I] = Cells[Size - 1 - I];
}

__global__ void blend(float *Cells, const float *Copy, int Step) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  Cells[I] = Copy[I] - Cells[I] / 4096 + Step % 3;
}

static float *alternate(float *Cells, float *Copy, int Size) {
  for (int Step = 0; Step < 500; ++Step) {
    mirror<<<Size / Threads, Threads>>>(Copy, Cells, Size);
    blend<<<Size / Threads, Threads>>>(Cells, Copy, Step);
  }
  return Cells;
}

static void run(const char *Name, float *(*Solve)(float *, float *, int),
                int Size) {
  const size_t Bytes = Size * sizeof(float);
  std::vector<float> Values(Size);
  for (int I = 0; I < Size; ++I)
    Values[I] = I * 2654435761U % 10007;
  float *First, *Second, *Result = nullptr;
  check(cudaMalloc(&First, Bytes));
  check(cudaMalloc(&Second, Bytes));

  // The first round loads the kernels.
  std::chrono::duration<double, std::milli> Time{};
  for (int Round = 0; Round < 2; ++Round) {
    check(cudaMemcpy(First, Values.data(), Bytes, cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
    const auto Start = std::chrono::steady_clock::now();
    Result = Solve(First, Second, Size);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    Time = std::chrono::steady_clock::now() - Start;
  }

  std::vector<uint32_t> Bits(Size);
  check(cudaMemcpy(Bits.data(), Result, Bytes, cudaMemcpyDeviceToHost));
  unsigned long long Hash = 0;
  for (const uint32_t Word : Bits)
    Hash = Hash * 1000003 + Word;
  std::printf("%s %d %016llx\n", Name, Size, Hash);
  std::fprintf(stderr, "%s %d %.3f ms\n", Name, Size, Time.count());
  check(cudaFree(First));
  check(cudaFree(Second));
}

int main() {
  for (const int Size : {1 << 14, 1 << 17, 1 << 21}) {
    run("sort", sort, Size);
    run("diffuse", diffuse, Size);
    run("alternate", alternate, Size);
  }
}
