//===- SourceText.h - Edits that keep a file's style ------------*- C++ -*-===//
///
/// \file
/// Removes, copies and inserts statements so that comments, indentation and
/// line endings survive.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_REPORT_SOURCETEXT_H
#define GSOHC_ANALYSIS_REPORT_SOURCETEXT_H

#include "analysis/facts/Facts.h"
#include "analysis/report/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace gsohc {

/// Gives the text that a file had when it was lowered. It is asked once for
/// each file, and the text must outlive the analysis.
using SourceReader = llvm::function_ref<llvm::StringRef(const SourceFile &)>;

/// Statements on their way to another place. The lines are joined by `\n`, and
/// lack their former indentation.
struct Snippet {
  std::string Text;
  /// Whether the text after the first line must stay as it is.
  bool IsVerbatim = false;

  void append(const Snippet &Next);
};

class SourceText {
public:
  SourceText(llvm::StringRef Path, llvm::StringRef Text)
      : Path(Path), Text(Text) {}

  Location at(uint32_t Offset) const { return {Path.str(), Offset}; }
  llvm::StringRef slice(TextRange R) const {
    return Text.slice(R.Begin, R.End);
  }
  /// Whether the range holds nothing but white space and comments.
  bool isBlank(TextRange R) const;
  bool hasComment(TextRange R) const;
  bool mentions(TextRange R, llvm::StringRef Identifier) const;
  /// The words in the range that look like labels, inactive text included.
  llvm::SmallVector<llvm::StringRef, 0> labels(TextRange R) const;

  /// The start of the comments directly above the statement at \p Offset.
  uint32_t leadingBegin(uint32_t Offset) const;
  /// The statements with the comments directly above and behind them.
  TextRange withComments(TextRange Statements) const;
  /// The text of \p R after \p Changes, which lie within it, in order.
  Snippet copy(TextRange R, llvm::ArrayRef<Edit> Changes = {}) const;

  /// Makes a block of \p Inner, indented as the lines within \p Model are.
  Snippet enclose(llvm::StringRef Opener, const Snippet &Inner,
                  TextRange Model) const;

  /// Removes the range, and its lines if nothing else is on them.
  Edit cut(TextRange R) const;
  /// Removes statements but not their comments. \p Filler takes their place.
  Edit erase(TextRange Statements, llvm::StringRef Filler = "") const;
  Edit insertAfter(TextRange Statement, const Snippet &Added) const;
  Edit insertBefore(TextRange Statement, const Snippet &Added) const;
  /// Turns the unbraced body of \p Parent into a block that ends in \p Added,
  /// which may be empty.
  llvm::SmallVector<Edit, 2> braceAndAppend(TextRange Parent, TextRange Body,
                                            const Snippet &Added) const;
  /// The same for a block that begins with \p Added. New lines are indented as
  /// those within \p Model are.
  llvm::SmallVector<Edit, 2> braceAndPrepend(TextRange Parent, TextRange Body,
                                             const Snippet &Added,
                                             TextRange Model) const;
  /// Adds \p Added before the character at \p Offset.
  Edit prepend(uint32_t Offset, const llvm::Twine &Added) const;
  /// The same for whole lines, which go into the edit of \p Edits that begins
  /// there, if there is one.
  void addLines(uint32_t Offset, llvm::StringRef Lines,
                std::vector<Edit> &Edits) const;
  /// Puts other statements in the place of these.
  Edit rewrite(TextRange Statements, const Snippet &With) const;
  Edit replace(TextRange R, const llvm::Twine &With) const;

private:
  uint32_t lineBegin(uint32_t Offset) const;
  /// The offset of the line's terminator.
  uint32_t lineEnd(uint32_t Offset) const;
  llvm::StringRef indentation(uint32_t Offset) const;
  /// What the lines within \p Model add to its own indentation.
  llvm::StringRef indentationStep(TextRange Model) const;
  llvm::StringRef newline() const;
  bool startsLine(uint32_t Offset) const;
  /// The end of the comments behind \p Offset, if they end the line.
  std::optional<uint32_t> commentsEnd(uint32_t Offset) const;
  /// The same for the comments behind \p Statement, with the lines that
  /// continue them.
  std::optional<uint32_t> trailingEnd(TextRange Statement) const;
  /// The comments in \p Trailing, once they start at the column of \p Offset.
  std::string outdent(TextRange Trailing, uint32_t Offset) const;
  std::string render(const Snippet &Added, llvm::StringRef Indent) const;
  Edit appendLines(TextRange Statement, const std::string &Lines) const;

  llvm::StringRef Path;
  llvm::StringRef Text;
};

} // namespace gsohc

#endif
