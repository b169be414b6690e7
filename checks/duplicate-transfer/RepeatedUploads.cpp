//===- RepeatedUploads.cpp - Uploads that a run shows to repeat -----------===//

#include "checks/duplicate-transfer/RepeatedUploads.h"
#include "analysis/fix/FixBuilder.h"
#include "analysis/fix/Transfer.h"
#include "checks/SessionOptions.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

static constexpr StringRef ClassName = "UploadIfChanged";
static constexpr StringRef ClassText =
    R"(// Uploads to one place, unless the bytes are those that it uploaded last.
#include <stdlib.h>
#include <string.h>
class UploadIfChanged {
public:
  UploadIfChanged() = default;
  UploadIfChanged(const UploadIfChanged &) = delete;
  ~UploadIfChanged() { free(last_); }

  cudaError_t copy(void *to, const void *from, size_t bytes,
                   cudaMemcpyKind kind) {
    if (repeats(from, bytes))
      return cudaStreamSynchronize(0);
    return keep(from, bytes, cudaMemcpy(to, from, bytes, kind));
  }
  template <typename Symbol>
  cudaError_t copyToSymbol(const Symbol &to, const void *from, size_t bytes,
                           size_t offset = 0,
                           cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    if (offset == offset_ && repeats(from, bytes))
      return cudaStreamSynchronize(0);
    offset_ = offset;
    return keep(from, bytes, cudaMemcpyToSymbol(to, from, bytes, offset, kind));
  }

private:
  bool repeats(const void *from, size_t bytes) const {
    return last_ && bytes == bytes_ && memcmp(from, last_, bytes) == 0;
  }
  cudaError_t keep(const void *from, size_t bytes, cudaError_t status) {
    if (bytes != bytes_ || status != cudaSuccess) {
      free(last_);
      bytes_ = status == cudaSuccess ? bytes : 0;
      last_ = bytes_ ? malloc(bytes_) : nullptr;
    }
    if (last_)
      memcpy(last_, from, bytes);
    return status;
  }

  void *last_ = nullptr;
  size_t bytes_ = 0, offset_ = 0;
};
)";

/// The part of a callee's name that the fix replaces.
static constexpr StringRef Prefix = "cudaMemcpy";

/// The lines of the body's file that the option names.
static std::set<size_t> namedLines(const FixPlanner &Fixes,
                                   const SourceFunction &Body) {
  std::set<size_t> Lines;
  for (StringRef Switch : Fixes.program().options().Switches)
    if (size_t Line = 0;
        Switch.consume_front(RepeatedUploads) && Switch.consume_front("=") &&
        Switch.consume_front(sys::path::filename(Body.Def.file().Path)) &&
        Switch.consume_front(":") && !Switch.getAsInteger(10, Line))
      Lines.insert(Line);
  return Lines;
}

/// A compiler may give a call any line of its statement.
static bool isOnAny(const SourceFunction &Body, StatementId Id,
                    const std::set<size_t> &Lines) {
  auto LineAt = [&](uint32_t Offset) {
    return 1 + Body.Source.slice({0, Offset}).count('\n');
  };
  return Lines.lower_bound(LineAt(Body[Id].Begin)) !=
         Lines.upper_bound(LineAt(Body[Id].End));
}

static StringRef calleeOf(const SourceFunction &Body, const ApiText &Text) {
  return Body.Source.slice(Text.Whole).split('(').first.rtrim();
}

/// Why, in one run of the loop, the destination may not hold what the copy has
/// last put there, or a wait may not stand in for the copy.
static std::optional<Obstacle> whyAlwaysCopied(const SourceFunction &Body,
                                               CallContext Context,
                                               StatementId Loop, NodeId At) {
  const RootAnalysis &Root = *Context.Root;
  const std::optional<Transfer> Copy = Transfer::of(Root, At);
  // A sync of the per-thread stream does not wait for the legacy one, as a copy
  // on it does.
  if (!Copy || !Copy->isUndisturbed() ||
      kindOf(Root, At, Role::Source) != MemoryKind::Pageable ||
      kindOf(Root, At, Role::Target) != MemoryKind::Device ||
      Root.Handles.stream(At).Key != Handle::Legacy)
    return Obstacle{At, Cause::UnclearCopy};
  // Unlike the copy, the comparison does not wait for earlier work.
  for (const NodeId Work : Root.InFlight.work())
    if (!Root.Graph[Work].Op->blocks() && Copy->writesSource(Work))
      return Obstacle{Work, Cause::SameMemory};
  const TermId Target =
      Root.Values.address(At, Root.Graph[At].Op->find(Role::Target)->Value);
  for (const NodeId Id : Body.nodes(Context, Loop)) {
    if (Id == At || Root.Statuses.isFatal(Id))
      continue;
    if (Root.Semantics.isTimer(Id))
      return Obstacle{Id, Cause::ClockRead};
    if (Root.Semantics.startsUnseenWork(Id) || mayChangeDevice(Root.Graph[Id]))
      return Root.Semantics.barrier(Id).value_or(
          Obstacle{Id, Cause::DeviceChange});
    if (Root.Values.isChangedBy(Target, Id))
      return Obstacle{Id, Cause::ArgumentsChange};
    if (Copy->writesTarget(Id))
      return Obstacle{Id, Cause::SameMemory};
  }
  return std::nullopt;
}

