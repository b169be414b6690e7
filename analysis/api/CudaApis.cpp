//===- CudaApis.cpp - The runtime and driver APIs -------------------------===//
///
/// \file
/// A function without a row is analyzed from its body, and may do anything if
/// it has none. That is right for graphics interop and for graphs that are
/// built node by node, so they are left out on purpose.
///
//===----------------------------------------------------------------------===//

#include "analysis/api/ApiTable.h"

namespace gsohc {

const llvm::StringRef CudaApis =
    // Waits. A query is a wait on one branch only, and a way to measure time.
    R"(
cudaDeviceSynchronize cudaThreadSynchronize cuCtxSynchronize = device-sync;
cudaStreamSynchronize cuStreamSynchronize = stream-sync stream;
cudaEventSynchronize cuEventSynchronize = event-sync event;
cudaStreamQuery cuStreamQuery = signal,queries stream;
cudaEventQuery cuEventQuery = signal,queries event;
cuCtxSynchronize_v2 = signal -;
)"
    // Streams and events.
    R"(
cudaStreamCreate = create-stream create;
cudaStreamCreateWithFlags cudaStreamCreateWithPriority cuStreamCreate
  cuStreamCreateWithPriority = create-stream create test;
cudaEventCreate cudaEventCreateWithFlags cuEventCreate = create-event create;
cudaStreamDestroy cudaEventDestroy cuStreamDestroy cuEventDestroy
  = runtime release;
cudaEventRecord cuEventRecord = record-event event stream;
cudaEventRecordWithFlags cuEventRecordWithFlags
  = record-event event stream test;
cudaStreamWaitEvent cuStreamWaitEvent = wait-event stream event test;
cudaEventElapsedTime cuEventElapsedTime = elapsed-time write(one) event event;
)"
    // Graphs. One that a call without a row has seen may hold any work.
    R"(
cudaStreamBeginCapture cuStreamBeginCapture
  = runtime,begins-capture stream test;
cudaStreamBeginCaptureToGraph cuStreamBeginCaptureToGraph
  = unknown,begins-capture stream+capture mode:test capture...;
cudaStreamEndCapture cuStreamEndCapture = runtime,ends-capture stream create;
cudaStreamIsCapturing cuStreamIsCapturing
  = runtime,knows-capture stream write(one);
cudaStreamGetCaptureInfo cuStreamGetCaptureInfo
  = unknown,knows-capture stream+capture write(one) capture...;
cudaThreadExchangeStreamCaptureMode cuThreadExchangeStreamCaptureMode
  = signal,knows-capture update(one);
cudaGraphInstantiate cudaGraphInstantiateWithFlags cuGraphInstantiate
  cuGraphInstantiateWithFlags = runtime new-descriptor keep;
cudaGraphExecUpdate cuGraphExecUpdate = runtime descriptor keep;
cudaGraphUpload cuGraphUpload = library,async - stream;
cudaGraphLaunch cuGraphLaunch = library,async,replays kernel stream;
cudaGraphDestroy cudaGraphExecDestroy cuGraphDestroy cuGraphExecDestroy
  = runtime release;
)"
    // Memory. A named pool may hand out host or managed memory.
    R"(
cudaMalloc cuMemAlloc = allocate,device create;
cudaMallocPitch cuMemAllocPitch = allocate,device create write(one);
cudaMalloc3D = allocate,device create+update(one);
cudaMallocArray cudaMalloc3DArray = allocate,device create read(one);
cudaMallocManaged cuMemAllocManaged = allocate,managed create;
cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc
  = allocate,pinned create;
cuMemAllocFromPoolAsync = allocate,pool,async create+target(one) - stored;
cudaMallocAsync cudaMallocFromPoolAsync cuMemAllocAsync
  = allocate,pool,async create+target(one) memPool:stored;
