// RUN: %check_cuda_tidy %s --checks=cuda-default-stream
// No code of the program sets a stream, so it does not matter where the handle
// is kept.
#include <curand.h>

static curandGenerator_t generatorOf(int device) {
  static curandGenerator_t all[8];
  if (!all[device])
    curandCreateGenerator(&all[device], CURAND_RNG_PSEUDO_DEFAULT);
  return all[device];
}

void fromCache(float *out, int device, cudaStream_t stream) {
  curandGenerateUniform(generatorOf(device), out, 64);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this goes to the default stream, because its handle has been given no other, in code that works on 'stream'; it serializes blocking streams, and races with non-blocking ones [cuda-default-stream]
}

void fromCaller(float *out, curandGenerator_t given, cudaStream_t stream) {
  curandGenerateUniform(given, out, 64);
}
