//===- FakeCuda.cpp - The runtime, the driver and CUPTI, without a GPU ----===//
///
/// \file
/// Enough of each for the profiler library to run. Device memory is on the
/// host. A launch does nothing but keep its stream busy until the next wait, or
/// for a few queries. A call that would break a real program aborts, and so
/// does a call to the driver from a callback.
///
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <cupti.h>
#include <dlfcn.h>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace {

struct Allocation {
  size_t Size = 0;
  unsigned long long Id = 0;
  /// A CUmemorytype, or 0 for memory that the driver does not know.
  unsigned Type = 0;
};

struct Machine {
  CUpti_CallbackFunc Callback = nullptr;
  std::set<CUpti_CallbackId> DriverCallbacks;
  std::set<CUpti_ActivityKind> Activities;
  CUpti_TimestampCallbackFunc Clock = nullptr;
  CUpti_BuffersCallbackRequestFunc RequestBuffer = nullptr;
  CUpti_BuffersCallbackCompleteFunc CompleteBuffer = nullptr;

  std::mutex Guard;
  std::map<CUdeviceptr, Allocation, std::greater<>> Memory;
  unsigned long long NumAllocations = 0;
  /// How many more queries find each stream busy.
  std::map<CUstream, unsigned> Busy;
  /// A host function holds up every stream.
  std::atomic<unsigned> NumHostFunctions = 0;
  std::set<CUstream> Destroyed;
  bool IsCapturing = false;
  /// One size for all keeps a buffer easy to walk.
  union Record {
    CUpti_ActivityKernel9 Kernel;
    CUpti_ActivityJit Jit;
    CUpti_ActivityMemcpyPtoP4 PeerCopy;
  };
  std::vector<Record> Records;
};

} // namespace

static Machine &State = *new Machine;
static std::atomic<uint32_t> NumCorrelations;
static thread_local uint32_t Correlation;
static thread_local bool IsInCallback;
static constexpr unsigned QueriesPerTask = 3;

static std::unique_lock<std::mutex> enterDriver() {
  if (IsInCallback)
    std::abort();
  return std::unique_lock(State.Guard);
}

static void callBack(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                     const CUpti_CallbackData &Data) {
  static const bool HoldsLock = std::getenv("FAKE_CUDA_LOCKS_IN_CALLBACKS");
  std::unique_lock Lock = enterDriver();
  if (!HoldsLock)
    Lock.unlock();
  IsInCallback = true;
  State.Callback(nullptr, Domain, Id, &Data);
  IsInCallback = false;
}

static void awaitHostFunctions() {
  while (State.NumHostFunctions)
    std::this_thread::yield();
}

template <typename Function>
static CUresult traced(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                       const char *Name, const void *Parameters,
                       Function Body) {
  CUresult Result = CUDA_SUCCESS;
  CUpti_CallbackData Data{CUPTI_API_ENTER, Name, Parameters, &Result};
  Data.contextUid = 1;
  Data.correlationId = Correlation;
  const bool IsOn = State.Callback && (Domain == CUPTI_CB_DOMAIN_RUNTIME_API ||
                                       State.DriverCallbacks.contains(Id));
  if (IsOn)
    callBack(Domain, Id, Data);
  Result = Body();
  Data.callbackSite = CUPTI_API_EXIT;
  if (IsOn)
    callBack(Domain, Id, Data);
  return Result;
}

template <typename Function>
static CUresult driverCall(CUpti_CallbackId Id, const char *Name,
                           const void *Parameters, Function Body) {
  return traced(CUPTI_CB_DOMAIN_DRIVER_API, Id, Name, Parameters, [&] {
    const auto Lock = enterDriver();
    if constexpr (std::is_void_v<decltype(Body())>)
      return Body(), CUDA_SUCCESS;
    else
      return Body();
  });
}

