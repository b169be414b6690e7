#include "common.h"
// Collects small downloads on the device, and brings them to the host together.
// If there is no memory for that, it makes them one by one.
class GatheredDownloads {
public:
  GatheredDownloads() {
    if (cudaPeekAtLastError() == cudaSuccess &&
        cudaMalloc(&buffer_, BufferSize) != cudaSuccess) {
      buffer_ = nullptr;
      cudaGetLastError();
    }
  }
  GatheredDownloads(const GatheredDownloads &) = delete;
  ~GatheredDownloads() {
    if (buffer_)
      cudaFree(buffer_);
  }

  cudaError_t add(void *to, const void *from, size_t bytes) {
    if (count_ == MaxPieces || used_ + bytes > BufferSize)
      if (const cudaError_t failure = finish())
        return failure;
    if (!buffer_ || bytes > BufferSize)
      return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
    if (const cudaError_t failure =
            cudaMemcpyAsync(buffer_ + used_, from, bytes, cudaMemcpyDeviceToDevice, 0))
      return failure;
    pieces_[count_++] = {to, used_, bytes};
    used_ += bytes;
    return cudaSuccess;
  }

  // The host has the values only after this.
  cudaError_t finish() {
    char values[BufferSize];
    const cudaError_t result =
        used_ ? cudaMemcpy(values, buffer_, used_, cudaMemcpyDeviceToHost) : cudaSuccess;
    for (size_t at = 0; result == cudaSuccess && at < count_; ++at)
      memcpy(pieces_[at].to, values + pieces_[at].offset, pieces_[at].bytes);
    count_ = used_ = 0;
    return result;
  }

private:
  enum { BufferSize = 4096, MaxPieces = 256 };
  struct Piece {
    void *to;
    size_t offset, bytes;
  };

  char *buffer_ = nullptr;
  Piece pieces_[MaxPieces];
  size_t count_ = 0, used_ = 0;
};

constexpr int STEPS = 100;

static void history(int *state, int *energies) {
  {
    GatheredDownloads gathered;
    for (int step = 0; step < STEPS; ++step) {
      fill<<<1, N>>>(state);
      CHECK(gathered.add(&energies[step], state, sizeof(int)));
    }
    CHECK(gathered.finish());
  }
}

static int keepSum(int *state) {
  int sum = 0;
  for (int step = 0, energy; step < STEPS; ++step) {
    fill<<<1, N>>>(state);
    CHECK(cudaMemcpy(&energy, state, sizeof(int), cudaMemcpyDeviceToHost));
    sum += energy;
  }
  return sum;
}

static int keepEarlyReturn(int *state, int *energies, int last) {
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N>>>(state);
    CHECK(cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost));
    if (step == last)
      return 1;
  }
  return 0;
}

static void keepOtherStream(int *state, int *energies, cudaStream_t stream) {
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N, 0, stream>>>(state);
    CHECK(cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost));
  }
}

static void keepCheckOfStep(int *state, int *energies) {
  for (int step = 0; step < STEPS; ++step) {
    fill<<<1, N>>>(state);
    if (cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost))
      exit(step + 1);
  }
}

static long keepClock(int *state, int *energies) {
  for (int step = 0; step < STEPS; ++step) {
    CHECK(cudaMemcpy(energies + step, state, sizeof(int), cudaMemcpyDeviceToHost));
    fill<<<1, N>>>(state);
  }
  return clock();
}

int main(int last, char **) {
  int *state = deviceInts(), energies[STEPS];
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  history(state, energies);
  last += keepSum(state) + keepEarlyReturn(state, energies, last);
  keepOtherStream(state, energies, stream);
  last += keepClock(state, energies);
  keepCheckOfStep(state, energies);
  return energies[last];
}
