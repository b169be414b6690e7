// RUN: %check_cuda_tidy %s --checks=cuda-missed-parallelization
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

void assigned(thrust::device_vector<float> &d, int n) {
  thrust::host_vector<float> h = d;
  for (int i = 0; i < n; ++i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    h[i] *= 2;
  d = h;
}

void copied(thrust::device_vector<float> &d, std::vector<float> &h) {
  thrust::copy(d.begin(), d.end(), h.begin());
  for (size_t i = 0; i < h.size(); ++i)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the iterations of this host loop are independent; as a kernel, it would save the round trip that downloads 'h' and uploads it again [cuda-missed-parallelization]
    h[i] *= 2;
  thrust::copy(h.begin(), h.end(), d.begin());
}

void staysOnTheHost(thrust::host_vector<float> &other, int n) {
  thrust::host_vector<float> h = other;
  for (int i = 0; i < n; ++i)
    h[i] *= 2;
  other = h;
}
