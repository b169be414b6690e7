// Uploads a table in each step that changes only now and then. The table's size
// in KiB is the argument.

#include <cstdio>
#include <string>
#include <vector>

constexpr int Steps = 2000, Threads = 256;

static __global__ void accumulate(int *Sums, const int *Table, size_t Count) {
  Sums[threadIdx.x] += Table[Count - 1 - threadIdx.x % Count];
}

int main(int Argc, char **Argv) {
  const size_t Count = (Argc > 1 ? std::stoul(Argv[1]) : 256) * 256;
  std::vector<int> Table(Count, 1);
  int *Sums, *OnDevice, First = 0;
  cudaMalloc(&Sums, Threads * sizeof(int));
  cudaMalloc(&OnDevice, Count * sizeof(int));
  cudaMemset(Sums, 0, Threads * sizeof(int));
  for (int Step = 0; Step < Steps; ++Step) {
    Table[Count - 1] = Step / 100;
    cudaMemcpy(OnDevice, Table.data(), Count * sizeof(int),
               cudaMemcpyHostToDevice);
    accumulate<<<1, Threads>>>(Sums, OnDevice, Count);
  }
  cudaMemcpy(&First, Sums, sizeof(First), cudaMemcpyDeviceToHost);
  std::printf("%d\n", First);
  return First != 19000;
}
