//===- DriverCalls.cpp - What the driver's functions do -------------------===//

#include "tools/profiler/DriverCalls.h"
#include <algorithm>
#include <array>

namespace gsohc::profiler {

bool DriverCall::blocks() const {
  const CopyEnd::MemoryKind Slowest = std::max(To.Memory, From.Memory);
  return Does == Role::Wait ||
         (Does == Role::Copy && Slowest != CopyEnd::Device) ||
         (Does == Role::AsyncCopy && Slowest == CopyEnd::Pageable);
}

static CUdeviceptr toAddress(const void *Host) {
  return reinterpret_cast<CUdeviceptr>(Host);
}

/// Adds what only the driver knows, and so runs on its thread.
static CopyEnd lookUp(CopyEnd End, const CopyShape &Shape) {
  unsigned Type = 0;
  CUdeviceptr Start = 0;
  size_t Size = 0;
  std::array Names = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_BUFFER_ID,
      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  std::array<void *, 4> Values = {&Type, &End.Allocation, &Start, &Size};
  if (!End.Address || cuPointerGetAttributes(Names.size(), Names.data(),
                                             Values.data(), End.Address))
    return End;
  if (Type != CU_MEMORYTYPE_DEVICE)
    End.Memory = Type ? CopyEnd::Pinned : CopyEnd::Pageable;
  const size_t Layer = (Shape.Height - 1) * End.RowPitch + Shape.Width;
  const size_t Extent = (Shape.Depth - 1) * End.LayerPitch + Layer;
  // The driver refuses rows or layers that overlap.
  End.IsReadable = Shape.bytes() != 0 && Shape.bytes() <= Extent &&
                   (!Type || Extent <= Start + Size - End.Address);
  return End;
}

/// One end of a copy in two or three dimensions, ahead of its offsets.
static CopyEnd startOfBox(CUmemorytype Type, const void *Host,
                          CUdeviceptr Device, size_t RowPitch) {
  if (Type == CU_MEMORYTYPE_ARRAY)
    return {};
  return {Type == CU_MEMORYTYPE_HOST ? toAddress(Host) : Device, RowPitch};
}

template <typename Description>
static void describeBox(const Description &Box, DriverCall &Call) {
  Call.Shape = {Box.WidthInBytes, Box.Height};
  Call.To =
      startOfBox(Box.dstMemoryType, Box.dstHost, Box.dstDevice, Box.dstPitch);
  Call.From =
      startOfBox(Box.srcMemoryType, Box.srcHost, Box.srcDevice, Box.srcPitch);
  size_t ToLayer = 0, FromLayer = 0;
  if constexpr (requires { Box.Depth; }) {
    Call.Shape.Depth = Box.Depth;
    Call.To.LayerPitch = Box.dstPitch * Box.dstHeight;
    Call.From.LayerPitch = Box.srcPitch * Box.srcHeight;
    ToLayer = Box.dstZ;
    FromLayer = Box.srcZ;
  }
  Call.To = Call.To.at(Box.dstXInBytes, Box.dstY, ToLayer);
  Call.From = Call.From.at(Box.srcXInBytes, Box.srcY, FromLayer);
}

/// The parameters have the same names in all functions.
template <typename Parameters>
static void describeCopy(const Parameters &P, DriverCall &Call) {
  if constexpr (requires { P.ByteCount; }) {
    Call.Shape = {P.ByteCount};
    if constexpr (requires { P.dst; })
      Call.To.Address = P.dst;
    else if constexpr (requires { P.dstDevice; })
      Call.To.Address = P.dstDevice;
    else if constexpr (requires { P.dstHost; })
      Call.To.Address = toAddress(P.dstHost);

    if constexpr (requires { P.src; })
      Call.From.Address = P.src;
    else if constexpr (requires { P.srcDevice; })
      Call.From.Address = P.srcDevice;
    else if constexpr (requires { P.srcHost; })
      Call.From.Address = toAddress(P.srcHost);
  } else if constexpr (requires { P.pCopy; }) {
    if (P.pCopy)
      describeBox(*P.pCopy, Call);
  }
}

template <typename Parameters>
static DriverCall describe(Role Does, const CUpti_CallbackData &Data,
                           DriverThread &Driver) {
  const auto &P = *static_cast<const Parameters *>(Data.functionParams);
  CUstream Stream = nullptr;
  if constexpr (requires { P.hStream; })
    Stream = P.hStream;
  else if constexpr (requires { P.config; })
    Stream = P.config ? P.config->hStream : nullptr;
  DriverCall Call{Does};
  if (Stream && Stream != CU_STREAM_PER_THREAD)
    Call.Stream = Stream;
  describeCopy(P, Call);
  if (!Call.isCopy())
    return Call;
  auto Complete = [Call] {
    DriverCall Known = Call;
    Known.To = lookUp(Call.To, Call.Shape);
    Known.From = lookUp(Call.From, Call.Shape);
    return Known;
  };
  return Driver.ask(Data.context, Complete).value_or(Call);
}

std::vector<CUpti_CallbackId> knownCalls() {
  return {
#define CALL(Name, Does) CUPTI_DRIVER_TRACE_CBID_##Name,
#define STREAM_CALL(Name, Suffix, Does)                                        \
  CALL(Name, Does) CALL(Name##Suffix, Does)
#include "tools/profiler/DriverCalls.def"
      CUPTI_DRIVER_TRACE_CBID_cuStreamDestroy_v2};
}

DriverCall describeCall(CUpti_CallbackId Id, const CUpti_CallbackData &Data,
                        DriverThread &Driver) {
  switch (Id) {
#define CALL(Name, Does)                                                       \
  case CUPTI_DRIVER_TRACE_CBID_##Name:                                         \
    return {Role::Does};
#define STREAM_CALL(Name, Suffix, Does)                                        \
  case CUPTI_DRIVER_TRACE_CBID_##Name:                                         \
    return describe<Name##_params>(Role::Does, Data, Driver);                  \
  case CUPTI_DRIVER_TRACE_CBID_##Name##Suffix:                                 \
    return describe<Name##Suffix##_params>(Role::Does, Data, Driver);
#include "tools/profiler/DriverCalls.def"
  case CUPTI_DRIVER_TRACE_CBID_cuStreamDestroy_v2:
    return describe<cuStreamDestroy_v2_params>(Role::DestroyStream, Data,
                                               Driver);
  default:
    return {};
  }
}

} // namespace gsohc::profiler
