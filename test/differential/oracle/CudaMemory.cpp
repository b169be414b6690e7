//===- CudaMemory.cpp - Allocation, copies and sets -----------------------===//
//
// A copy's direction comes from its pointers, never from its `kind` argument.
//
//===----------------------------------------------------------------------===//

#include "CudaGraphs.h"
#include "Machine.h"
#include <cstdlib>
#include <cstring>
#include <string>

using namespace oracle;

namespace {
struct Copy {
  void *To;
  const void *From;
  size_t Size;
  MemoryKind ToKind = machine().Allocations.kindOf(To);
  MemoryKind FromKind = machine().Allocations.kindOf(From);

  bool fails() const {
    return machine().copyFails(Range::of(To, Size), ToKind, FromKind);
  }

  void operator()() const {
    machine().access(From, Size, Access::Read);
    machine().access(To, Size, Access::Write);
    std::memmove(To, From, Size);
  }
};
} // namespace

static bool isHost(MemoryKind Kind) {
  return Kind == MemoryKind::Pageable || Kind == MemoryKind::Pinned;
}

static cudaError_t allocate(void **Address, size_t Size, MemoryKind Kind,
                            bool FromPool = false) {
  if (machine().allocationFails(Size, Kind, FromPool)) {
    *Address = nullptr;
    return cudaErrorMemoryAllocation;
  }
  if (Kind == MemoryKind::Device)
    machine().Usage.allocate(Size, FromPool);
  *Address = std::malloc(Size);
  poison(*Address, Size);
  machine().Allocations.add({*Address, Size, Kind, FromPool});
  return machine().status();
}

/// Reads the source now and writes the destination in stream order.
static void enqueueStaged(const Copy &C, Stream &Target, OperationKind Kind) {
  const std::string Staged(static_cast<const char *>(C.From), C.Size);
  machine().enqueue(Target, Kind, [C, Staged] {
    machine().access(C.To, C.Size, Access::Write);
    std::memcpy(C.To, Staged.data(), C.Size);
  });
}

/// The source is free again on return, but the host learns nothing of earlier
/// work, and the data may still be on its way.
static cudaError_t blockingCopyFromHost(const Copy &C, Stream &Target) {
  Machine &M = machine();
  const OperationSet Earlier = M.Work.predecessors(Target);
  const bool EarlierWorkMayWriteSource =
      C.FromKind == MemoryKind::Pinned ||
      (Earlier & (M.Work.outstanding(OperationKind::Transfer) |
                  M.Work.outstanding(OperationKind::HostFunction)))
          .any();
  if (EarlierWorkMayWriteSource)
    M.Work.run(Earlier);
  M.accessAfter(Earlier, Range::of(C.From, C.Size), Access::Read);
  enqueueStaged(C, Target, OperationKind::BlockingTransfer);
  return M.status();
}

/// The destination is ready on return, but the host learns nothing else.
static cudaError_t blockingCopyWithoutWait(const Copy &C, Stream &Target) {
  Machine &M = machine();
  const OperationSet Earlier = M.Work.predecessors(Target);
  M.Work.run(Earlier);
  M.accessAfter(Earlier, Range::of(C.From, C.Size), Access::Read);
  M.accessAfter(Earlier, Range::of(C.To, C.Size), Access::Write);
  std::memmove(C.To, C.From, C.Size);
  M.enqueue(Target, OperationKind::Marker, [] {});
  return M.status();
}

static cudaError_t download(const Copy &C, Stream &Target) {
  Machine &M = machine();
  M.enqueue(Target, OperationKind::BlockingTransfer, C);
  const cudaError_t Status = M.waitFor(Target.Tail, Target.Device);
  M.flushDeviceOutput();
  return Status;
}

static cudaError_t blockingCopy(const Copy &C) {
  Machine &M = machine();
  if (C.Size == 0)
    return cudaSuccess;
  if (C.fails())
    return cudaErrorInvalidValue;

  Stream &Target = M.resolve(nullptr);
  if (isHost(C.ToKind))
    return C.FromKind == MemoryKind::Device
               ? download(C, Target)
               : blockingCopyWithoutWait(C, Target);
  if (isHost(C.FromKind))
    return blockingCopyFromHost(C, Target);
  M.enqueue(Target, OperationKind::Transfer, C);
  return M.status();
}

static cudaError_t asynchronousCopy(const Copy &C, Stream &Target) {
  Machine &M = machine();
  if (C.Size == 0)
    return cudaSuccess;
  if (C.fails())
    return cudaErrorInvalidValue;
  if (capture(Target, {[C](Stream &Later) {
                machine().enqueue(Later, OperationKind::Transfer, C);
              }}))
    return M.status();

  // Pageable memory may be touched at any time from the call to completion.
  if (C.FromKind == MemoryKind::Pageable)
    M.accessAfter(M.Work.awaited(), Range::of(C.From, C.Size), Access::Read);
  if (C.ToKind == MemoryKind::Pageable)
    M.accessAfter(M.Work.awaited(), Range::of(C.To, C.Size), Access::Write);

  if (C.FromKind == MemoryKind::Pageable &&
      M.Options.Policy == Schedule::Reversed)
    enqueueStaged(C, Target, OperationKind::Transfer);
  else
    M.enqueue(Target, OperationKind::Transfer, C);
  return M.status();
}

