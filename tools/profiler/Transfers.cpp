//===- Transfers.cpp - Finding copies that change nothing -----------------===//

#include "tools/profiler/Transfers.h"
#include "llvm/Support/xxhash.h"

namespace gsohc::profiler {

static constexpr size_t PieceSize = 1 << 20;

/// Hashes a piece at a time, so that little pinned memory is needed.
std::optional<uint64_t> Transfers::hash(const CopyEnd &End, size_t Bytes,
                                        const Reader &Means) {
  std::vector<uint64_t> Hashes;
  for (size_t Done = 0; Done < Bytes; Done += PieceSize) {
    const size_t Size = std::min(PieceSize, Bytes - Done);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const void *Piece = reinterpret_cast<void *>(End.Address + Done);
    if (End.Memory == CopyEnd::Device) {
      auto Download = [Means, From = End.Address + Done, Size] {
        return !cuMemcpyDtoHAsync(Means.Buffer, From, Size, Means.Stream) &&
               !cuStreamSynchronize(Means.Stream);
      };
      if (!Driver.ask(Means.Context, Download).value_or(false))
        return std::nullopt;
      Piece = Means.Buffer;
    }
    Hashes.push_back(
        llvm::xxh3_64bits({static_cast<const uint8_t *>(Piece), Size}));
  }
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(Hashes.data()),
                            Hashes.size() * sizeof(uint64_t)});
}

const Transfers::Reader *Transfers::readerFor(CUcontext Handle,
                                              uint32_t Context) {
  auto Create = [this, Handle] {
    Reader Made{Handle};
    uint32_t Number = 0;
    if (!cuStreamCreate(&Made.Stream, CU_STREAM_NON_BLOCKING) &&
        !cuMemHostAlloc(&Made.Buffer, PieceSize, 0) &&
        !cuptiGetStreamIdEx(Handle, Made.Stream, 0, &Number)) {
      const std::scoped_lock Lock(NumbersGuard);
      StreamNumbers.insert(Number);
    }
    return Made;
  };
  const auto [Entry, IsNew] = Readers.try_emplace(Context);
  Reader &Made = Entry->second;
  if (IsNew)
    Made = Driver.ask(Handle, Create).value_or(Reader());
  return Made.Buffer ? &Made : nullptr;
}

bool Transfers::isRepeat(const DriverCall &Copy, CUcontext Handle,
                         uint32_t Context) {
  const std::scoped_lock Lock(Guard);
  const Reader *Means = readerFor(Handle, Context);
  auto Hash = [&](const CopyEnd &End) { return hash(End, Copy.Bytes, *Means); };
  const std::optional<uint64_t> Data = Means ? Hash(Copy.From) : std::nullopt;
  if (!Data)
    return false;

  const Range To{Copy.To.Allocation, Copy.To.Address, Copy.Bytes};
  const Range From{Copy.From.Allocation, Copy.From.Address, Copy.Bytes};
  const auto Earlier = Copied.find(To);
  const bool WasThere = Earlier != Copied.end() && Earlier->second == *Data;
  Copied[To] = Copied[From] = *Data;
  return WasThere && Hash(Copy.To) == Data;
}

bool Transfers::ownsStream(uint32_t Number) {
  const std::scoped_lock Lock(NumbersGuard);
  return StreamNumbers.contains(Number);
}

} // namespace gsohc::profiler