static std::optional<Objection> whyAlwaysCopied(const FixPlanner &Fixes,
                                                const SourceFunction &Body,
                                                StatementId Loop,
                                                const ApiText &Text) {
  for (const CallContext Context : Body.Contexts)
    if (const NodeId At = Context.instance().First + Text.Call;
        is_contained(Body.nodes(Context, Loop), At))
      if (const auto Found = whyAlwaysCopied(Body, Context, Loop, At))
        return Fixes.explain(*Context.Root, *Found);
  return std::nullopt;
}

static void report(FixPlanner &Fixes, const SourceFunction &Body,
                   StatementId Loop, const std::set<uint32_t> &Copies) {
  const Location Head = Body.Source.at(Body[Loop].Begin);
  Finding Planned{Body.Source.at(*Copies.begin()),
                  "this upload mostly brings the bytes that are there already; "
                  "skip it while its source is unchanged",
                  {{Head, "nothing else in this loop writes the destination"}}};
  for (const uint32_t Offset : drop_begin(Copies))
    Planned.Notes.push_back(
        {Body.Source.at(Offset), "the same holds for this upload"});
  if (!Fixes.isOn("Fix"))
    return Fixes.warn(Body, std::move(Planned));

  FixBuilder Builder(Fixes, Body);
  Snippet Declarations;
  std::vector<Edit> Calls;
  for (const uint32_t Offset : Copies) {
    const std::string Name = Builder.freshName("upload");
    Declarations.append({(ClassName + " " + Name + ";").str()});
    Calls.push_back(Body.Source.replace(
        {Offset, Offset + static_cast<uint32_t>(Prefix.size())},
        Name + ".copy"));
  }
  const Cause Why = firstOf(
      {Builder.define(Loop, ClassName, ClassText),
       Builder.enclose(Loop, Declarations, Calls, /*NeedsIteration=*/false)});
  Planned.Edits = std::move(Builder.Edits);
  offer(Fixes, Body, std::move(Planned),
        Why == Cause::None ? std::nullopt
                           : std::optional(Objection{Head, Why}));
}

void planRepeatedUploads(FixPlanner &Fixes, const SourceFunction &Body) {
  const std::set<size_t> Lines = namedLines(Fixes, Body);
  if (Lines.empty() || Body.Definitions.size() != 1)
    return;
  // The offsets of the copies, by the outermost loop that leaves their
  // destination alone.
  std::map<StatementId, std::set<uint32_t>> ByLoop;
  SmallPtrSet<const ApiText *, 4> Seen;
  for (const CallContext Context : Body.Contexts)
    for (const NodeId At : Body.nodes(Context, 0)) {
      const ApiText *Text = Context.textOf(At);
      const StatementId In = Context.statementOf(At);
      if (!Text || !Seen.insert(Text).second || Fixes.isEdited(Body, In) ||
          !is_contained({"cudaMemcpy", "cudaMemcpyToSymbol"},
                        calleeOf(Body, *Text)) ||
          !isOnAny(Body, In, Lines))
        continue;
      StatementId Chosen = NoId;
      std::optional<Objection> Refused;
      for (StatementId Loop = Body.loopAround(In);
           Loop != NoId &&
           !(Refused = whyAlwaysCopied(Fixes, Body, Loop, *Text));
           Loop = Body.loopAround(Loop))
        Chosen = Loop;
      if (Chosen != NoId)
        ByLoop[Chosen].insert(Text->Whole.Begin);
      else if (Refused)
        Fixes.refuse(Body, In, "skipped when it repeats", *Refused);
    }
  for (const auto &[Loop, Copies] : ByLoop)
    report(Fixes, Body, Loop, Copies);
}

} // namespace gsohc
