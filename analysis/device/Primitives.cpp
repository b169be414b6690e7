//===- Primitives.cpp - Atomics, fences and barriers ----------------------===//

#include "analysis/device/Primitives.h"
#include "analysis/ast/Syntax.h"
#include "analysis/ast/Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/AtomicOrdering.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// An order that is not known counts as the strongest.
static void setOrder(Primitive &Done, std::optional<int64_t> Order) {
  using enum AtomicOrderingCABI;
  auto Is = [&](AtomicOrderingCABI Named) { return Order == int64_t(Named); };
  Done.Releases =
      Done.Kind != Event::Read && !Is(relaxed) && !Is(consume) && !Is(acquire);
  Done.Acquires = Done.Kind != Event::Write && !Is(relaxed) && !Is(release);
}

static const Expr *operandOfType(ArrayRef<const Expr *> Operands,
                                 StringRef Enumeration) {
  for (const Expr *Operand : Operands)
    if (isEnumNamed(Operand->getType(), Enumeration))
      return Operand;
  return nullptr;
}

static bool hasNarrowScope(ArrayRef<const Expr *> Operands,
                           const ASTContext &AST) {
  const Expr *Scope = operandOfType(Operands, "thread_scope");
  const std::optional<int64_t> Value = constantOf(Scope, AST);
  return Value && any_of(enumOf(Scope->getType())->enumerators(),
                         [&](const EnumConstantDecl *Named) {
                           return Named->getInitVal() == *Value &&
                                  (Named->getName().ends_with("_block") ||
                                   Named->getName().ends_with("_thread"));
                         });
}

static std::optional<Event::Form>
formOf(GridRole Role, ArrayRef<const Expr *> Operands, const ASTContext &AST) {
  auto Is = [&](StringRef Name) {
    return !Operands.empty() &&
           isRecordNamed(bare(Operands[0])->getType(), Name);
  };
  // An update that changes nothing is a way to read.
  const std::optional<int64_t> Amount =
      Operands.size() > 1 && !Is("atomic") && !Is("atomic_ref")
          ? constantOf(Operands[1], AST)
          : std::nullopt;
  switch (Role) {
  case GridRole::None:
  case GridRole::CooperativeLaunch:
    return std::nullopt;
  case GridRole::Fence:
    return hasNarrowScope(Operands, AST) ? std::nullopt
                                         : std::optional(Event::Fence);
  case GridRole::BlockBarrier:
    return Event::BlockBarrier;
  case GridRole::GroupBarrier:
    if (Is("thread_block_tile") || Is("coalesced_group"))
      return std::nullopt;
    return Is("grid_group") ? Event::GridBarrier : Event::BlockBarrier;
  case GridRole::Load:
  case GridRole::CachedLoad:
    return Event::Read;
  case GridRole::Store:
    return Event::Write;
  case GridRole::Add:
    return Amount == 0            ? Event::Read
           : Amount < 0 && Amount ? Event::Subtract
                                  : Event::Add;
  case GridRole::Subtract:
    return Amount == 0 ? Event::Read : Event::Subtract;
  case GridRole::Modify:
    return Amount == 0 ? Event::Read : Event::Modify;
  case GridRole::CompareExchange:
    return Operands.size() == 3 && isSame(Operands[1], Operands[2], AST)
               ? Event::Read
               : Event::Modify;
  }
  llvm_unreachable("all roles are handled");
}

Primitive classifyCall(GridRole Role, ArrayRef<const Expr *> Operands,
                       const ASTContext &AST) {
  Primitive Done{.Kind = formOf(Role, Operands, AST),
                 .IsCached = Role == GridRole::CachedLoad};
  // C++ atomics take an order, or have the strongest. CUDA's own are relaxed.
  if (Done.Kind && *Done.Kind <= Event::Modify && !Operands.empty() &&
      Operands[0]->getType()->getPointeeOrArrayElementType()->isRecordType() &&
      !Done.IsCached)
    setOrder(Done, constantOf(operandOfType(Operands, "memory_order"), AST));
  return Done;
}

Primitive classifyAtomic(const AtomicExpr &E, const ASTContext &AST) {
  const StringRef Name = E.getOpAsString();
  Primitive Done{Name.contains("load")    ? Event::Read
                 : Name.contains("store") ? Event::Write
                 : Name.contains("add")   ? Event::Add
                 : Name.contains("sub")   ? Event::Subtract
                                          : Event::Modify};
  setOrder(Done, constantOf(E.getOrder(), AST));
  return Done;
}

SmallVector<Primitive> classifyAssembly(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t\n;{}");
  SmallVector<Primitive> Found;
  for (const StringRef Word : Words) {
    SmallVector<StringRef> Parts;
    Word.split(Parts, '.');
    auto Has = [&](auto... Names) {
      return (is_contained(Parts, StringRef(Names)) || ...);
    };
    const Event::Form Update = Has("add", "inc") ? Event::Add
                               : Has("exch")     ? Event::Write
                                                 : Event::Modify;
    const auto Kind = StringSwitch<std::optional<Event::Form>>(Parts.front())
                          .Case("membar", Event::Fence)
                          .Case("fence", Event::Fence)
                          .Case("bar", Event::BlockBarrier)
                          .Case("barrier", Event::BlockBarrier)
                          .Case("ld", Event::Read)
                          .Case("st", Event::Write)
                          .Case("atom", Update)
                          .Case("red", Update)
                          .Default(std::nullopt);
    if (Kind && !Has("warp") && (Kind == Event::BlockBarrier || !Has("cta")))
      Found.push_back({Kind, Has("release", "acq_rel"),
                       Has("acquire", "acq_rel"), Has("nc")});
  }
  return Found;
}

} // namespace gsohc
