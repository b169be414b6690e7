//===- Statement.h - The text of a function ---------------------*- C++ -*-===//
///
/// \file
/// What a fix has to know about the source: where statements begin and end,
/// how they nest, and which names they declare and need.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_FACTS_STATEMENT_H
#define GSOHC_ANALYSIS_FACTS_STATEMENT_H

#include "analysis/facts/Operation.h"
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

struct Position {
  FileId File = 0;
  uint32_t Offset = 0;
};

/// The bytes `[Begin, End)` of a file.
struct TextRange {
  uint32_t Begin = 0;
  uint32_t End = 0;
};

/// The closing parenthesis of a list of parameters or arguments.
struct ListEnd {
  Position Where;
  /// Where the list's contents begin, if they are to be replaced: `(void)`.
  uint32_t ReplaceFrom = 0;
  bool IsEmpty = false;
};

/// A local variable that a statement names.
struct LocalUse {
  VariableId Variable = 0;
  uint32_t Offset = 0;
  /// A parameter that could stand in for it, with `$` for the name.
  std::string AsParameter;
  /// Whether that parameter's type needs no declaration.
  bool IsBuiltIn = false;
  /// Whether the statement only takes its value.
  bool IsByValue = false;
};

/// What a statement needs to mean the same in another function.
struct Portability {
  std::vector<LocalUse> Locals;
  /// The declarations and macros that it names, local variables aside.
  std::vector<Position> Needs;
  /// The names of those declarations.
  std::vector<std::string> Names;
};

/// A call that is written out in a statement.
struct CallText {
  OperationId Call = 0;
  ListEnd Arguments;
  /// For each argument, the local variable that it consists of, or NoId.
  std::vector<VariableId> Variables;
};

/// A library call, a launch or an allocation that is written out.
struct ApiText {
  OperationId Call = 0;
  TextRange Whole;
  /// The text of arguments that have no effects; else empty. In a size, `$`
  /// stands for the pointer to what is allocated.
  std::string Stream, Event, Size;
  /// If it omits its stream: what replaces Slot to give it one, with `$` for
  /// the stream.
  TextRange Slot;
  std::string WithStream;
};

/// How often a loop is taken to run if its text does not tell.
constexpr uint64_t UnknownTripCount = 1000;

/// What decides whether a loop runs at all.
struct LoopBound {
  /// The bound's text and value. It has no effects.
  uint32_t Begin = 0;
  uint32_t End = 0;
  ValueId Value = NoId;
  /// What follows the text to make the condition, such as ` > 0`.
  std::string Test;
};

/// A statement that would do the same as the body of a lambda. The rest is set
/// only for `NAME = VALUE;` and `TYPE NAME = VALUE;`.
struct Deferrable {
  TextRange Name, Value;
  /// For a declaration: a type for the variable that lets it be assigned.
  std::string Type;
};

enum class StatementKind : uint32_t {
  /// An expression, a declaration, a jump, or whatever a macro expands to.
  Simple,
  Block,
  If,
  Switch,
  Loop,
  Try,
  /// A label alone; the statement that it marks is its next sibling.
  Label,
  Last = Label
};

struct Statement {
  StatementKind Kind = StatementKind::Simple;
  StatementId Parent = NoId;
  /// The first statement that is not nested in this one.
  StatementId AfterLast = 0;
  /// The operation that every path through its end passes, if there is a path.
  OperationId EndMark = NoId;
  /// Its text, with the final semicolon.
  uint32_t Begin = 0;
  uint32_t End = 0;
  /// Text moves only within a region. Its statements stand under the same
  /// `#if`, and no `#define` or `#include` separates them.
  uint32_t Region = 0;
  /// Whether the text must stay where it is, because a pragma applies to it or
  /// it is not written in one piece.
  bool IsFixed = false;
  /// Whether it stands under an `#if` within its function.
  bool IsConditional = false;
  /// Whether a preprocessor directive stands within it.
  bool HasDirectives = false;
  /// For a loop: whether the body is sure to run.
  bool RunsOnce = false;
  /// Whether it declares an object whose destructor is the user's.
  bool DeclaresGuard = false;
  /// The settings of the `#if` groups that lie between it and its parent.
  std::vector<int64_t> Settings;
  /// An empty name stands for any, as with a using-directive.
  std::vector<std::string> Declares;
  /// The identifiers in the macros that it uses.
  std::vector<std::string> InactiveNames;
  std::optional<LoopBound> Bound;
  std::optional<Portability> Portable;
  std::optional<Deferrable> Deferred;
  std::vector<CallText> Calls;
  std::vector<ApiText> ApiCalls;
};

} // namespace gsohc

#endif