static Copy toSymbol(const void *Symbol, const void *From, size_t Size,
                     size_t Offset) {
  Copy C{static_cast<char *>(const_cast<void *>(Symbol)) + Offset, From, Size};
  C.ToKind = MemoryKind::Device;
  return C;
}

// The toolkit's header names the parameters in its own style.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cudaError_t cudaMemcpy(void *To, const void *From, size_t Size,
                       cudaMemcpyKind /*Kind*/) {
  return blockingCopy({To, From, Size});
}

cudaError_t cudaMemcpyToSymbol(const void *Symbol, const void *From,
                               size_t Size, size_t Offset,
                               cudaMemcpyKind /*Kind*/) {
  return blockingCopy(toSymbol(Symbol, From, Size, Offset));
}

cudaError_t cudaMemcpyFromSymbol(void *To, const void *Symbol, size_t Size,
                                 size_t Offset, cudaMemcpyKind /*Kind*/) {
  Copy C{To, static_cast<const char *>(Symbol) + Offset, Size};
  C.FromKind = MemoryKind::Device;
  return blockingCopy(C);
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Size,
                            cudaMemcpyKind /*Kind*/, cudaStream_t Handle) {
  return asynchronousCopy({To, From, Size}, machine().resolve(Handle));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *Symbol, const void *From,
                                    size_t Size, size_t Offset,
                                    cudaMemcpyKind /*Kind*/,
                                    cudaStream_t Handle) {
  return asynchronousCopy(toSymbol(Symbol, From, Size, Offset),
                          machine().resolve(Handle));
}

cudaError_t cudaMemsetAsync(void *Address, int Value, size_t Size,
                            cudaStream_t Handle) {
  auto Issue = [=](Stream &Target) {
    machine().enqueue(Target, OperationKind::Transfer, [=] {
      machine().access(Address, Size, Access::Write);
      std::memset(Address, Value, Size);
    });
  };
  if (!capture(machine().resolve(Handle), {Issue}))
    Issue(machine().resolve(Handle));
  return machine().status();
}

cudaError_t cudaMemset(void *Address, int Value, size_t Size) {
  Machine &M = machine();
  const cudaError_t Status = cudaMemsetAsync(Address, Value, Size, nullptr);
  if (M.Allocations.kindOf(Address) != MemoryKind::Pinned)
    return Status;
  return M.waitFor(M.resolve(nullptr).Tail, M.CurrentDevice);
}

cudaError_t cudaMalloc(void **Address, size_t Size) {
  return allocate(Address, Size, MemoryKind::Device);
}

cudaError_t cudaMallocAsync(void **Address, size_t Size, cudaStream_t Handle) {
  Machine &M = machine();
  const cudaError_t Status =
      allocate(Address, Size, MemoryKind::Device, /*FromPool=*/true);
  if (!*Address)
    return Status;
  // As a write, so that a use on another stream needs an edge from here.
  M.enqueue(M.resolve(Handle), OperationKind::Marker, [Block = *Address, Size] {
    machine().access(Block, Size, Access::Write);
  });
  return M.status();
}

cudaError_t cudaMallocManaged(void **Address, size_t Size, unsigned /*Flags*/) {
  return allocate(Address, Size, MemoryKind::Managed);
}

cudaError_t cudaMallocHost(void **Address, size_t Size) {
  return allocate(Address, Size, MemoryKind::Pinned);
}

cudaError_t cudaHostAlloc(void **Address, size_t Size, unsigned /*Flags*/) {
  return allocate(Address, Size, MemoryKind::Pinned);
}

cudaError_t cudaHostRegister(void *Address, size_t Size, unsigned /*Flags*/) {
  machine().Allocations.add({Address, Size, MemoryKind::Pinned});
  return machine().status();
}

cudaError_t cudaHostUnregister(void *Address) {
  Machine &M = machine();
  M.access(Address, M.Allocations.remove(Address).Size, Access::Write);
  return M.status();
}

cudaError_t cudaFreeHost(void *Address) {
  Machine &M = machine();
  M.release(Address, M.Allocations.remove(Address).Size);
  return M.status();
}

cudaError_t cudaFree(void *Address) {
  Machine &M = machine();
  if (!Address)
    return M.status();
  const Allocation Block = M.Allocations.remove(Address);
  if (Block.Kind == MemoryKind::Device)
    M.Usage.free(Block.Size);
  if (Block.FromPool)
    M.release(Address, Block.Size);
  else
    M.releaseAfterQueuedWork(Address, Block.Size);
  return M.status();
}

cudaError_t cudaFreeAsync(void *Address, cudaStream_t Handle) {
  Machine &M = machine();
  const size_t Size = M.Allocations.remove(Address).Size;
  Stream &Target = M.resolve(Handle);
  M.enqueue(Target, OperationKind::Marker,
            [=] { machine().release(Address, Size); });
  M.Usage.freeIntoPool(Size, Target.Tail);
  return M.status();
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
