// RUN: %check_cuda_tidy %s --checks=cuda-unpinned-transfer
#include "common.h"

constexpr auto Down = cudaMemcpyDeviceToHost;

struct Probe {
  virtual void sample(int *state) = 0;
};

struct Total : Probe {
  explicit Total(int count) : count(count), blocks((count + N - 1) / N), host(new int[count]) {}
  void sample(int *state) override {
    fill<<<blocks, N>>>(state);
    cudaMemcpy(host, state, count * sizeof(int), Down);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: 'probe.host' is large, pageable and copied again and again, so the driver stages it each time; pin it [cuda-unpinned-transfer]
    for (int i = 0; i < count; ++i)
      sum += host[i];
  }
  int count, blocks, *host, sum = 0;
};

static void nowAndThen(Probe &probe, int *state, int steps, int period) {
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    if (step % period == 0)
      probe.sample(state);
  }
}

static int volumes(int *state, int **hosts, int x, int y, int z, int steps) {
  int sum = 0;
  for (int step = 0; step < steps; ++step) {
    fill<<<1, N>>>(state);
    for (int part = 0; part < x; ++part)
      cudaMemcpy(hosts[part], state, sizeof(int) * x * y * z, Down);
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: 'hosts' is large, pageable and copied again and again, so the driver stages it each time; pin it [cuda-unpinned-transfer]
    sum += hosts[0][0];
  }
  return sum;
}

static int fineOnce(int *state, int *host, int count, int steps) {
  int sum = 0;
  for (int step = 0; step < steps; ++step) {
    fill<<<(count + N - 1) / N, N>>>(state);
    if (step == 0)
      cudaMemcpy(host, state, count * sizeof(int), Down);
    sum += *host;
  }
  return sum;
}

static int fineForEachPart(int *state, int *host, int count, int steps) {
  int sum = 0;
  for (int step = 0; step < steps; ++step) {
    fill<<<(count + N - 1) / N, N>>>(state);
    if (step % 10 == 0)
      cudaMemcpy(host + step * count, state, count * sizeof(int), Down);
    sum += *host;
  }
  return sum;
}

int main(int n, char **words) {
  int *state = deviceInts(), *hosts[] = {new int[n]};
  Total total(n);
  nowAndThen(total, state, 9 * n, n);
  return total.sum + volumes(state, hosts, n, atoi(words[1]), atoi(words[2]), 9 * n) +
         fineOnce(state, new int[n], n, 9 * n) + fineForEachPart(state, new int[n], n, 9 * n);
}
