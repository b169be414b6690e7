//===- Toolkit.cpp - What CUDA's own device functions do ------------------===//

#include "analysis/lower/kernels/Toolkit.h"
#include "analysis/ast/Types.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static StringRef pathOf(const UnitLowering &Owner, const Decl &D) {
  return Owner.SM.getFilename(Owner.SM.getExpansionLoc(D.getLocation()));
}

StringRef outermostNamespace(const Decl &D) {
  StringRef Name;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      Name = Space->getName();
  return Name;
}

static bool isInToolkitFolder(const UnitLowering &Owner, StringRef Path) {
  StringRef Folder = sys::path::parent_path(Path);
  if (is_contained({"crt", "cuda_wrappers"}, sys::path::filename(Folder)))
    Folder = sys::path::parent_path(Folder);
  auto Holds = [&](StringRef Header) {
    return Owner.SM.getFileManager()
        .getOptionalFileRef((Folder + "/" + Header).str())
        .has_value();
  };
  return Path.empty() || Holds("cuda_runtime.h") ||
         Holds("__clang_cuda_runtime_wrapper.h");
}

bool isToolkit(const UnitLowering &Owner, const Decl &D) {
  if (!Owner.isLibrary(D))
    return false;
  // A project may bring its own copy of CCCL.
  const StringRef Space = outermostNamespace(D);
  if (Space.starts_with("__") ||
      is_contained({"cooperative_groups", "cub", "cuda", "nv", "nvcuda", "std",
                    "thrust"},
                   Space))
    return true;
  return Space.empty() && isInToolkitFolder(Owner, pathOf(Owner, D));
}

bool isToolkitHeader(const UnitLowering &Owner, SourceLocation Where) {
  const StringRef Path = Owner.SM.getFilename(Where);
  return isInToolkitFolder(Owner, Path) ||
         any_of(std::array{"include/cccl/", "/cooperative_groups/", "/cub/",
                           "/cuda/__", "/cuda/std/", "/nv/", "/thrust/"},
                [&](StringRef Folder) { return Path.contains(Folder); });
}

bool hasContract(const UnitLowering &Owner, const FunctionDecl &Callee) {
  if (Callee.getBuiltinID())
    return true;
  // The host's side of a function may call the C library.
  return Owner.isLibrary(Callee) && !Callee.hasAttr<CUDAGlobalAttr>() &&
         (!runsOnDevice(Callee) || isToolkit(Owner, Callee));
}

bool isToolkitConstant(const UnitLowering &Owner, const VarDecl &Declared) {
  // cuRAND does not declare its tables const.
  return isToolkit(Owner, Declared) &&
         (Declared.getType().isConstant(Owner.AST) ||
          sys::path::filename(pathOf(Owner, Declared)).starts_with("curand_"));
}

DeviceTrait traitsWithinToolkit(StringRef Name) {
  using enum DeviceTrait;
  // A tensor map, like a texture, holds the address of its memory.
  if (Name.contains("bulk_tensor") || Name.contains("prefetch_tensor"))
    return ForgesPointers;
  return StringSwitch<DeviceTrait>(Name)
      .Case("printf", Prints)
      .StartsWith("tensormap_", Reinterprets)
      .StartsWith("tex1D", ForgesPointers)
      .StartsWith("tex2D", ForgesPointers)
      .StartsWith("tex3D", ForgesPointers)
      .StartsWith("texCubemap", ForgesPointers)
      .StartsWith("surf1D", ForgesPointers)
      .StartsWith("surf2D", ForgesPointers)
      .StartsWith("surf3D", ForgesPointers)
      .StartsWith("surfCubemap", ForgesPointers)
      .Default(None);
}

DeviceTrait traitsOfName(StringRef Name) {
  using enum DeviceTrait;
  return StringSwitch<DeviceTrait>(Name)
      .EndsWith("printf", Prints)
      .Case("assert", Traps | Asserts)
      .Case("__assert_fail", Traps | Asserts)
      .Case("__assertfail", Traps | Asserts)
      .Case("__trap", Traps)
      .Case("__builtin_trap", Traps)
      .Case("__brkpt", Traps)
      .Case("abort", Traps)
      .Case("terminate", Traps)
      .Case("__cvta_generic_to_global", Reinterprets)
      .Case("__cvta_global_to_generic", Reinterprets)
      // All kernels share one heap.
      .Case("malloc", UsesGlobals)
      .Case("free", UsesGlobals)
      .Case("clock", ReadsClock)
      .Case("clock64", ReadsClock)
      .Case("wait", Polls)
      .Case("acquire", Polls)
      .StartsWith("atomic_wait", Polls)
      .StartsWith("atomic_flag_wait", Polls)
      .Case("__nanosleep", Polls)
      .StartsWith("cuda", All)
      .Default(traitsWithinToolkit(Name));
}

DeviceTrait traitsOfContract(const FunctionDecl &Callee) {
  const StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  if (Name == "bit_cast" && Callee.getNumParams() == 1 &&
      (holdsPointers(Callee.getReturnType()) ||
       holdsPointers(Callee.getParamDecl(0)->getType().getNonReferenceType())))
    return Reinterprets;
  if (Name == "arrive_and_wait" &&
      !StringRef(Callee.getQualifiedNameAsString()).contains("scope_block"))
    return DeviceTrait::Polls;
  return traitsOfName(Name);
}

bool isAtomic(const FunctionDecl &Callee) {
  const std::string Name = apiName(Callee);
  return StringRef(Name).contains_insensitive("atomic") ||
         StringRef(Name).starts_with("__sync_");
}

} // namespace gsohc
