//===- CudaApis.cpp - The CUDA APIs and their libraries -------------------===//
///
/// \file
/// A function without a row is analyzed from its body, and may do anything if
/// it has none. That is right for graphs, stream capture and graphics interop,
/// so they are left out on purpose.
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
cudaStreamQuery cudaEventQuery cuStreamQuery cuEventQuery cuCtxSynchronize_v2
  = signal -;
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
cudaStreamBeginCapture cuStreamBeginCapture
  = unknown,begins-capture stream+capture;
cudaStreamWaitEvent cuStreamWaitEvent = wait-event stream event;
cudaEventElapsedTime cuEventElapsedTime = elapsed-time write(one) event event;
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
cudaCreateTextureObject cudaCreateSurfaceObject = runtime write(one) capture;
cudaDestroyTextureObject cudaDestroySurfaceObject = signal;
cudaIpcGetMemHandle cudaIpcOpenMemHandle cuIpcGetMemHandle cuIpcOpenMemHandle_v2
  cuMemExportToShareableHandle cuMemImportFromShareableHandle
  cudaMemPoolExportPointer cudaMemPoolImportPointer
  = unknown,lends=output capture...;
)"
    // Copies and fills. One that has no size here may be empty, and may change
    // the distance between the bytes that it copies.
    R"(
cudaMemcpy cuMemcpy cuMemcpyHtoD cuMemcpyDtoH cuMemcpyDtoD
  = copy target(2) source(2);
cudaMemcpyAsync cuMemcpyAsync cuMemcpyHtoDAsync cuMemcpyDtoHAsync
  cuMemcpyDtoDAsync = copy,async target(2) source(2);
cudaMemcpyToSymbol = copy target(2,anywhere) source(2);
cudaMemcpyFromSymbol = copy target(2) source(2,anywhere);
cudaMemcpyToSymbolAsync = copy,async target(2,anywhere) source(2);
cudaMemcpyFromSymbolAsync = copy,async target(2) source(2,anywhere);
cudaMemcpy2D cudaMemcpy2DFromArray = copy target - source(anywhere);
cudaMemcpy2DAsync cudaMemcpy2DFromArrayAsync
  = copy,async target - source(anywhere);
cudaMemcpyToArray cudaMemcpy2DToArray = copy target - - source(anywhere);
cudaMemcpyToArrayAsync cudaMemcpy2DToArrayAsync
  = copy,async target - - source(anywhere);
cudaMemcpyFromArray = copy target source(anywhere);
cudaMemcpyFromArrayAsync = copy,async target source(anywhere);
cudaMemcpyPeer = copy,async,any-stream target(4) - source(4);
cudaMemcpyPeerAsync = copy,async target(4) - source(4);
cudaMemcpy3D cudaMemcpy3DAsync cuMemcpy2D cuMemcpy2DAsync cuMemcpy3D
  cuMemcpy3DAsync = library,may-block capture+update(deep)+device-write(deep);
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
cudaLaunchHostFunc cudaStreamAddCallback cuLaunchHostFunc cuStreamAddCallback
  = host-function stream capture capture;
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
  = runtime func:- entry:-;
cudaDeviceSetCacheConfig cudaDeviceSetSharedMemConfig cudaFuncSetCacheConfig
  = runtime,reconfigures -;
cudaDeviceSetLimit = signal;
cudaProfilerStart cudaProfilerStop cuProfilerStart cuProfilerStop
  nvtx{Range,Mark,DomainRange,DomainMark}* = clock,annotates;
nvtxName{OsThread,Category,CudaDevice}{A,W} = compute,state=nvtx;
nvtxNameCuda{Stream,Event}{A,W} = compute,state=nvtx - read;
)"
    // The host side of CUDA's mathematical functions. A pattern does not match
    // a function of the user's, which may well be called `max`.
    R"(
{rsqrt,rcbrt,sinpi,cospi,sincospi,erfinv,erfcinv,erfcx,normcdf,normcdfinv}{,f}
  {,u,ll,ull}{min,max} = compute;
__float2half __float2half_rn __double2half __half2float __floats2half2_rn
  __float2bfloat16 __float2bfloat16_rn __double2bfloat16 __bfloat162float
  = compute;
)"
    // cuBLAS and cuRAND. Linked statically, they share the program's last
    // error. A handle that unseen code has had may hold any buffer as its
    // workspace.
    R"(
cublasCreate curandCreateGenerator curandCreateGeneratorHost
  = runtime,clears-error new-context;
cublasSetStream curandSetStream = runtime target stored;
cublasDestroy cublasLtDestroy curandDestroyGenerator = signal release;
cublasSetPointerMode cublasSetPointerMode_v2 = runtime,lends=scalars handle:-;
cublasSetMathMode cublasSetAtomicsMode
  cublasGetPointerMode cublasGetMathMode cublasGetVersion = runtime handle:-;
curandSet{PseudoRandomGeneratorSeed,GeneratorOffset,GeneratorOrdering}
  curandSetQuasiRandomGeneratorDimensions = library,clears-error context;
curandGenerate* = library,on-host,clears-error context;
)"
    // No manual says which stream the blocking transfers use, or what they wait
    // for. What they copy may be the pointers of a batch.
    R"(
cublas{Set,Get}Vector = library,any-stream,clears-error,may-block
  - - source(anywhere)+device-read - target+device-write;
