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
static CopyEnd lookUp(CUdeviceptr Address, size_t BytesInARow) {
  CopyEnd End{Address};
  unsigned Type = 0;
  CUdeviceptr Start = 0;
  size_t Size = 0;
  std::array Names = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_BUFFER_ID,
      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  std::array<void *, 4> Values = {&Type, &End.Allocation, &Start, &Size};
  if (!Address || cuPointerGetAttributes(Names.size(), Names.data(),
                                         Values.data(), Address))
    return End;
  if (Type != CU_MEMORYTYPE_DEVICE)
    End.Memory = Type ? CopyEnd::Pinned : CopyEnd::Pageable;
  End.IsContiguous =
      BytesInARow && (!Type || BytesInARow <= Start + Size - Address);
  return End;
}

/// One end of a copy in two or three dimensions.
static CUdeviceptr addressOf(CUmemorytype Type, const void *Host,
                             CUdeviceptr Device) {
  if (Type == CU_MEMORYTYPE_ARRAY)
    return 0;
  return Type == CU_MEMORYTYPE_HOST ? toAddress(Host) : Device;
}

/// The parameters have the same names in all functions. Returns how many of
/// the bytes are in a row.
template <typename Parameters>
static size_t describeCopy(const Parameters &P, DriverCall &Call) {
  if constexpr (requires { P.ByteCount; }) {
    Call.Bytes = P.ByteCount;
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
    return Call.Bytes;
  } else if constexpr (requires { P.pCopy; }) {
    if (!P.pCopy)
      return 0;
    const auto &Box = *P.pCopy;
    Call.Bytes = Box.WidthInBytes * Box.Height;
    if constexpr (requires { Box.Depth; })
      Call.Bytes *= Box.Depth;
    Call.To.Address = addressOf(Box.dstMemoryType, Box.dstHost, Box.dstDevice);
    Call.From.Address =
        addressOf(Box.srcMemoryType, Box.srcHost, Box.srcDevice);
  }
  return 0;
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
  const size_t BytesInARow = describeCopy(P, Call);
  if (!Call.isCopy())
    return Call;
  auto Complete = [Call, BytesInARow] {
    DriverCall Known = Call;
    Known.To = lookUp(Call.To.Address, BytesInARow);
    Known.From = lookUp(Call.From.Address, BytesInARow);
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
