// Applies a table of settings to a field, one row in each step.
//
// The upload of a row waits for the kernel of the step before.

#include "support.h"

constexpr int Cells = 1 << 16, Steps = 2000, Settings = 16;

static __global__ void apply(float *Field, const float *Row) {
  Field[threadNumber()] += Row[threadNumber() % Settings];
}

int main() {
  float *Field, *Row, Table[Steps][Settings], First;
  for (int Step = 0; Step < Steps; ++Step)
    for (int Column = 0; Column < Settings; ++Column)
      Table[Step][Column] = uniform(Step * Settings + Column);
  CHECK(cudaMalloc(&Field, Cells * sizeof(float)));
  CHECK(cudaMalloc(&Row, sizeof Table[0]));
  CHECK(cudaMemset(Field, 0, Cells * sizeof(float)));
  measure("time", [Field, Row, &Table] {
    for (const auto &Next : Table) {
      CHECK(cudaMemcpy(Row, Next, sizeof Next, cudaMemcpyHostToDevice));
      apply<<<Cells / Threads, Threads>>>(Field, Row);
    }
  });
  CHECK(cudaMemcpy(&First, Field, sizeof First, cudaMemcpyDeviceToHost));
  std::printf("first %.3f\n", First);
}
