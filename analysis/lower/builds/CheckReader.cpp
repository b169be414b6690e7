//===- CheckReader.cpp - Whether a list of words is a check ---------------===//

#include "analysis/lower/builds/CheckReader.h"
#include "analysis/ast/Types.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

/// How deep a check may be nested in functions.
static constexpr unsigned DepthLimit = 4;

namespace {

using Phrase = ArrayRef<StringRef>;

/// When a condition holds.
enum class Holds { Anytime, OnFailure, OnSuccess };

/// The part of a check that some text belongs to.
enum class Part {
  /// It runs whether or not there is a failure.
  Test,
  /// It runs on failure, and may decide how the program goes on.
  Handler,
  /// The exit status or the returned value.
  Result,
  /// It only adds to the message.
  Report
};

/// Each method returns whether the text is still that of a check.
class CheckReader {
public:
  CheckReader(const UnitLowering &Owner, VariableLookup Lookup)
      : Owner(Owner), Lookup(Lookup) {}

  bool read(Phrase Text, Part In);

  /// Whether the line of the check may decide its result, through a callee.
  bool mayEndWithLine() const { return PassesLine && ParameterIsResult; }

  CheckText Found;

private:
  /// These three start at \p At, and move it to the last word that they read.
  bool readIf(Phrase Text, size_t &At, Part &In);
  bool readKeyword(Phrase Text, size_t &At, Part In);
  bool readName(Phrase Text, size_t &At, Part In);
  bool readMacro(StringRef Name, bool IsCalled, Part In);
  bool readCall(StringRef Name, Phrase Arguments, Part In);
  bool readApiCall(const Api &Row, Phrase Arguments, Part In);
  bool readValue(StringRef Name, Part In);
  bool readVariable(const VarDecl &Named, Part In);
  Holds senseOf(Phrase Condition) const;
  bool isDeclaration(Phrase Text, size_t At) const;
  DeclContextLookupResult declarations(StringRef Name) const {
    return Owner.AST.getTranslationUnitDecl()->lookup(
        &Owner.AST.Idents.get(Name));
  }

  const UnitLowering &Owner;
  VariableLookup Lookup;
  /// How many calls lead to the text.
  unsigned Depth = 0;
  /// The macros whose definitions are being read.
  SmallVector<StringRef, 4> Macros;
  /// The names that the text declares, and those that it tests.
  StringSet<> Own, Tested;
  /// Whether a parameter of the callee may decide the outcome.
  bool ParameterDecides = false;
  bool IsInThrow = false;
  bool PassesLine = false, ParameterIsResult = false;
};

} // namespace

/// The word at an index; empty beyond either end.
static StringRef at(Phrase Text, size_t Index) {
  return Index < Text.size() ? Text[Index] : "";
}

/// The index of the first \p Wanted outside of brackets, or the text's size.
static size_t findOutermost(Phrase Text, StringRef Wanted, size_t From = 0) {
  for (; From < Text.size() && Text[From] != Wanted; ++From)
    if (Text[From] == "(" || Text[From] == "{")
      From = findCloser(Text, From);
  return std::min(From, Text.size());
}

/// The index behind the statement that starts at \p Begin.
static size_t skipStatement(Phrase Text, size_t Begin) {
  if (at(Text, Begin) == "if" && at(Text, Begin + 1) == "(") {
    const size_t End = skipStatement(Text, findCloser(Text, Begin + 1) + 1);
    return at(Text, End) == "else" ? skipStatement(Text, End + 1) : End;
  }
  const size_t Last = at(Text, Begin) == "{" ? findCloser(Text, Begin)
                                             : findOutermost(Text, ";", Begin);
  return std::min(Last + 1, Text.size());
}

/// What the brackets that open at \p At enclose. Moves to the closing one.
static Phrase takeEnclosed(Phrase Text, size_t &At) {
  const size_t Open = std::exchange(At, findCloser(Text, At));
  return Text.slice(Open + 1, At - Open - 1);
}

/// The rest of the statement behind \p At. Moves to its end.
static Phrase takeRest(Phrase Text, size_t &At) {
  const size_t First = std::exchange(At, findOutermost(Text, ";", At)) + 1;
  return Text.slice(First, At - First);
}