cudaFree cudaFreeArray cuMemFree = free release;
cudaFreeAsync cuMemFreeAsync = free,async release stream;
cudaFreeHost cuMemFreeHost = runtime,may-block release;
cudaHostRegister cuMemHostRegister = register update;
cudaHostUnregister cuMemHostUnregister = runtime,may-block update;
cudaHostGetDevicePointer cuMemHostGetDevicePointer cudaGetSymbolAddress
  = runtime target(one) stored;
cudaGetSymbolSize = runtime write(one) -;
cudaMemAdvise cuMemAdvise = runtime -;
cudaMemPrefetchAsync cuMemPrefetchAsync = library,async device-read;
cudaMemGetInfo cuMemGetInfo = clock write(one) write(one);
cudaPointerGetAttributes = runtime target(anywhere)+update(one) stored;
cudaHostGetFlags cuMemHostGetFlags = runtime write(one) -;
cudaArrayGetInfo cudaGetChannelDesc = runtime array:-;
cudaCreateTextureObject cudaCreateSurfaceObject cuTexObjectCreate
  cuSurfObjectCreate = runtime write(one) capture;
cudaGetTextureObjectTextureDesc cudaGetTextureObjectResourceViewDesc = runtime;
cudaGetTextureObjectResourceDesc cudaGetSurfaceObjectResourceDesc
  = runtime capture+update(one);
cudaDestroyTextureObject cudaDestroySurfaceObject cuTexObjectDestroy
  cuSurfObjectDestroy = signal;
cudaIpcGetMemHandle cudaIpcOpenMemHandle cuIpcGetMemHandle cuIpcOpenMemHandle_v2
  cuMemExportToShareableHandle cuMemImportFromShareableHandle
  cudaMemPoolExportPointer cudaMemPoolImportPointer
  = unknown,lends=output capture...;
)"
    // How much a pool holds depends on the waits, so reading or trimming it
    // keeps its place among them.
    R"(
cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool cuDeviceGetDefaultMemPool
  cuDeviceGetMemPool cudaMemPoolCreate cuMemPoolCreate = runtime write(one);
cudaMemPoolSetAccess cuMemPoolSetAccess = runtime - read;
cudaMemPoolGetAccess cuMemPoolGetAccess = runtime write(one) - read(one);
cudaMemPoolGetAttribute cuMemPoolGetAttribute = clock - - update;
cudaMemPoolSetAttribute cuMemPoolSetAttribute = clock - - read;
cudaMemPoolTrimTo cuMemPoolTrimTo cudaMemPoolDestroy cuMemPoolDestroy
  = signal -;
cudaDeviceSetMemPool cuDeviceSetMemPool = signal - -;
)"
    // Copies and fills. One that has no size here may be empty, and may change
    // the distance between the bytes that it copies.
    R"(
cudaMemcpy cuMemcpy cuMemcpyHtoD cuMemcpyDtoH cuMemcpyDtoD
  = copy target(2) source(2) kind:test;
cudaMemcpyAsync cuMemcpyAsync cuMemcpyHtoDAsync cuMemcpyDtoHAsync
  cuMemcpyDtoDAsync = copy,async target(2) source(2) kind:test;
cudaMemcpyToSymbol = copy target(2,at3) source(2) kind:test;
cudaMemcpyFromSymbol = copy target(2) source(2,at3) kind:test;
cudaMemcpyToSymbolAsync = copy,async target(2,at3) source(2) kind:test;
cudaMemcpyFromSymbolAsync = copy,async target(2) source(2,at3) kind:test;
cudaMemcpy2D cudaMemcpy2DFromArray = copy target - source(anywhere) kind:test;
cudaMemcpy2DAsync cudaMemcpy2DFromArrayAsync
  = copy,async target - source(anywhere) kind:test;
cudaMemcpyToArray cudaMemcpy2DToArray
  = copy target - - source(anywhere) kind:test;
cudaMemcpyToArrayAsync cudaMemcpy2DToArrayAsync
  = copy,async target - - source(anywhere) kind:test;
