#pragma once

// Stands for the class that an earlier run of cuda-serialized-transfer.Fix has added.
struct ChunkStreams {
  explicit ChunkStreams(size_t) { cudaStreamCreate(&stream); }
  cudaStream_t next() { return (&stream)[turn++ % 1]; }
  cudaError_t finish() { return cudaStreamSynchronize(stream); }
  cudaStream_t stream;
  int turn = 0;
};