cublas{Set,Get}VectorAsync = library,clears-error,may-block
  - - source(anywhere)+device-read - target+device-write;
cublas{Set,Get}Matrix = library,any-stream,clears-error,may-block
  - - - source(anywhere)+device-read - target+device-write;
cublas{Set,Get}MatrixAsync = library,clears-error,may-block
  - - - source(anywhere)+device-read - target+device-write;
)"
    // The first pattern that matches counts. The functions of the old
    // `cublas.h` have the same names, but take no handle.
    R"(
cublasLtEmulation* = unknown capture...;
cublasLt*Create = runtime,clears-error create;
cublasLt*{Init,Destroy,GetHeuristic}
  = runtime lightHandle:- heuristicResultsArray:update;
cublasLtMatmulDescSetAttribute
  = runtime,lends=scalars target(anywhere) - source(3);
cublasLt*SetAttribute = runtime target(anywhere) - source(3);
cublasLtMatmul = library,prebuilt,clears-error - read+device-write(held) scalar
  _ read _ read scalar _ read _ read read;
cublas{Set,Get,Xt,Lt,Log,Shutdown}* cublas*{rot,Rot}{g,mg}*
  = unknown capture...;
cublas*{dot,nrm2,asum,rotm,Dot,Nrm2,Asum,Rotm,Grouped}* cublasI*am{ax,in}*
  = library,prebuilt,on-host,clears-error,may-block context+device-write(held);
cublas{S,D,C,Z,H,TS}* cublas{Gemm,Axpy,Rot}*Ex
  = library,prebuilt,clears-error context+device-write(held) alpha:scalar
    beta:scalar c:scalar s:scalar info:update+device-write;
)"
    // A cuFFT plan is a number, so its stream, its work area and its callbacks
    // are not followed.
    R"(
cufftCreate cufftPlan{1d,2d,3d,Many}
  = signal write(one) n:read inembed:read onembed:read;
cufftSetStream = runtime - -;
cufftExec* cufftDestroy = signal capture...;
)"
    // Other processes take part in these, and the buffers stay in use. The
    // common ones are named, as MPI's headers are seldom system headers.
    R"(
MPI_Wtime = clock,timer;
MPI_Abort = signal capture test;
MPI_{Init,Init_thread,Finalize} = unknown capture...;
MPI_Send MPI_Ssend MPI_Isend MPI_Recv MPI_Irecv MPI_Sendrecv MPI_Bcast
MPI_Reduce MPI_Allreduce MPI_Iallreduce MPI_Gather MPI_Gatherv MPI_Allgather
MPI_Allgatherv MPI_Scatter MPI_Scatterv MPI_Alltoall MPI_Alltoallv
MPI_* = signal capture+_...;
nccl* = signal capture...;
)"
    // CUB and Thrust. That Thrust waits is a fact of one version, and does not
    // hold for empty ranges.
    R"(
cub::DeviceHistogram::* = library,on-host,clears-error,may-block;
cub::Device*::* = library,clears-error,may-block;
thrust::{copy,copy_n,copy_if,fill,fill_n,sequence,tabulate,generate,generate_n}
  thrust::{for_each,for_each_n,transform,transform_if,adjacent_difference}
  thrust::{reduce,reduce_by_key,transform_reduce,inner_product,count,count_if}
  thrust::{,transform_}{inclusive,exclusive}_scan{,_by_key}
  thrust::{,stable_}{sort,sort_by_key,partition,partition_copy}
  thrust::{unique,unique_copy,unique_by_key,unique_by_key_copy,reverse}
  thrust::{remove,replace}{,_if,_copy,_copy_if} thrust::{gather,scatter}{,_if}
  thrust::{min,max,minmax}_element thrust::{all,any,none}_of
  thrust::{find,find_if,equal,mismatch,is_sorted,merge,merge_by_key}
  thrust::{lower_bound,upper_bound,binary_search}
  thrust::set_{union,intersection,difference,symmetric_difference}
  thrust::{device_reference,reference}::operator{=,_*}
  = library,on-host,throws,clears-error,may-block;
)"
    // A Thrust vector is one pointer to its elements, which is not where the
    // real member is, so no method may be analyzed from its body. Its base
    // class serves every kind of memory, and a free belongs to no stream.
    R"(
thrust::device_vector::device_vector
  = library,device,on-host,throws,clears-error,may-block create+update;
thrust::host_vector::host_vector
  = library,pageable,on-host,throws,clears-error,may-block create+update;
thrust::{device,host}_vector::operator=
  = library,on-host,throws,clears-error,may-block
    update+update(held)+device-write(held);
thrust::{device_vector,host_vector,detail::vector_base}::~*
  = library,any-stream,may-block update+update(held)+device-write(held);
thrust::detail::vector_base::{size,max_size,empty,capacity} = compute;
thrust::detail::vector_base::{,c,r,cr}{begin,end}
  thrust::detail::vector_base::{data,front,back}
  thrust::detail::vector_base::operator[] = compute read -> into-held(0);
thrust::detail::vector_base::swap = compute node node;
thrust::detail::vector_base::*
  = library,device,managed,pinned,pageable,on-host,throws,clears-error,may-block
    create+update+update(held)+device-write(held);
)";

} // namespace gsohc
