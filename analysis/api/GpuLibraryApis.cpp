//===- GpuLibraryApis.cpp - The libraries that run on CUDA ----------------===//
///
/// \file
/// The first pattern that matches counts, so each library lists what cannot be
/// described, then its bookkeeping, and last a pattern for its work.
///
//===----------------------------------------------------------------------===//

#include "analysis/api/ApiTable.h"

namespace gsohc {

const llvm::StringRef GpuLibraryApis =
    // cuBLAS and cuRAND. Linked statically, they share the program's last
    // error. A handle that unseen code has had may hold any buffer as its
    // workspace.
    R"(
cublasCreate = runtime,clears-error,breaks-capture new-context;
curandCreateGenerator curandCreateGeneratorHost
  = runtime,clears-error new-context;
cublasSetStream curandSetStream = runtime target+handle stored;
cublasGetStream = runtime stored(held) target;
cublasSetWorkspace = runtime descriptor keep;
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
cublas{Set,Get}VectorAsync = library,async,clears-error
  - - source(anywhere)+device-read - target+device-write;
cublas{Set,Get}Matrix = library,any-stream,clears-error,may-block
  - - - source(anywhere)+device-read - target+device-write;
cublas{Set,Get}MatrixAsync = library,async,clears-error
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
  = library,prebuilt,on-host,clears-error,may-block,breaks-capture
    context+device-write(held);
cublas{S,D,C,Z,H,TS}* cublas{Gemm,Axpy,Rot}*Ex
  = library,prebuilt,clears-error context+device-write(held) alpha:scalar
    beta:scalar c:scalar s:scalar info:update+device-write;
)"
    // A cuFFT plan is a number, so its work area and the data of its callbacks
    // escape. A plan for several devices has a work size for each.
    R"(
cufftCreate cufftPlan{1d,2d,3d,Many}
  = runtime,clears-error,may-block new-context n:read inembed:read onembed:read;
cufft{,Xt}MakePlan* = signal n:read inembed:read onembed:read;
cufft{Estimate,GetSize,XtGetSize}* cufftSetAutoAllocation cufftGetVersion
  = runtime n:read inembed:read onembed:read workSize:update workArea:update;
cufftSetStream = runtime handle stored;
cufftSetWorkArea = runtime - capture;
cufftXtSetCallback cufftXtSetJITCallback cufftXtSetGPUs
  = unknown,lends=plans capture...;
cufftExec* cufftXtExec = library,prebuilt,clears-error,borrows=plans context;
cufftDestroy = signal;
)"
    // cuSPARSE. Its types do not tell the arrays of the host from those of the
    // device, so the routines that may return a count there work on both.
    R"(
cusparse{Lt,Logger,SpMMOp}* cusparse*numericBoost
  cusparse*{Get,GetValues} = unknown capture...;
cusparseCreate = runtime,clears-error,breaks-capture new-context;
cusparseSetStream = runtime target+handle stored;
cusparseGetStream = runtime stored(held) target;
cusparseSetPointerMode = runtime,lends=scalars handle:-;
cusparseCreateIdentityPermutation = library,prebuilt,clears-error context;
cusparseCreate* cusparse*_createDescr = runtime new-descriptor keep...;
cusparseDestroy{MatDescr,SpVec,DnVec,SpMat,DnMat} = runtime release;
cusparseDestroy cusparseDestroy* cusparse*_destroyDescr = signal release;
cusparse*Set{Values,Pointers} = runtime descriptor keep...;
cusparse*GetAttribute = runtime - - update;
cusparse*SetAttribute = runtime - - read;
cusparse{Get,Set}* cusparse*{Get,Set}{StridedBatch,Size,Format,IndexBase}
  cusparseSpGEMM_getNumProducts = runtime;
cusparseSp{SV,SM}_{analysis,updateMatrix} cusparseSpGEMM*
  = library,prebuilt,on-host,clears-error,may-block
    context+device-write(held) alpha:scalar beta:scalar spsvDescr:_+descriptor
    spsmDescr:_+descriptor spgemmDescr:_+descriptor _+keep...;
cusparse*_preprocess = library,prebuilt,clears-error,may-block
  context+device-write(held) alpha:scalar beta:scalar externalBuffer:_+capture;
cusparse*_bufferSize{,Ext} = library,prebuilt,on-host,sizes,clears-error context
  alpha:scalar beta:scalar bufferSize:write(one) pBufferSize:write(one)
  pBufferSizeInBytes:write(one) bufferSizeInBytes:write(one);
cusparse{SpMV,SpMM,SDDMM,SpSV_solve,SpSM_solve,Axpby,Gather,Scatter}
  cusparse{SparseToDense,DenseToSparse_convert,Csr2cscEx2,Xcoo2csr,Xcsr2coo}
  cusparse?{bsrmv,bsrxmv,bsrmm,gemvi,gtsv*,gpsv*,bsrs?2_solve}
  cusparseX{coo,csr,csc}sort*
  = library,prebuilt,clears-error context+device-write(held) alpha:scalar
    beta:scalar;