#define DRIVER_CALL(Name, Parameters, ...)                                     \
  driverCall(CUPTI_DRIVER_TRACE_CBID_##Name, #Name, Parameters, __VA_ARGS__)

template <typename Function>
static cudaError_t runtimeCall(const char *Name, Function Body) {
  static const CUresult Started = cuInit(0);
  if (Started)
    return cudaErrorNoDevice;
  Correlation = ++NumCorrelations;
  return static_cast<cudaError_t>(
      traced(CUPTI_CB_DOMAIN_RUNTIME_API, 0, Name, nullptr, [&] {
        [[maybe_unused]] static const CUresult Created =
            DRIVER_CALL(cuDevicePrimaryCtxRetain, nullptr, [] {});
        return Body();
      }));
}

static CUdeviceptr address(const void *Pointer) {
  return reinterpret_cast<CUdeviceptr>(Pointer);
}

static CUstream named(CUstream Stream) {
  return Stream ? Stream : CU_STREAM_LEGACY;
}

static std::pair<CUdeviceptr, Allocation> findAllocation(CUdeviceptr Address) {
  const auto Found = State.Memory.lower_bound(Address);
  if (Found == State.Memory.end() ||
      Address - Found->first >= Found->second.Size)
    return {};
  return *Found;
}

/// Memory is never given back, so that an address can be used again.
static std::multimap<size_t, void *> &Freed =
    *new std::multimap<size_t, void *>;

static void allocate(void **Pointer, size_t Size, CUmemorytype Type) {
  const auto Old = Freed.extract(Size);
  *Pointer = Old ? Old.mapped() : std::calloc(1, Size);
  State.Memory[address(*Pointer)] = {Size, ++State.NumAllocations, Type};
}

static CUresult copy(void *To, const void *From, size_t Size) {
  for (const CUdeviceptr End : {address(To), address(From)})
    if (const auto [Start, Found] = findAllocation(End);
        !End || (Start && End + Size > Start + Found.Size))
      return CUDA_ERROR_INVALID_VALUE;
  std::memmove(To, From, Size);
  return CUDA_SUCCESS;
}

static CUresult copyRows(void *To, size_t ToPitch, const void *From,
                         size_t FromPitch, size_t Width, size_t Height) {
  for (size_t Row = 0; Row < Height; ++Row)
    if (const CUresult Failure =
            copy(static_cast<char *>(To) + Row * ToPitch,
                 static_cast<const char *>(From) + Row * FromPitch, Width))
      return Failure;
  return CUDA_SUCCESS;
}

template <typename Activity> static void addActivity(Activity Done) {
  if (!State.Activities.contains(Done.kind))
    return;
  Done.correlationId = Correlation;
  Done.start = State.Clock();
  while ((Done.end = State.Clock()) == Done.start)
    ;
  std::memcpy(&State.Records.emplace_back(), &Done, sizeof(Done));
}

// The names and the parameters are NVIDIA's.
// NOLINTBEGIN(*-identifier-naming,*-reserved-identifier,*-no-int-to-ptr)
extern "C" {

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *,
                           CUpti_CallbackFunc Callback, void *) {
  if (std::getenv("FAKE_CUDA_HAS_PROFILER"))
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  State.Callback = Callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle,
                                CUpti_CallbackDomain, CUpti_CallbackId Id) {
  State.DriverCallbacks.insert(Id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle,
                              CUpti_CallbackDomain) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetStreamIdEx(CUcontext, CUstream, uint8_t, uint32_t *Id) {
  *Id = 1;
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc Clock) {
  State.Clock = Clock;
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc Request,
                               CUpti_BuffersCallbackCompleteFunc Complete) {
  State.RequestBuffer = Request;
  State.CompleteBuffer = Complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind Kind) {
  State.Activities.insert(Kind);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t) {
  for (const Machine::Record &Next : State.Records) {
    uint8_t *Buffer = nullptr;
    size_t Size = 0, MaxRecords = 0;
    State.RequestBuffer(&Buffer, &Size, &MaxRecords);
    std::memcpy(Buffer, &Next, sizeof(Next));
    State.CompleteBuffer(nullptr, 0, Buffer, Size, sizeof(Next));
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *Buffer, size_t,
                                       CUpti_Activity **Record) {
  if (*Record)
    return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *Record = reinterpret_cast<CUpti_Activity *>(Buffer);
  return CUPTI_SUCCESS;
}

CUresult cuInit(unsigned) {
  if (const char *Devices = std::getenv("CUDA_VISIBLE_DEVICES");
      Devices && !*Devices)
    return CUDA_ERROR_NO_DEVICE;
  if (const char *Path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(
        dlsym(dlopen(Path, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext) {
  const auto Lock = enterDriver();
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned Count, CUpointer_attribute *Names,
                                void **Values, CUdeviceptr Address) {
  const auto Lock = enterDriver();
  const auto [Start, Found] = findAllocation(Address);
  for (unsigned I = 0; I < Count; ++I)
    if (Names[I] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      *static_cast<unsigned *>(Values[I]) = Found.Type;
    else if (Names[I] == CU_POINTER_ATTRIBUTE_BUFFER_ID)
      *static_cast<unsigned long long *>(Values[I]) = Found.Id;
    else if (Names[I] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
      *static_cast<CUdeviceptr *>(Values[I]) = Start;
    else if (Names[I] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      *static_cast<size_t *>(Values[I]) = Found.Size;
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **Pointer, size_t Size, unsigned) {
  return DRIVER_CALL(cuMemHostAlloc, nullptr,
                     [&] { allocate(Pointer, Size, CU_MEMORYTYPE_HOST); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *Box, CUstream Stream) {
  const cuMemcpy2DAsync_v2_params P{Box, Stream};
  return DRIVER_CALL(cuMemcpy2DAsync_v2, &P, [&] {
    return copyRows(Box->dstHost, Box->dstPitch,
                    reinterpret_cast<void *>(Box->srcDevice), Box->srcPitch,
                    Box->WidthInBytes, Box->Height);
  });
}

CUresult cuStreamCreate(CUstream *Stream, unsigned) {
  const auto Lock = enterDriver();
  *Stream = reinterpret_cast<CUstream>(new char);
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream Stream) {
  const auto Lock = enterDriver();
  if (State.IsCapturing || State.Destroyed.contains(Stream))
    std::abort();
  unsigned &Left = State.Busy[Stream];
  if (!Left && !State.NumHostFunctions)
    return CUDA_SUCCESS;
  Left -= Left != 0;
  return CUDA_ERROR_NOT_READY;
}

CUresult cuStreamSynchronize(CUstream Stream) {
  const cuStreamSynchronize_params P{Stream};
  return DRIVER_CALL(cuStreamSynchronize, &P, [&] {
    if (State.IsCapturing)
      std::abort();
    awaitHostFunctions();
    State.Busy.erase(named(Stream));
  });
}

cudaError_t cudaDeviceSynchronize() {
  return runtimeCall(__func__, [] {
    return DRIVER_CALL(cuCtxSynchronize, nullptr, [] {
      awaitHostFunctions();
      State.Busy.clear();
    });
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t Stream) {
  return runtimeCall(__func__, [&] { return cuStreamSynchronize(Stream); });
}

cudaError_t cudaMalloc(void **Pointer, size_t Size) {
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuMemAlloc_v2, nullptr,
                       [&] { allocate(Pointer, Size, CU_MEMORYTYPE_DEVICE); });
  });
}

cudaError_t cudaHostAlloc(void **Pointer, size_t Size, unsigned) {
  return runtimeCall(__func__,
                     [&] { return cuMemHostAlloc(Pointer, Size, 0); });
}

cudaError_t cudaFree(void *Pointer) {
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuMemFree_v2, nullptr, [&] {
      Freed.emplace(State.Memory.extract(address(Pointer)).mapped().Size,
                    Pointer);
      State.Busy.clear();
    });
  });
}

cudaError_t cudaMemcpy(void *To, const void *From, size_t Size,
                       cudaMemcpyKind) {
  const cuMemcpy_params P{address(To), address(From), Size};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuMemcpy, &P, [&] {
      State.Busy.erase(CU_STREAM_LEGACY);
      return copy(To, From, Size);
    });
  });
}

/// The variable that stands for the symbol on the host is its memory.
cudaError_t cudaMemcpyToSymbol(const void *Symbol, const void *From,
                               size_t Size, size_t Offset,
                               cudaMemcpyKind Kind) {
  return cudaMemcpy(static_cast<char *>(const_cast<void *>(Symbol)) + Offset,
                    From, Size, Kind);
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Size,
                            cudaMemcpyKind, cudaStream_t Stream) {
  const cuMemcpyAsync_params P{address(To), address(From), Size, Stream};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuMemcpyAsync, &P, [&] {
      State.Busy[named(Stream)] = QueriesPerTask;
      return copy(To, From, Size);
    });
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *Upload) {
  const cudaPitchedPtr &To = Upload->dstPtr, &From = Upload->srcPtr;
  const CUDA_MEMCPY3D Box{.srcZ = Upload->srcPos.z,
                          .srcMemoryType = CU_MEMORYTYPE_HOST,
                          .srcHost = From.ptr,
                          .srcPitch = From.pitch,
                          .srcHeight = From.ysize,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = address(To.ptr),
                          .dstPitch = To.pitch,
                          .dstHeight = To.ysize,
                          .WidthInBytes = Upload->extent.width,
                          .Height = Upload->extent.height,
                          .Depth = Upload->extent.depth};
  const cuMemcpy3D_v2_params P{&Box};
  auto Layer = [](const cudaPitchedPtr &End, size_t Z) {
    return static_cast<char *>(End.ptr) + Z * End.pitch * End.ysize;
  };
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuMemcpy3D_v2, &P, [&] {
      for (size_t Z = 0; Z < Box.Depth; ++Z)
        copyRows(Layer(To, Z), To.pitch, Layer(From, Box.srcZ + Z), From.pitch,
                 Box.WidthInBytes, Box.Height);
    });
  });
}

cudaError_t cudaMemcpyPeer(void *To, int, const void *From, int, size_t Size) {
  const cuMemcpyPeer_params P{address(To), nullptr, address(From), nullptr,
                              Size};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuMemcpyPeer, &P, [&] {
      addActivity(CUpti_ActivityMemcpyPtoP4{.kind = CUPTI_ACTIVITY_KIND_MEMCPY2,
                                            .streamId = 7});
      return copy(To, From, Size);
    });
  });
}

