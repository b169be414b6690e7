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

struct Replacement {
  TextRange Old;
  std::string New;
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
  /// Whether it needs a method of the same class, and the same object.
  bool UsesThis = false;
  /// Whether a name in it may mean something else in another unit, although
  /// that includes the same headers.
  bool NeedsUnit = false;
};

/// A call that is written out in a statement.
struct CallText {
  OperationId Call = 0;
  ListEnd Arguments;
  /// For each argument, the local variable that it consists of, or NoId.
  std::vector<VariableId> Variables;
};

struct ArgumentText {
  TextRange Whole;
  /// For `P + I` and `&P[I]`: the same without the offset.
  std::string Start;
  /// Whether it can stand in a product without parentheses.
  bool IsFactor = false;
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
  /// Empty unless all are written out. For a launch: those in `<<<...>>>`.
  std::vector<ArgumentText> Arguments;
  /// For a Thrust algorithm: what lets it return without waiting.
  std::optional<Replacement> WithoutWait;
};

/// What sets a call apart from others of its OperationKind.
enum class CallForm : uint32_t {
  Launch,
  CooperativeLaunch,
  /// Copies whose arguments say which way they go.
  Upload,
  Download,
  /// Reads or writes one element of a container on the device.
  Element,
  /// Constructs a container on the device from a count, and maybe a value.
  Container,
  /// A Thrust algorithm that has no result for the host.
  Algorithm,
  /// The same, if it needs no scratch memory either.
  ElementWise,
  /// A Thrust algorithm that has a result for the host, and allocates for it.
  Query,
  /// A cuBLAS call that computes one number.
  Reduction,
  Last = Reduction
};

/// An argument of a kernel, or a variable on the device that it uses.
struct KernelOperand {
  /// The name of the variable, which has neither of the two values.
  std::string Global;
  /// A record is given by the address of what it is copied from.
  ValueId Value = NoId;
  /// Loads all that the argument names. Unlike Value, it covers real numbers.
  ValueId Inputs = NoId;
  /// What the kernel's text shows. An atomic update does not count as a read.
  bool Reads = false;
  bool Writes = false;
  /// For a pointer: a number of bytes from there on, outside which the kernel
  /// is proved to touch nothing through it. NoId if there is no proof.
  ValueId Reach = NoId;
};

/// What advice needs to know about a call, wherever that is written.
struct CallDetails {
  OperationId Call = 0;
  CallForm Form = CallForm::Launch;
  /// The kernel, or the member that a copy names for its end on the host.
  std::string Name;
  /// For a copy: that end. For a launch: the inputs of its grid and its blocks.
  ValueId Value = NoId;
  std::vector<KernelOperand> Operands;
  /// The most often that a thread of the kernel seems to repeat an access.
  uint32_t Rounds = 1;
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

/// The head of `for (Name = First; Name < Bound; ++Name)`.
struct CounterText {
  std::string Name;
  /// All that stands ahead of the first semicolon.
  TextRange Start;
  /// Neither has effects.
  ArgumentText First, Bound;
  bool IsInclusive = false;
};

/// A loop of launches, as one cooperative kernel.
struct FusedText {
  /// If there is none: completes the sentence "there is no fix, as".
  std::string Obstacle;
  /// Where the statements begin that the kernel's copy of the loop leaves out.
  /// It is right only if they just check for errors.
  std::vector<uint32_t> Dropped;
  /// To the kernels, and to the launches of the host's loop.
  std::vector<Replacement> Changes;
  /// What goes ahead of the loop's Function, and ahead of the loop.
  std::string Definitions, Launch;
  TextRange Function;
  /// Where to include the header of the cooperative groups, if it is missing.
  std::optional<uint32_t> Include;
};

/// A loop over the elements of Thrust vectors, as one over copies on the host.
struct ElementsText {
  /// Within the loop, in order.
  std::vector<Replacement> Changes;
  /// The statements that make the copies, and those that upload them again.
  std::string Ahead, Behind;
  /// Whether those would be wrong for a loop without iterations.
  bool NeedsIteration = false;
};

/// What a rewrite of a whole loop needs.
struct LoopText {
  /// Present only if it calls the runtime for more than launches.
  std::optional<CounterText> Counter;
  /// Whether that is absent because another build has other element sizes.
  bool HasOtherStrides = false;
  /// Present if it has launches written in it, and no other work or wait.
  std::optional<FusedText> Fused;
  /// Where its file can take a definition that uses the runtime. That is the
  /// same place for all of the file's loops.
  std::optional<uint32_t> FileScope;
  /// Whether it raises a number to the power of its counter.
  bool CountsExponent = false;
  std::optional<ElementsText> Elements;
};

/// A local variable that a lambda around a statement would have to capture.
struct CapturedLocal {
  /// NoId for whatever keeps the statement out of a lambda.
  VariableId Variable = NoId;
  /// Whether a copy of its bytes would serve as well.
  bool IsCopyable = false;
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
  /// Whether the text must stay where it is, because a pragma applies to it,
  /// it uses `__COUNTER__`, or it is not written in one piece.
  bool IsFixed = false;
  /// Whether it stands under an `#if` within its function.
  bool IsConditional = false;
  /// Whether a preprocessor directive stands within it.
  bool HasDirectives = false;
  /// Whether one of those gives the text behind it another meaning.
  bool ChangesMeaning = false;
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
  /// The names in its own text that a compiler may call unused all the same:
  /// they are only set or not evaluated, or some build's macro drops them.
  std::vector<std::string> IdleNames;
  std::optional<LoopBound> Bound;
  std::optional<Portability> Portable;
  std::optional<Deferrable> Deferred;
  std::vector<CallText> Calls;
  std::vector<ApiText> ApiCalls;
  std::vector<CallDetails> Details;
  std::optional<LoopText> Loop;
  /// Present only for a simple statement with a call, in a loop with FileScope.
  std::vector<CapturedLocal> Captures;
};

} // namespace gsohc

#endif
