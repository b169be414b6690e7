//===- Transfers.cpp - Finding copies that change nothing -----------------===//

#include "tools/profiler/Transfers.h"
#include "llvm/Support/xxhash.h"

namespace gsohc::profiler {

static constexpr size_t PieceSize = 1 << 20;

/// Where the host can read the first rows of \p End.
std::optional<CopyEnd> Transfers::fetch(const CopyEnd &End,
                                        const CopyShape &Piece,
                                        const Reader &Means) {
  if (End.Memory != CopyEnd::Device)
    return End;
  const CUDA_MEMCPY2D Rows{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = End.Address,
                           .srcPitch =
                               Piece.Height == 1 ? Piece.Width : End.RowPitch,
                           .dstMemoryType = CU_MEMORYTYPE_HOST,
                           .dstHost = Means.Buffer,
                           .dstPitch = Piece.Width,
                           .WidthInBytes = Piece.Width,
                           .Height = Piece.Height};
  auto Download = [Rows, Stream = Means.Stream] {
    return !cuMemcpy2DAsync(&Rows, Stream) && !cuStreamSynchronize(Stream);
  };
  if (!Driver.ask(Means.Context, Download).value_or(false))
    return std::nullopt;
  return CopyEnd{reinterpret_cast<CUdeviceptr>(Means.Buffer), Piece.Width};
}

static uint64_t hashRows(uint64_t Hash, const CopyEnd &OnHost,
                         const CopyShape &Piece) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto *Row = reinterpret_cast<const uint8_t *>(OnHost.Address);
  for (size_t Y = 0; Y < Piece.Height; ++Y, Row += OnHost.RowPitch) {
    const uint64_t Both[] = {Hash, llvm::xxh3_64bits({Row, Piece.Width})};
    Hash = llvm::xxh3_64bits(
        {reinterpret_cast<const uint8_t *>(Both), sizeof(Both)});
  }
  return Hash;
}

/// Hashes a piece at a time, so that little pinned memory is needed. A piece is
/// several short rows, or part of a long one.
std::optional<uint64_t> Transfers::hash(const CopyEnd &End,
                                        const CopyShape &Shape,
                                        const Reader &Means) {
  const size_t Width = std::min(Shape.Width, PieceSize);
  const size_t Height = PieceSize / Width;
  uint64_t Hash = 0;
  for (size_t Z = 0; Z < Shape.Depth; ++Z)
    for (size_t Y = 0; Y < Shape.Height; Y += Height)
      for (size_t X = 0; X < Shape.Width; X += Width) {
        const CopyShape Piece{std::min(Width, Shape.Width - X),
                              std::min(Height, Shape.Height - Y)};
        const std::optional<CopyEnd> OnHost =
            fetch(End.at(X, Y, Z), Piece, Means);
        if (!OnHost)
          return std::nullopt;
        Hash = hashRows(Hash, *OnHost, Piece);
      }
  return Hash;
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
  auto Hash = [&](const CopyEnd &End) { return hash(End, Copy.Shape, *Means); };
  const std::optional<uint64_t> Data = Means ? Hash(Copy.From) : std::nullopt;
  if (!Data)
    return false;

  const Range To{Copy.To, Copy.Shape}, From{Copy.From, Copy.Shape};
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
