//===- KernelEvents.cpp - A kernel as a list of events --------------------===//

#include "analysis/device/KernelEvents.h"
#include "analysis/device/Tracer.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

static constexpr unsigned MaxNodes = 200000, MaxDepth = 500;

void DeviceValue::dependOn(const DeviceValue &Other) {
  From |= Other.From;
  for (const VarDecl *Source : Other.Sources)
    if (!is_contained(Sources, Source))
      Sources.push_back(Source);
}

SmallVector<const Region *> regionsAround(const Region *Innermost) {
  SmallVector<const Region *> Chain;
  for (; Innermost; Innermost = Innermost->Parent)
    Chain.push_back(Innermost);
  return Chain;
}

void Tracer::run() {
  SmallVector<DeviceValue> Arguments;
  for (const ParmVarDecl *Parameter : Result.Root->parameters())
    Arguments.push_back(pointeeOf({.Root = Parameter}));
  // The callers of a helper may touch any memory.
  const bool IsKernel = Result.Root->hasAttr<CUDAGlobalAttr>();
  if (!IsKernel)
    emit(Event::Write, {});
  inlineCall(*Result.Root, nullptr, Arguments);
  if (!IsKernel)
    emit(Event::Write, {});
}

DeviceValue Tracer::evaluate(const Stmt *S) {
  Result.IsComplete &= ++Nodes < MaxNodes && Depth < MaxDepth;
  if (!S || !Result.IsComplete)
    return {};
  const SaveAndRestore Deeper(Depth, Depth + 1);
  return Visit(S);
}

Region &Tracer::enter(Region::Form Shape, const Stmt *S, const Expr *Condition,
                      Origin Control) {
  Result.Regions.push_back(std::make_unique<Region>(
      Region{Shape, Current, S, Current ? Current->Owner : nullptr, Condition,
             false, Control, Result.Events.size()}));
  Current = Result.Regions.back().get();
  return *Current;
}

void Tracer::leave(const Region &Entered) {
  for (; Current != Entered.Parent;
       Current = const_cast<Region *>(Current->Parent))
    Current->End = Result.Events.size();
}

Event &Tracer::emit(Event::Form Kind, SourceLocation Where,
                    const DeviceValue &Address) {
  return Result.Events.emplace_back(Event{Kind, Current, Where, Address});
}

KernelEvents traceDeviceCode(const UserCode &Code, const FunctionDecl &Root) {
  Knowledge Known;
  for (;;) {
    KernelEvents Result{&Root};
    Tracer(Code, Known, Result).run();
    if (!std::exchange(Known.HasGrown, false) || !Result.IsComplete)
      return Result;
  }
}

} // namespace gsohc
