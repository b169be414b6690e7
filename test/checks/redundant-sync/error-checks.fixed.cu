#include "common.h"
#include <cassert>
#include <cstdarg>
#include <stdexcept>

#define BRACED(call) { if ((call) != cudaSuccess) abort(); }
#define OVER_TEMPLATE(call) verify((call), #call, __LINE__)

template <typename T> void verify(T result, const char *text, int line) {
  if (result) {
    fprintf(stderr, "%d: %s\n", line, text);
    exit(1);
  }
}

static void raise(cudaError_t result) {
  if (result != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(result));
}

static int braceMacro(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  work(other);
  BRACED(cudaDeviceSynchronize())
  return p[0] + other[0];
}

static int macroOverTemplate(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  work(other);
  OVER_TEMPLATE(cudaDeviceSynchronize());
  return p[0] + other[0];
}

static int throwingFunction(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  work(other);
  raise(cudaDeviceSynchronize());
  return p[0] + other[0];
}

static int statusVariable(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  work(other);
  cudaError_t result = cudaDeviceSynchronize();
  if (result != cudaSuccess)
    return 1;
  return p[0] + other[0];
}

static int keepStatusThatIsPrinted(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaError_t result = cudaDeviceSynchronize();
  printf("%s\n", cudaGetErrorString(result));
  return download(d);
}

static int keepAssertion(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return download(d);
}

static int keepCheckThatGuardsEarlierResults(int n) {
  int *d = deviceInts(), early[N], late[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(early, d, BYTES, cudaMemcpyDeviceToHost);
  fill<<<1, N>>>(d);
  cudaMemcpy(late, d, BYTES, cudaMemcpyDeviceToHost);
  CHECK(cudaGetLastError());
  work(early);
  return early[0] + late[0];
}

static int keepCheckAheadOfElapsedTime(int n) {
  int *d = deviceInts(), host[N];
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  fill<<<1, N>>>(d);
  cudaEventRecord(stop);
  CHECK(cudaEventSynchronize(stop));
  cudaMemcpy(host, d, BYTES, cudaMemcpyDeviceToHost);
  float elapsed;
  cudaEventElapsedTime(&elapsed, start, stop);
  return download(d) + elapsed;
}

static int keepOnlyCheckOfItsDevice(int n) {
  int *d = deviceInts(), host[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(host, d, BYTES, cudaMemcpyDeviceToHost);
  cudaSetDevice(1);
  fill<<<1, N>>>(deviceInts());
  CHECK(cudaDeviceSynchronize());
  cudaSetDevice(0);
  CHECK(cudaDeviceSynchronize());
  cudaMemcpy(host, d, BYTES, cudaMemcpyDeviceToHost);
  return 0;
}

static void fail(const char *format, ...) {
  char text[128];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  throw std::runtime_error(text);
}

static void raiseFormatted(cudaError_t result) {
  if (result != cudaSuccess)
    fail("%d: %s", result, cudaGetErrorString(result));
}

void throwsToUnseenCallers(int *d, int n) {
  raiseFormatted(cudaDeviceSynchronize());
  fill<<<1, N>>>(d);
  for (int i = 0; i < n; ++i) {
    fill<<<1, N>>>(d);
  }
  fill<<<1, N>>>(d);
  raiseFormatted(cudaDeviceSynchronize());
}

static void raiseStatus(cudaError_t result) {
  if (result != cudaSuccess)
    throw result;
}

void keepAheadOfAnotherCallThatThrows(int *p, int **more) {
  raiseStatus(cudaDeviceSynchronize());
  int *allocated;
  fill<<<1, N>>>(p);
  raiseStatus(cudaDeviceSynchronize());
  raiseStatus(cudaMalloc(&allocated, BYTES));
  fill<<<1, N>>>(allocated);
  raiseStatus(cudaDeviceSynchronize());
  *more = allocated;
}

static void report(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}

static int variadicLog(int n) {
  int *d = deviceInts();
  report("%d", n);
  fill<<<1, N>>>(d);
  puts("launched");
  return download(d);
}

static int keepVariadicLogOfTheResult(int n) {
  int *p = pinnedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  report("%s", reinterpret_cast<char *>(p));
  return download(deviceInts());
}

int main(int n, char **) {
  switch (n) {
  case 1: return braceMacro(n);
  case 2: return macroOverTemplate(n);
  case 3: return throwingFunction(n);
  case 4: return statusVariable(n);
  case 5: return keepStatusThatIsPrinted(n);
  case 6: return keepAssertion(n);
  case 7: return keepCheckThatGuardsEarlierResults(n);
  case 8: return keepCheckAheadOfElapsedTime(n);
  case 9: return keepOnlyCheckOfItsDevice(n);
  case 10: return variadicLog(n);
  case 11: return keepVariadicLogOfTheResult(n);
  }
}