static Phrase withoutParentheses(Phrase Text) {
  while (at(Text, 0) == "(" && findCloser(Text, 0) == Text.size() - 1)
    Text = Text.drop_front().drop_back();
  return Text;
}

static bool isSuccess(Phrase Operand) {
  Operand = withoutParentheses(Operand);
  return !Operand.empty() && (Operand.back().ends_with_insensitive("success") ||
                              Operand == Phrase("0"));
}

static bool isError(Phrase Operand) {
  return Operand.size() == 1 && Operand[0].contains_insensitive("error");
}

Holds CheckReader::senseOf(Phrase Condition) const {
  Condition = withoutParentheses(Condition);
  for (const StringRef Operator : {"?", "||", "&&", "==", "!=", "<", ">"}) {
    const size_t Index = findOutermost(Condition, Operator);
    if (Index == Condition.size())
      continue;
    const Phrase Left = Condition.take_front(Index),
                 Right = Condition.drop_front(Index + 1);
    if (Operator == "||" || Operator == "&&") {
      const size_t Failures = (senseOf(Left) == Holds::OnFailure) +
                              (senseOf(Right) == Holds::OnFailure);
      return Failures > (Operator == "||") ? Holds::OnFailure : Holds::Anytime;
    }
    if (Operator.ends_with("=") && (isSuccess(Left) || isSuccess(Right)))
      return Operator == "!=" ? Holds::OnFailure : Holds::OnSuccess;
    return Operator == "==" && isError(Right) ? Holds::OnFailure
                                              : Holds::Anytime;
  }
  const StringRef First = at(Condition, 0);
  if (First == "!") {
    const Holds Negated = senseOf(Condition.drop_front());
    return Negated == Holds::OnFailure   ? Holds::OnSuccess
           : Negated == Holds::OnSuccess ? Holds::OnFailure
                                         : Holds::Anytime;
  }
  // A macro or a function of the user's may answer either way.
  const bool IsStatus = at(Condition, 1) == "("
                            ? First.starts_with("cu") || isOtherVendors(First)
                            : First == "$" || (Owner.PP.isIdentifier(First) &&
                                               !Owner.PP.isMacro(First));
  return IsStatus ? Holds::OnFailure : Holds::Anytime;
}

bool CheckReader::readIf(Phrase Text, size_t &At, Part &In) {
  const Phrase Condition = takeEnclosed(Text, ++At);
  if (!read(Condition, In) || At == Text.size())
    return false;
  auto TakeStatement = [&] {
    const size_t First = At + 1;
    At = skipStatement(Text, First) - 1;
    return Text.slice(First, At + 1 - First);
  };
  Phrase Then = TakeStatement(), Else;
  if (at(Text, At + 1) == "else") {
    ++At;
    Else = TakeStatement();
  }
  const Holds When = In == Part::Test ? senseOf(Condition) : Holds::Anytime;
  if (When == Holds::OnSuccess && at(Then, at(Then, 0) == "{") == "return") {
    Found.ReturnsOnSuccess |= Depth == 0;
    Found.Identity.push_back("return");
    In = Part::Handler;
    return read(Then.drop_front(1 + (Then[0] == "{")), Part::Test) &&
           read(Else, In);
  }
  return read(Then, When == Holds::OnFailure ? Part::Handler : In) &&
         read(Else, When == Holds::OnSuccess ? Part::Handler : In);
}