cudaMemcpyFromArray = copy target source(anywhere) kind:test;
cudaMemcpyFromArrayAsync = copy,async target source(anywhere) kind:test;
cudaMemcpyPeer = copy,async,any-stream target(4) - source(4);
cudaMemcpyPeerAsync = copy,async target(4) - source(4);
cudaMemcpy3D cudaMemcpy3DAsync cuMemcpy2D cuMemcpy2DAsync cuMemcpy3D
  cuMemcpy3DAsync = library,may-block capture+update(deep)+device-write(deep);
cudaMemcpyBatchAsync cuMemcpyBatchAsync = signal,async,breaks-capture
  read+capture(held)+device-write(held) read+capture(held)+device-read(held)
  read attrs:read+scalar attr:scalar attrsIdxs:read hStream:stream+capture
  stream:stream+capture;
cudaMemset = fill device-write(2);
cudaMemsetAsync = fill,async device-write(2);
cudaMemset2D cuMemsetD{8,16,32} cuMemsetD2D{8,16,32}
  = fill device-write;
cudaMemset2DAsync cuMemsetD{8,16,32}Async
  cuMemsetD2D{8,16,32}Async = fill,async device-write;
cudaMemset3D = fill read(one)+device-write(held);
cudaMemset3DAsync = fill,async read(one)+device-write(held);
)"
    // Launches.
    R"(
__cudaPushCallConfiguration cudaConfigureCall = compute - - - -;
cudaLaunchKernel = launch kernel _ _ kernel-arguments - stream;
cudaLaunchCooperativeKernel
  = launch,grid=cooperative kernel _ _ kernel-arguments - stream;
cuLaunchKernel
  = launch kernel - - - - - - - stream kernel-arguments capture+read(deep);
cuLaunchCooperativeKernel
  = launch,grid=cooperative kernel - - - - - - - stream kernel-arguments;
cudaLaunchKernelEx = launch configuration kernel kernel-argument...;
cudaLaunchKernelExC = launch configuration kernel kernel-arguments;
cuLaunchKernelEx
  = launch configuration kernel kernel-arguments capture+read(deep);
cudaLaunchHostFunc cuLaunchHostFunc = host-function stream capture capture;
cudaStreamAddCallback cuStreamAddCallback
  = host-function,breaks-capture stream capture capture;
)"
    // How the threads of a kernel order their accesses. The variants whose
    // scope is one block order nothing between blocks.
    R"(
__threadfence{,_system} cuda::{,std::}atomic_thread_fence = signal,grid=fence;
__syncthreads{,_and,_or,_count} __barrier_sync{,_count}
  = signal,grid=block-barrier;
cooperative_groups::{,*::}sync = signal,grid=group-barrier;
__ldc{v,g} cuda::*atomic*::{load,operator_*} = signal,grid=load capture...;
__st{cg,wt} atomicExch{,_system} cuda::*atomic*::{store,exchange,operator=}
  = signal,grid=store capture...;
atomic{Add,Inc}{,_system} cuda::*atomic*::{fetch_add,operator++,operator+=}
  = signal,grid=add capture...;
atomic{Sub,Dec}{,_system} cuda::*atomic*::{fetch_sub,operator--,operator-=}
  = signal,grid=subtract capture...;
atomic{And,Or,Xor,Min,Max}{,_system} cuda::*atomic*::fetch_{and,or,xor,min,max}
  = signal,grid=modify capture...;
atomicCAS{,_system} = signal,grid=compare-exchange capture...;
__ldg {tex,surf}{1D,2D,3D,Cubemap}* = signal,grid=cached-load capture...;
)"
    // Devices, errors and profilers.
    R"(
cudaSetDevice = set-device test;
cuCtxSetCurrent cuCtxPushCurrent = set-device -;
cuCtxPopCurrent cuCtxCreate* = set-device;
cudaDeviceReset cudaThreadExit cuDevicePrimaryCtxReset cuCtxDestroy
  = reset-device -;
