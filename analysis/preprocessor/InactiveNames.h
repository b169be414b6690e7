//===- InactiveNames.h - What other builds declare --------------*- C++ -*-===//
///
/// \file
/// Collects the macros, functions and types that inactive text defines. Another
/// build may mean those where this one means its own.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_PREPROCESSOR_INACTIVENAMES_H
#define GSOHC_ANALYSIS_PREPROCESSOR_INACTIVENAMES_H

#include "analysis/preprocessor/Words.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace gsohc {

struct InactiveFunction {
  /// Its class, if the inactive text shows one.
  llvm::StringRef Class;
  /// Where the inactive text begins; invalid if its whole file is inactive.
  clang::SourceLocation Where;
  /// That file's path, in the latter case.
  llvm::StringRef Path;
  Words Body;
};

/// The body of a macro or a function that cannot be seen.
inline const Words UnseenBody{"#"};

class InactiveNames {
public:
  /// Adds a run of inactive tokens. \p Origin says where they are.
  void add(llvm::ArrayRef<RawToken> Tokens, const InactiveFunction &Origin);
  /// Takes what \p Stubs defines to be replaced by a file that cannot be read,
  /// unless it is known what takes its place.
  void addReplaced(const InactiveNames &Stubs);

  /// Notes the names that some text calls or qualifies.
  void addCalls(llvm::ArrayRef<llvm::StringRef> Text);

  /// The bodies of each macro.
  llvm::StringMap<llvm::SmallVector<Words, 1>> Macros;
  llvm::StringMap<llvm::SmallVector<InactiveFunction, 1>> Functions;
  /// The macros that an `#undef` names.
  llvm::StringSet<> Undefined;
  /// The classes that have functions.
  llvm::StringSet<> Classes;
  /// The functions, classes and variables that may be defined elsewhere.
  llvm::StringSet<> Declared;
  /// The names that are called without an object, or follow a qualifier.
  llvm::StringSet<> Called;
  /// The names that get a value.
  llvm::StringSet<> Assigned;
  /// The names that a typedef, an alias or a using-declaration introduces.
  llvm::StringSet<> Aliases;
  /// Those among them that stand for a reference.
  llvm::StringSet<> References;
  bool HasUsingDirective = false;
  /// Whether it includes a file that is not read, such as a library's.
  bool HasUnreadInclude = false;

private:
  void addAlias(llvm::ArrayRef<llvm::StringRef> Rest);
  void addDeclaration(llvm::ArrayRef<llvm::StringRef> Statement);
};

} // namespace gsohc

#endif