bool CheckReader::readKeyword(Phrase Text, size_t &At, Part In) {
  const StringRef Word = Text[At];
  if (Word == "return") {
    Found.Returns |= Depth == 0;
    return In == Part::Test ? Depth > 0
                            : read(takeRest(Text, At), Part::Result);
  }
  if (Word == "throw") {
    Found.Throws = true;
    const SaveAndRestore Throwing(IsInThrow, true);
    const Phrase Thrown = withoutParentheses(takeRest(Text, At));
    const bool IsObject =
        is_contained(Thrown, "(") || is_contained(Thrown, "{");
    return In != Part::Test &&
           read(Thrown, IsObject ? Part::Handler : Part::Result);
  }
  if (Word == "goto") {
    Found.GoesToLabel |= Depth == 0;
    Found.Identity.push_back(at(Text, ++At));
    return In != Part::Test;
  }
  if (Word == "while")
    return is_contained({"0", "false"}, at(Text, At + 2));
  const bool Updates =
      Word.ends_with("=") && !is_contained({"=", "==", "!=", "<=", ">="}, Word);
  return !Updates &&
         !is_contained({"#", "<<<", "new", "delete", "for", "break", "continue",
                        "asm", "this", "[", "->", "++", "--"},
                       Word);
}

/// Nothing but a type comes right ahead of a name that the text declares.
bool CheckReader::isDeclaration(Phrase Text, size_t At) const {
  if (at(Text, At + 1) != "=" && at(Text, At + 1) != ";")
    return false;
  // Without a value, `A * B;` is more likely a product.
  const bool IsPointer = at(Text, At - 1) == "*" && Text[At + 1] == "=";
  const StringRef Type = at(Text, At - 1 - IsPointer);
  return Owner.PP.isIdentifier(Type) ||
         is_contained({"auto", "bool", "char", "const", "int", "unsigned"},
                      Type);
}

bool CheckReader::readName(Phrase Text, size_t &At, Part In) {
  const StringRef Name = Text[At], Before = at(Text, At - 1),
                  After = at(Text, At + 1);
  if (After == "::" || Name == "assert")
    return true;
  if (is_contained({"cout", "cerr", "clog"}, Name))
    return In != Part::Test && read(takeRest(Text, At), Part::Report);
  if (Name == "__LINE__") {
    PassesLine |= In != Part::Report;
    return In != Part::Result;
  }
  if (Owner.PP.isMacro(Name) && !is_contained(Macros, Name))
    return readMacro(Name, After == "(", In);
  if (isDeclaration(Text, At)) {
    Own.insert(Name);
    return true;
  }
  if (After == "=" && !Own.contains(Name) &&
      (In != Part::Test || !Lookup(Name).empty()))
    return false;
  if (After != "(")
    return Before == "." || (Before == "::" && Lookup(Name).empty()) ||
           readValue(Name, In);
  // The standard library builds messages and exceptions.
  if (In != Part::Test && (IsInThrow || Before == "::" || Before == ".") &&
      !is_contained({"now", "exit", "printf", "fprintf"}, Name))
    return true;
  return readCall(Name, takeEnclosed(Text, ++At), In);
}

bool CheckReader::readMacro(StringRef Name, bool IsCalled, Part In) {
  const Preprocessor &PP = Owner.PP.preprocessor();
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  const Words Active = Macro ? bodyOf(*Macro) : Words{Name};
  SmallVector<Words, 1> Bodies = Owner.PP.otherDefinitions(Name, Active);
  if (Macro)
    Bodies.push_back(Active);
  Macros.push_back(Name);
  const bool IsCheck = all_of(Bodies, [&](Words &Body) {
    // It may be another name for a function.
    if (IsCalled && Body.size() == 1 && Owner.PP.isIdentifier(Body[0]))
      Body.append({"(", ")"});
    return read(Body, In);
  });
  Macros.pop_back();
  return IsCheck;
}

bool CheckReader::readApiCall(const Api &Row, Phrase Arguments, Part In) {
  if (isSync(Row.Kind) || Row.Kind == OperationKind::LastError) {
    Found.Waits |= isSync(Row.Kind);
    Found.ReadsLastError |= !isSync(Row.Kind);
    return read(Arguments, In);
  }
  if (Row.Result.From == ApiResult::Static)
    return read(Arguments, In);
  if (In == Part::Test)
    return false;
  if (any(Row.Flags, OperationFlag::Prints))
    return read(Arguments, Part::Report);
  return (Row.Kind == OperationKind::Exit ||
          Row.Kind == OperationKind::ResetDevice) &&
         read(Arguments, Part::Result);
}