cudaGetLastError = last-error,clears-error;
cudaPeekAtLastError = last-error;
cudaGetErrorString cudaGetErrorName cublasGetStatusString cublasGetStatusName
  cublasLtGetStatusString cublasLtGetStatusName cusparseGetErrorString
  cusparseGetErrorName cudnnGetErrorString ncclGetErrorString
  = compute -> static;
cuGetErrorString cuGetErrorName cudaCreateChannelDesc = compute;
cudaGetDevice cudaGetDeviceCount cudaGetDeviceProperties cudaGetDeviceFlags
  cudaDeviceGetAttribute cudaDeviceGetLimit cudaDeviceGetStreamPriorityRange
  cudaDeviceCanAccessPeer cudaDeviceEnablePeerAccess cudaDriverGetVersion
  cudaRuntimeGetVersion cudaSetDeviceFlags cuInit cuDriverGetVersion cuDeviceGet
  cuDeviceGetCount cuDeviceGetName cuDeviceGetAttribute cuDeviceTotalMem
  cudaFuncSetAttribute cudaFuncGetAttributes cudaDeviceGetCacheConfig
  cudaDeviceGetPCIBusId cudaStreamGetFlags cudaStreamGetPriority
  cudaOccupancyMaxActiveBlocksPerMultiprocessor
  cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
  cudaOccupancyMaxPotentialBlockSize cudaOccupancyAvailableDynamicSMemPerBlock
  cudaDeviceGetByPCIBusId cudaDeviceGetP2PAttribute cudaDeviceGetSharedMemConfig
  cudaChooseDevice cuDeviceGetPCIBusId cuDeviceGetByPCIBusId cuDeviceGetUuid
  cuDeviceComputeCapability cuDeviceCanAccessPeer cuCtxGetDevice cuCtxGetLimit
  cuCtxGetFlags cuCtxGetStreamPriorityRange cuStreamGetFlags cuStreamGetPriority
  cudaStreamGetId cudaStreamGetDevice cuStreamGetId cuStreamGetDevice
  cudaDeviceGetTexture1DLinearMaxWidth cudaOccupancyMaxPotentialClusterSize
  cudaOccupancyMaxActiveClusters cudaOccupancyMaxPotentialBlockSizeWithFlags
  cuOccupancyMaxActiveBlocksPerMultiprocessor cuFuncGetAttribute
  cuFuncSetAttribute cuDeviceGetP2PAttribute cuDevicePrimaryCtxGetState
  cuCtxGetCurrent cuCtxGetCacheConfig cuMemGetAllocationGranularity
  = runtime func:- entry:- hfunc:-;
cudaDeviceSetCacheConfig cudaDeviceSetSharedMemConfig cudaFuncSetCacheConfig
  = runtime,reconfigures -;
cudaDeviceSetLimit = signal;
cudaProfilerStart cudaProfilerStop cuProfilerStart cuProfilerStop
  nvtx{Range,Mark,DomainRange,DomainMark}* = clock,annotates;
nvtxName{OsThread,Category,CudaDevice,CuDevice}{A,W} = compute,state=nvtx;
nvtxName{Cuda,Cu}{Stream,Event}{A,W} nvtxNameCuContext{A,W}
  = compute,state=nvtx - read;
nvtxDomain{Create,RegisterString,NameCategory}{A,W} nvtxDomainDestroy
  = compute,state=nvtx domain:- -> static;
)"
    // The host side of CUDA's mathematical functions. A pattern does not match
    // a function of the user's, which may well be called `max`.
    R"(
{rsqrt,rcbrt,sinpi,cospi,sincospi,erfinv,erfcinv,erfcx,normcdf,normcdfinv}{,f}
  {,u,ll,ull}{min,max} = compute;
__float2half __float2half_rn __double2half __half2float __floats2half2_rn
  __float2bfloat16 __float2bfloat16_rn __double2bfloat16 __bfloat162float
  = compute;
)";

} // namespace gsohc