cusparse*{analysis,ic02,ilu02}
  = library,prebuilt,on-host,clears-error,may-block context+device-write(held)
    info:_+descriptor _+keep...;
cusparse* = library,prebuilt,on-host,clears-error,may-block
  context+device-write(held) alpha:scalar beta:scalar;
)"
    // cuSOLVER's dense and sparse solvers. Most of them work on the host too.
    R"(
cusolverDn{Logger,IRS}* = unknown capture...;
cusolver{Dn,Sp}Create = runtime,clears-error new-context;
cusolver{Dn,Sp}SetStream = runtime target+handle stored;
cusolver{Dn,Sp}GetStream = runtime stored(held) target;
cusolver{Dn,Sp}Create* = runtime new-descriptor;
cusolver{Dn,Sp}Destroy* = signal release;
cusolverDn{Get,Set}* cusolverDnX*jSet* = runtime;
cusolverDn*_bufferSize = library,prebuilt,on-host,sizes,clears-error context
  Lwork:write(one) lwork:write(one) lwork_bytes:write(one)
  workspaceInBytesOnDevice:write(one) workspaceInBytesOnHost:write(one);
cusolverDn?{potrf,potrs,getrf,getrs,geqrf,ormqr,unmqr,orgqr,ungqr}
  cusolverDn?{potrf,potrs}Batched
  = library,prebuilt,clears-error context+device-write(held)
    bufferOnHost:update+device-write;
cusolverSp*Batched = unknown capture...;
cusolverDn* cusolverSp?csr{lsv,lsq,eig,sym,metis,perm,issym,zfd}*
  = library,prebuilt,on-host,clears-error,may-block context+device-write(held);
)"
    // cuDNN, less its graph API. Only a dropout descriptor keeps a buffer.
    R"(
cudnn{Backend,Query}* cudnn*{Fused,Callback}* cudnnGetDropoutDescriptor
  cudnnGetRNN{WeightParams,Descriptor*} cudnnGetMultiHeadAttnWeights
  cudnnGetAttnDescriptor cudnnGetRNNLinLayer* cudnn*{Algorithm,Plan}Descriptor
  cudnn*Persistent* = unknown capture...;
cudnnCreate = runtime,clears-error new-context;
cudnnSetStream = runtime target+handle stored;
cudnnGetStream = runtime stored(held) target;
cudnnCreate* = runtime new-descriptor;
cudnnDestroy = signal release;
cudnnDestroy* = runtime release;
cudnn{Set,Restore}DropoutDescriptor = library,prebuilt,clears-error,may-block
  descriptor context+device-write(held) - _+keep;
cudnnSetTensor
  = library,prebuilt,clears-error context+device-write(held) valuePtr:scalar;
cudnnSetRNNDescriptor* cudnnSetAttnDescriptor
  = runtime rnnDesc:descriptor attnDesc:descriptor keep...;
cudnn{Get,Set,Derive,Init}* cudnn*{VersionCheck,RNNSetClip*,RNNGetClip*}
  cudnnDropoutGet* = runtime perfResults:update labels:read labelLengths:read
    inputLengths:read;
cudnn{Find,Build,CTC,RNN,MultiHead}*
  = library,prebuilt,on-host,clears-error,may-block context+device-write(held);
cudnn*{Forward,Backward}* cudnn{Add,Op,Reduce,Scale,Transform}{Tensor,Filter}*
  cudnnIm2Col
  = library,prebuilt,clears-error context+device-write(held) alpha:scalar
    alpha1:scalar alpha2:scalar beta:scalar alphaDataDiff:scalar
    betaDataDiff:scalar alphaParamDiff:scalar betaParamDiff:scalar
    alphaDgrid:scalar betaDgrid:scalar;
)"
    // NPP. Its context is a plain struct that holds the stream.
    R"(
npp{i,s}Malloc_* = allocate,device -> created;
nppiFree nppsFree = signal release;
npp{i,s}*Buffer{,Host}Size* = runtime;
npp{i,s}*_Ctx = library,prebuilt,on-host,clears-error;
)"
    // Other processes take part in these, and the buffers stay in use. None
    // waits for the device. The common ones are named, as MPI's headers are
    // seldom system headers.
    R"(
MPI_Wtime = clock,timer;
MPI_Abort = signal capture test;
MPI_{Init,Init_thread,Finalize} = unknown capture...;
MPI_Send MPI_Ssend MPI_Isend MPI_Recv MPI_Irecv MPI_Sendrecv MPI_Bcast
MPI_Reduce MPI_Allreduce MPI_Iallreduce MPI_Gather MPI_Gatherv MPI_Allgather
MPI_Allgatherv MPI_Scatter MPI_Scatterv MPI_Alltoall MPI_Alltoallv
MPI_* = signal,async capture+_...;
ncclAllReduce ncclAllGather ncclAlltoAll ncclBcast ncclBroadcast ncclGather
  ncclReduce ncclReduceScatter ncclScatter ncclSend ncclRecv
  = signal,async,prebuilt sendbuff:capture+device-read buff:capture+device-write
    recvbuff:capture+device-write stream:stream+capture capture...;
ncclGroupStart ncclGroupEnd = signal,async;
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