bool CheckReader::readCall(StringRef Name, Phrase Arguments, Part In) {
  std::string Spelled = Name.str();
  if (isOtherVendors(Name))
    Spelled = ("cuda" + Name.drop_while(isLowercase)).str();
  if (const Api *Row = Owner.Apis.find(Spelled, /*IsLibrary=*/false))
    return readApiCall(*Row, Arguments, In);

  SmallVector<Words, 1> Bodies;
  for (const InactiveFunction &Inactive :
       Owner.PP.inactiveNames().Functions.lookup(Name))
    Bodies.push_back(Inactive.Body);
  for (const NamedDecl *D : declarations(Name)) {
    if (isa<TypeDecl>(D))
      return read(Arguments, In);
    const Stmt *Body =
        D->getAsFunction() ? D->getAsFunction()->getBody() : nullptr;
    if (!Body || Body->getBeginLoc().isMacroID() ||
        Body->getEndLoc().isMacroID())
      return false;
    const auto [File, Begin] = Owner.SM.getDecomposedLoc(Body->getBeginLoc());
    Words &Text = Bodies.emplace_back();
    for (const RawToken &T :
         Owner.PP.lex(File, Begin, Owner.SM.getFileOffset(Body->getEndLoc())))
      if (T.Directive.empty())
        Text.push_back(T.Word);
  }
  if (Bodies.empty() || Depth == DepthLimit)
    return false;

  auto FindGlobals = [&](StringRef Global) {
    return SmallVector<const VarDecl *, 1>(Owner.globalsNamed(Global));
  };
  {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    const SaveAndRestore Globals(Lookup, VariableLookup(FindGlobals));
    const SaveAndRestore Parameters(ParameterDecides, false);
    // It may do more than compute, even if its result is only printed.
    const Part Called = In == Part::Report ? Part::Handler : In;
    if (!all_of(Bodies, [&](const Words &Body) { return read(Body, Called); }))
      return false;
    if (In == Part::Handler && !ParameterDecides)
      In = Part::Report;
  }
  return read(Arguments, In);
}

bool CheckReader::readVariable(const VarDecl &Named, Part In) {
  const QualType T = Named.getType();
  if (In == Part::Test) {
    Found.Statuses.insert(&Named);
    return isStatus(Owner, T);
  }
  if (Found.Statuses.contains(&Named))
    return true;
  Found.Read.insert(&Named);
  if (T->isArithmeticType() || isStatus(Owner, T)) {
    if (In != Part::Report)
      Found.Deciding.insert(&Named);
    return true;
  }
  return pointsTo(T, "_IO_FILE") ||
         (T->isPointerType() && T->getPointeeType()->isCharType() &&
          T->getPointeeType().isConstQualified());
}

bool CheckReader::readValue(StringRef Name, Part In) {
  if (Own.contains(Name))
    return true;
  if (const auto Named = Lookup(Name); !Named.empty())
    return all_of(Named,
                  [&](const VarDecl *D) { return readVariable(*D, In); });
  if (In == Part::Test)
    Tested.insert(Name);
  if (In == Part::Report || Tested.contains(Name) || isOtherVendors(Name) ||
      !declarations(Name).empty())
    return true;
  // Outside of a callee it is a member or a capture, which may hold anything.
  ParameterDecides = true;
  ParameterIsResult |= In == Part::Result;
  return Depth > 0;
}

bool CheckReader::read(Phrase Text, Part In) {
  for (size_t At = 0; At < Text.size(); ++At) {
    if (In != Part::Report)
      Found.Identity.push_back(Text[At]);
    const bool IsCheck =
        Text[At] == "if" && at(Text, At + 1) == "(" ? readIf(Text, At, In)
        : Owner.PP.isIdentifier(Text[At])           ? readName(Text, At, In)
                                                    : readKeyword(Text, At, In);
    if (!IsCheck)
      return false;
  }
  return true;
}

std::optional<CheckText> readCheck(const UnitLowering &Owner, Phrase Text,
                                   VariableLookup Lookup) {
  CheckReader Reader(Owner, Lookup);
  if (!Reader.read(Text, Part::Test) || Reader.mayEndWithLine())
    return std::nullopt;
  return std::move(Reader.Found);
}

} // namespace gsohc
