//===- OtherExitHandlers.cpp - What other builds run at exit --------------===//

#include "analysis/lower/FunctionBuilder.h"
#include "analysis/lower/References.h"
#include "analysis/lower/UnitLowering.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// Whether the word names a class that may have a destructor of the user's.
static bool namesClassWithDestructor(const UnitLowering &Owner,
                                     StringRef Word) {
  if (Owner.PP.inactiveNames().Classes.contains(Word))
    return Owner.PP.isNamedInInactiveText("~");
  const auto It = Owner.NamedInInactiveText.find(Word);
  return It != Owner.NamedInInactiveText.end() &&
         any_of(It->second, [](const FunctionDecl *Member) {
           return isa<CXXDestructorDecl>(Member) && !Member->isImplicit();
         });
}

/// Whether the text may register a handler, or define a static object that has
/// a destructor.
static bool addsExitHandler(const UnitLowering &Owner, ArrayRef<StringRef> Text,
                            bool IsInFunction) {
  size_t BodyEnd = IsInFunction ? Text.size() : 0;
  bool IsStatic = false;
  for (auto [Index, Word] : enumerate(Text)) {
    if (is_contained({"atexit", "on_exit", "at_quick_exit", "destructor"},
                     Word))
      return true;
    const StringRef Next = Index + 1 < Text.size() ? Text[Index + 1] : "";
    if (Word == ")" && Next == "{")
      BodyEnd = std::max(BodyEnd, findCloser(Text, Index + 1));
    IsStatic = Word == "static" || Word == "thread_local" ||
               (IsStatic && Word != ";" && Word != "(");
    if (Index < BodyEnd && !IsStatic)
      continue;
    // The object may follow the definition of its class.
    if ((Word == "struct" || Word == "class") && Index + 1 < Text.size()) {
      const size_t Open =
          find_if(Text.drop_front(Index),
                  [](StringRef W) { return W == "{" || W == ";"; }) -
          Text.begin();
      const size_t Close = Open < Text.size() && Text[Open] == "{"
                               ? findCloser(Text, Open)
                               : Text.size();
      if (Close + 1 < Text.size() && Text[Close + 1] != ";" &&
          is_contained(Text.slice(Open, Close - Open), "~"))
        return true;
    }
    if ((Next == ">" || Next == "<" || Owner.PP.isIdentifier(Next)) &&
        namesClassWithDestructor(Owner, Word))
      return true;
  }
  return false;
}

static bool hasOtherExitHandlers(const UnitLowering &Owner,
                                 const References &Found,
                                 ArrayRef<FileID> Files) {
  DenseSet<const InactiveText *> InFunctions;
  for (const FunctionDecl *Defined : Found.Definitions)
    if (const Stmt *Body = Defined->getBody())
      for (const InactiveText &Inactive :
           Owner.Choices.inactiveText(Body->getSourceRange()))
        InFunctions.insert(&Inactive);
  for (const FileID File : Files)
    for (const InactiveText &Inactive : Owner.PP.inactiveText(File))
      if (!Inactive.IsForDevice &&
          addsExitHandler(Owner, Owner.PP.expand(Inactive.Text),
                          InFunctions.contains(&Inactive)))
        return true;
  for (const auto &[Path, Contents] : Owner.PP.inactiveFiles()) {
    if (!Contents)
      continue;
    Words Text;
    for (const RawToken &T :
         lex(Contents->getBuffer(), 0, NoId, Owner.AST.getLangOpts()))
      Text.push_back(T.Word);
    if (addsExitHandler(Owner, Text, /*IsInFunction=*/false))
      return true;
  }
  return false;
}

void UnitLowering::addOtherExitHandlers(const References &Found) {
  if (none_of(make_first_range(Globals),
              [&](const VarDecl *Global) {
                return hasOtherLifetime(Global->getType());
              }) &&
      !hasOtherExitHandlers(*this, Found, to_vector(make_first_range(Files))))
    return;
  FunctionBuilder Handler;
  Handler.emit(OperationKind::Unknown, {},
               OperationFlag::Configured | OperationFlag::Inactive);
  Handler.finish(Handler.emit(OperationKind::Return));
  Facts.ExitHandlers.push_back(Facts.Symbols.size());
  Facts.Symbols.push_back({.Name = "what other builds run at exit",
                           .Host = std::move(Handler.Code)});
}

} // namespace gsohc