cudaError_t cudaMemset(void *To, int Value, size_t Size) {
  const cuMemsetD8_v2_params P{};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuMemsetD8_v2, &P,
                       [&] { std::memset(To, Value, Size); });
  });
}

cudaError_t cudaStreamCreate(cudaStream_t *Stream) {
  return runtimeCall(__func__, [&] { return cuStreamCreate(Stream, 0); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Stream, unsigned) {
  return cudaStreamCreate(Stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t Stream) {
  const cuStreamDestroy_v2_params P{Stream};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuStreamDestroy_v2, &P,
                       [&] { State.Destroyed.insert(Stream); });
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t Stream, cudaStreamCaptureMode) {
  const cuStreamBeginCapture_v2_params P{Stream};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuStreamBeginCapture_v2, &P,
                       [] { State.IsCapturing = true; });
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t Stream, cudaGraph_t *) {
  const cuStreamEndCapture_params P{Stream};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuStreamEndCapture, &P,
                       [] { State.IsCapturing = false; });
  });
}

cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
                             cudaStream_t Stream) {
  const cuLaunchKernel_params P{.hStream = Stream};
  return runtimeCall(__func__, [&] {
    [[maybe_unused]] static const CUresult Loaded =
        DRIVER_CALL(cuLibraryLoadData, nullptr, [] {
          addActivity(CUpti_ActivityJit{
              .kind = CUPTI_ACTIVITY_KIND_JIT,
              .jitOperationType = CUPTI_ACTIVITY_JIT_OPERATION_COMPILE});
        });
    return DRIVER_CALL(cuLaunchKernel, &P, [&] {
      State.Busy[named(Stream)] = QueriesPerTask;
      addActivity(
          CUpti_ActivityKernel9{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                .streamId = 7,
                                .name = "_Z6kernelv"});
    });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t Stream, cudaHostFn_t Function,
                               void *Data) {
  const cuLaunchHostFunc_params P{Stream};
  return runtimeCall(__func__, [&] {
    return DRIVER_CALL(cuLaunchHostFunc, &P, [&] {
      ++State.NumHostFunctions;
      std::thread([=] {
        Function(Data);
        --State.NumHostFunctions;
      }).detach();
    });
  });
}

// What nvcc's launch stubs call.
static thread_local cudaStream_t LaunchStream;
void **__cudaRegisterFatBinary(void *) { return nullptr; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}
void __cudaInitModule() {}
cudaError_t __cudaGetKernel() { return cudaSuccess; }

unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t Stream) {
  LaunchStream = Stream;
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *, dim3 *, size_t *,
                                       cudaStream_t *Stream) {
  *Stream = LaunchStream;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(void *Kernel, dim3 Grid, dim3 Block,
                               void **Arguments, size_t Shared,
                               cudaStream_t Stream) {
  return cudaLaunchKernel(Kernel, Grid, Block, Arguments, Shared, Stream);
}
}
// NOLINTEND(*-identifier-naming,*-reserved-identifier,*-no-int-to-ptr)
