//===- Streams.cpp - Whether the device has work left ---------------------===//

#include "tools/profiler/Streams.h"
#include <algorithm>

namespace gsohc::profiler {

void Streams::addWork(uint32_t Context, CUstream Stream) {
  const Queue Given{Context, Stream};
  const std::scoped_lock Lock(Guard);
  if (std::ranges::find(Working, Given) == Working.end())
    Working.push_back(Given);
}

std::optional<CUresult> Streams::queryLocked(CUcontext Handle,
                                             CUstream Stream) {
  if (NumCaptures)
    return std::nullopt;
  return Driver.ask(Handle, [Stream] { return cuStreamQuery(Stream); });
}

std::optional<CUresult> Streams::query(CUcontext Handle, CUstream Stream) {
  const std::scoped_lock Lock(Guard);
  return queryLocked(Handle, Stream);
}

bool Streams::isBusy(CUcontext Handle, uint32_t Context) {
  const std::scoped_lock Lock(Guard);
  for (size_t I = Working.size(); I-- > 0;) {
    if (Working[I].Context != Context)
      continue;
    const std::optional<CUresult> Answer =
        queryLocked(Handle, Working[I].Stream);
    if (!Answer || Answer == CUDA_ERROR_NOT_READY)
      return Answer.has_value();
    Working.erase(Working.begin() + I);
  }
  return false;
}

void Streams::forget(CUstream Stream) {
  const std::scoped_lock Lock(Guard);
  std::erase_if(Working, [&](const Queue &Q) { return Q.Stream == Stream; });
}

void Streams::forgetAll() {
  const std::scoped_lock Lock(Guard);
  Working.clear();
}

void Streams::beginCapture() {
  const std::scoped_lock Lock(Guard);
  ++NumCaptures;
}

void Streams::endCapture() {
  const std::scoped_lock Lock(Guard);
  NumCaptures -= NumCaptures != 0;
}

} // namespace gsohc::profiler
