//===- Relocation.cpp - Statements in another function --------------------===//

#include "analysis/fix/Relocation.h"

using namespace llvm;

namespace gsohc {

/// Whether the declaration at \p Need, of unit \p From, precedes \p To.
static bool isVisible(Position Need, const Unit &From, const Definition &To) {
  const SourceFile &File = From.Files[Need.File];
  if (File.Path == To.file().Path)
    return Need.Offset < To.Code.Where.Offset;
  // A file that includes the function may declare things before or after it.
  return any_of(ArrayRef(To.Owner.Files).take_front(To.Code.FilesSeen),
                [&](const SourceFile &F) {
                  return F.Path == File.Path &&
                         (&To.Owner == &From || !F.IsConditional);
                }) &&
         (File.IsLibrary || !To.isInHeader());
}

/// Whether the name may mean something of the function's own.
static bool mayHide(const Function &Code, StringRef Name) {
  return is_contained(Code.Variables, Name) ||
         any_of(Code.Statements, [&](const Statement &S) {
           return is_contained(S.Declares, Name) ||
                  is_contained(S.Declares, "");
         });
}

/// Whether \p S names a local alias or type of \p Code, as a qualifier may.
static bool namesLocalScope(const SourceFunction &From, Span S,
                            const Function &Code) {
  return any_of(Code.Statements, [&](const Statement &Declarer) {
    return any_of(Declarer.Declares, [&](StringRef Name) {
      return !Name.empty() && !is_contained(Code.Variables, Name) &&
             From.mentions(S, Name);
    });
  });
}

/// Whether a macro or an overload gives statement \p Id, or a header that it
/// may rest on, another meaning in unit \p To.
static bool readsOtherwise(const SourceFunction &From, StatementId Id,
                           const Unit &To) {
  return any_of(To.Names, [&](const GlobalName &There) {
    const GlobalName *Here = From.Def.Owner.findName(There.Name);
    return (!Here || Here->Meaning != There.Meaning) &&
           ((Here && Here->ShapesHeader) || From.mentions(Id, There.Name));
  });
}

/// Text between the statements of a block belongs to other builds.
static bool hasInactiveMention(const SourceFunction &Body, StringRef Name) {
  return any_of(seq<StatementId>(1, Body.size()), [&](StatementId Id) {
    const StatementId Block = Body[Id].Parent, Next = Body.next(Id);
    return Body.isInBlock(Id) &&
           ((Id == Block + 1 &&
             Body.Source.mentions({Body[Block].Begin, Body[Id].Begin}, Name)) ||
            Body.Source.mentions({Body[Id].End, Next == NoId
                                                    ? Body[Block].End
                                                    : Body[Next].Begin},
                                 Name));
  });
}

Cause whyNamesDiffer(const SourceFunction &From, Span S,
                     const SourceFunction &To, bool SharesThis) {
  const Function &Home = From.Def.Code;
  for (const StatementId Id : From.statements(S))
    for (const Definition *Def : To.Definitions) {
      const std::optional<Portability> &Text = From[Id].Portable;
      if (!Text || (Text->UsesThis && (!SharesThis || Home.ThisType.empty() ||
                                       Home.ThisType != Def->Code.ThisType)))
        return Cause::NotPortable;
      if (&Def->Owner != &From.Def.Owner &&
          (Text->NeedsUnit || Def->Owner.IsC != From.Def.Owner.IsC ||
           readsOtherwise(From, Id, Def->Owner)))
        return Cause::OtherMeaningThere;
      if (namesLocalScope(From, Id, Home) ||
          namesLocalScope(From, Id, Def->Code))
        return Cause::OtherMeaningThere;
      for (const Position Need : Text->Needs) {
        if (!isVisible(Need, From.Def.Owner, *Def))
          return Cause::UndeclaredThere;
        if (!From.Def.Owner.Files[Need.File].IsLibrary &&
            Def->Code.Scope != Home.Scope)
          return Cause::OtherMeaningThere;
      }
      if (any_of(Text->Names, [&](StringRef Name) {
            return mayHide(Def->Code, Name) || hasInactiveMention(To, Name);
          }))
        return Cause::OtherMeaningThere;
    }
  return {};
}

bool keepsValue(const RootAnalysis &Root, ArrayRef<NodeId> Nodes,
                ObjectId Variable) {
  return !Root.Memory[Variable].IsEscaped && none_of(Nodes, [&](NodeId Id) {
    if (Root.Graph[Id].Kind == OperationKind::Call ||
        Root.Graph[Id].Kind == OperationKind::Return)
      return false;
    auto Writes = [](const Access &A) { return A.Writes; };
    return any_of(Root.Effects[Id].Host.of(Variable), Writes) ||
           any_of(Root.Effects[Id].Ordered.of(Variable), Writes);
  });
}

} // namespace gsohc
