// The uploads that test_repeats.py has a profile call repeats. Only those
// marked "skipped" may be. The fixed program runs on FakeCuda.cpp.

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

constexpr size_t Size = 1 << 15;
constexpr cudaMemcpyKind Up = cudaMemcpyHostToDevice;
#define CHECK(Call) ((Call) == cudaSuccess ? void() : std::exit(9))

static __constant__ char Table[Size];
static __global__ void use(char *Out, const char *In) { *Out += *In + *Table; }
static __global__ void change(char *Data) { ++*Data; }
static char *Out;
[[gnu::weak]] void elsewhere(char *Data);

static char *allocate() {
  char *Device;
  CHECK(cudaMalloc(&Device, Size));
  return Device;
}

static void changesNowAndThen(char *Device, char *Other) {
  static char Back[Size];
  for (int Round = 0; Round < 2; ++Round) {
    CHECK(cudaMemset(Device, 7, Size));
    CHECK(cudaMemcpyToSymbol(Table, Back, 1));
    for (int Step = 0; Step < 30; ++Step) {
      std::vector<char> Host(Size);
      Host.back() = Step / 10 % 2;
      CHECK(cudaMemcpy(Device, Host.data(), Size, Up));    // skipped
      CHECK(cudaMemcpyToSymbol(Table, Host.data(), Size)); // skipped
      CHECK(cudaMemcpy(Other, Host.data(), Size, Up));     // a kernel writes it
      use<<<1, 1>>>(Other, Device);
      CHECK(cudaMemcpy(Back, Device, Size, cudaMemcpyDeviceToHost));
      if (std::memcmp(Back, Host.data(), Size) != 0)
        std::exit(8);
    }
  }
}

static void keepCopying(char *Host, char *Pinned, int Steps) {
  char *Shared = allocate(), *Filled = allocate(), *Moving = allocate(),
       *Freed = allocate(), *Timed = allocate(), *Direct = allocate(),
       *Raced = allocate(), *Lent = allocate();
  for (int Step = 0; Step < Steps; ++Step) {
    ++*Host;
    cudaMemcpy(Shared, Host, Size, Up); // another copy writes it
    use<<<1, 1>>>(Out, Shared);
    cudaMemcpy(Shared + 1, Pinned, 1, Up);
    cudaMemcpy(Filled, Host, Size, Up); // a fill writes it
    use<<<1, 1>>>(Out, Filled);
    if (Step == 9)
      cudaMemset(Filled, 0, 1);
    cudaMemcpy(Moving + Step, Host, Size / 2, Up); // goes elsewhere each time
    use<<<1, 1>>>(Out, Moving);
    cudaFree(Freed);
    cudaMalloc(&Freed, Size);
    cudaMemcpy(Freed, Host, Size, Up); // is allocated anew
    use<<<1, 1>>>(Out, Freed);
    ++*Pinned;
    cudaMemcpy(Direct, Pinned, Size, Up); // the device may write its source
    use<<<1, 1>>>(Out, Direct);
  }
  for (int Step = 0; Step < Steps; ++Step) {
    *Host = std::clock();
    cudaMemcpy(Timed, Host, Size, Up); // is timed
    use<<<1, 1>>>(Out, Timed);
  }
  char *Fetched = new char[Size](), *Made = new char[Size]();
  char *Relayed = allocate(), *Served = allocate();
  for (int Step = 0; Step < Steps; ++Step) {
    cudaMemcpyAsync(Fetched, Out, 1, cudaMemcpyDeviceToHost);
    cudaMemcpy(Relayed, Fetched, Size, Up); // a download may still fill it
    use<<<1, 1>>>(Out, Relayed);
  }
  for (int Step = 0; Step < Steps; ++Step) {
    cudaLaunchHostFunc(
        nullptr, [](void *Bytes) { ++*static_cast<char *>(Bytes); }, Made);
    cudaMemcpy(Served, Made, Size, Up); // a host function may
    use<<<1, 1>>>(Out, Served);
  }
  cudaStream_t Aside;
  cudaStreamCreateWithFlags(&Aside, cudaStreamNonBlocking);
  change<<<1, 1, 0, Aside>>>(Raced);
  for (int Step = 0; Step < Steps; ++Step) {
    ++*Host;
    cudaMemcpy(Raced, Host, Size, Up); // earlier work may still write it
    use<<<1, 1>>>(Out, Raced);
  }
  for (int Step = 0; Step < Steps; ++Step) {
    ++*Host;
    cudaMemcpy(Lent, Host, Size, Up); // unseen code may write it
    use<<<1, 1>>>(Out, Lent);
    elsewhere(Lent);
  }
}

int main(int Argc, char **) {
  Out = allocate();
  changesNowAndThen(allocate(), allocate());
  if (Argc == 1)
    return 0;
  char *Pinned;
  CHECK(cudaMallocHost(&Pinned, Size));
  keepCopying(new char[Size](), Pinned, 100 * Argc);
}
