// RUN: %check_cuda_tidy %s --checks=cuda-missed-parallelization
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
#define DOWN(h, d) CHECK(cudaMemcpy(h, d, n * 4, cudaMemcpyDeviceToHost))
#define UP(d, h) CHECK(cudaMemcpy(d, h, n * 4, cudaMemcpyHostToDevice))

__global__ void kernel(float *x);
float clamp(float x) { return std::min(1.0f, std::max(0.0f, x)); }

void inPlace(float *h, float *d, int n) {
  DOWN(h, d);
  for (int i = 0; i < n; ++i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    h[i] = clamp(sqrtf(h[i]) + std::exp(h[i]));
  UP(d, h);
}

void vectors(float *d, int n) {
  std::vector<float> in(n), out(n);
  DOWN(in.data(), d);
  for (size_t i = 0; i + 1 < in.size(); ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'in' and uploads 'out' [cuda-missed-parallelization]
    const float sum = in[i] + in.at(i + 1);
    out[i] = sum / 2;
  }
  UP(d, &out[0]);
  DOWN(in.data(), d);
  for (float &x : in)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'in' and uploads it again [cuda-missed-parallelization]
    x *= 2;
  UP(d, in.data());
}

void rows(float **h, float *d, int m, int n) {
  int i, j;
  float scaled;
  for (i = 0; i < m; ++i)
    DOWN(h[i], d + i * n);
  for (i = 0; i < m; ++i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    for (j = 1; j < n; ++j) {
      scaled = h[i][j] * 2;
      h[i][j] = scaled;
    }
  for (i = 0; i < m; ++i)
    UP(d + i * n, h[i]);
}

void flatRows(float *h, float *d, int m, int n) {
  DOWN(h, d);
  for (int i = 0; i < m; ++i) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    float *row = h + i * n, sum = 0;
    for (int j = 0; j < n; ++j)
      sum += row[j];
    for (int k = 0; k < n; ++k)
      row[k] /= sum;
  }
  UP(d, h);
}

void pairs(float *h, float *d, int n) {
  DOWN(h, d);
  for (int i = 0; i < n; i += 2)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    h[i] = h[i + 1];
  UP(d, h);
}

struct Field {
  float4 *host, *device;
  int n;
  void download() { DOWN(host, device); }
  void upload() { UP(device, host); }
};
static void damp(float4 *cells, int n) {
  for (int i = 0; i < n; ++i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'field.host' and uploads it again [cuda-missed-parallelization]
    cells[i].x -= cells[i].w;
}
void helpersAndNextRound(Field &field, int steps) {
  for (int t = 0; t < steps; ++t) {
    field.upload();
    kernel<<<4, 32>>>(&field.device->x);
    field.download();
    damp(field.host, field.n);
  }
}

void inferredDirection(float *h, int n) {
  float *d;
  cudaMalloc(&d, n * 4);
  cudaMemcpy(h, d, n * 4, cudaMemcpyDefault);
  for (int i = n - 1; i >= 0; --i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    h[i] += 1;
  cudaMemcpy(d, h, n * 4, cudaMemcpyDefault);
}

float unseen(float);

void dependent(float *h, float **r, float *d, int *index, int n) {
  float sum = 0;
  int kept = 0;
  DOWN(h, d); for (int i = 1; i < n; ++i) h[i] += h[i - 1]; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i] -= h[0]; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i] = sum += h[i]; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[index[i]] += 1; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i / 2] += 1; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) if (h[i] > 0) h[kept++] = h[i]; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) { if (h[i] < 0) break; h[i] = 0; } UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i] += rand(); UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i] = unseen(h[i]); UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) printf("%f", h[i] *= 2); UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) for (int j = 0; j < 8; ++j) h[i + j] += 1; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) for (int j = 0; j < 8; ++j) h[4 * i + j] += 1; UP(d, h);
  DOWN(h, d); for (int i = 0; i < 3; ++i) h[i] *= 2; UP(d, h);
  DOWN(r[0], d);
  for (int i = 1; i < n; ++i)
    for (int j = 0; j < n; ++j)
      r[i][j] += r[i - 1][j];
  UP(d, r[0]);
}

void noRoundTrip(float *h, float *other, float *d, int n, bool flag) {
  // The host needs the data anyway.
  DOWN(h, d); fwrite(h, 4, n, stdout); for (int i = 0; i < n; ++i) h[i] *= 2; UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i] *= 2; printf("%f", h[1]); UP(d, h);
  // The download is not read.
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i] = i; UP(d, h);
  for (int i = 0; i < n; ++i)
    h[i] *= 2;
  UP(d, h);
  if (flag) {
    DOWN(h, d);
  } else {
    for (int i = 0; i < n; ++i)
      h[i] *= 2;
    UP(d, h);
  }
  DOWN(h, d);
  for (int i = 0; i < n; ++i)
    h[i] *= 2;
  UP(d, other);
}

void resetsBetweenRuns(float *h, float *d, int n) {
  DOWN(h, d);
  for (int i = 0; i < n; ++i)
    h[i] = 0;
  for (int i = 0; i < n; ++i)
    h[i] += i;
  UP(d, h);
}

void mixesInHostData(float *h, float *d, const float *a, const float *b, int n) {
  DOWN(h, d);
  for (int i = 0; i < n; ++i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    h[i] += a[i];
  UP(d, h);
  DOWN(h, d); for (int i = 0; i < n; ++i) h[i] += a[i] * b[i]; UP(d, h);
}

void eachChunkOnce(float *h, float *d, int n) {
  for (int k = 0; k < 8; ++k) {
    float *chunk = h + k * n;
    for (int i = 0; i < n; ++i)
      chunk[i] *= 2;
    UP(d, chunk);
    DOWN(chunk, d);
  }
  for (int k = 0; k < 8; ++k, d += n) {
    DOWN(h + k * n, d);
    for (int i = 0; i < n; ++i)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
      h[k * n + i] *= 2;
    UP(d, h + k * n);
  }
}

void samePartEachRound(float *h, float *d, int n, int halo) {
  for (int k = 0; k < 8; ++k) {
    for (int i = 0; i < n; ++i)
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
      h[halo + i] *= 2;
    UP(d, h + halo);
    DOWN(h + halo, d);
  }
}
