//===- nvcc_stream_mode.h - The default stream of a forced header ---------===//
///
/// \file
/// Follows the headers that -Xcompiler forces. nvcc reads those ahead of the
/// runtime's header, so they can choose the default stream. Clang must read its
/// own first, and has by now passed the lines that this file repeats.
///
//===----------------------------------------------------------------------===//

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) &&                             \
    !defined(__CUDART_API_PER_THREAD_DEFAULT_STREAM)
#define __CUDART_API_PER_THREAD_DEFAULT_STREAM
#endif

// See nvcc_prelude.h.
#undef __NVCC__
