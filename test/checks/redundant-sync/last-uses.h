#pragma once
#include <cstdlib>

static void require(cudaError_t status, int code = 1) {
  if (status != cudaSuccess)
    exit(code);
}

static void ignore(cudaError_t) {}
