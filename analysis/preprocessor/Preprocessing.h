//===- Preprocessing.h - What the preprocessor hides ------------*- C++ -*-===//
///
/// \file
/// The AST shows one build. This records the text that other builds compile:
/// inactive groups, dropped macro arguments and other definitions of macros.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_PREPROCESSOR_PREPROCESSING_H
#define GSOHC_ANALYSIS_PREPROCESSOR_PREPROCESSING_H

#include "analysis/facts/Operation.h"
#include "analysis/preprocessor/Conditionals.h"
#include "analysis/preprocessor/InactiveNames.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace gsohc {

struct InactiveText {
  uint32_t Offset = 0;
  Words Text;
  /// Whether it takes the place of something that this build compiles.
  bool Replaces = false;
  /// Whether it may stand for an operand of the statement that it is in.
  bool IsOperand = false;
  /// Whether only the device side compiles it.
  bool IsForDevice = false;
  /// For a group: the setting of its `#if`.
  int64_t Setting = 0;
  /// For the use of a macro that has other definitions: its name.
  llvm::StringRef Macro;
  /// Whether the text is those definitions, followed by the arguments.
  bool IsMacroUse = false;
  /// Whether it is the argument of an `assert` that NDEBUG leaves out.
  bool IsAssertion = false;
};

/// A macro whose value the build chooses.
struct ConfiguredMacro {
  /// Whether it is a positive number in every build.
  bool IsPositive = false;
  /// Whether it stands for a single name, for which a `-D` may give any other.
  bool IsOneName = false;
};

struct MacroUse {
  uint32_t Offset = 0;
  const clang::IdentifierInfo *Name = nullptr;
  const clang::MacroInfo *Macro = nullptr;
};

class Preprocessing {
public:
  /// Starts to record. The object must outlive the parse.
  explicit Preprocessing(clang::Preprocessor &PP);

  const clang::Preprocessor &preprocessor() const { return PP; }
  /// Whether the place is in a system header, or in one of the toolkit's.
  bool isLibrary(clang::SourceLocation Where) const;
  /// One for each time that the preprocessor has entered a file.
  llvm::SmallVector<clang::FileID> enteredFiles() const;
  std::vector<RawToken> lex(clang::FileID File, uint32_t Begin,
                            uint32_t End) const;

  /// These three are in the order of the text.
  llvm::ArrayRef<InactiveText> inactiveText(clang::FileID File,
                                            uint32_t Begin = 0,
                                            uint32_t End = NoId) const;
  llvm::ArrayRef<MacroUse> macroUses(clang::FileID File, uint32_t Begin,
                                     uint32_t End) const;
  llvm::ArrayRef<Group> groups(clang::FileID File) const;
  /// Whether this build compiles the group.
  bool isActive(clang::FileID File, const Group &G) const;
  /// The groups of the user's that hold a place, in its own file.
  llvm::SmallVector<const Group *, 2>
  groupsAround(clang::SourceLocation Where) const;
  /// Whether the build decides on one of those, or on including the file.
  bool isOptional(clang::SourceLocation Where) const;
  /// Whether some builds only have a `#pragma pack` ahead of the place.
  bool followsOptionalPacking(clang::SourceLocation Where) const;
  /// Whether an `#if` around the place asks if the compiler is Clang.
  bool isChosenForClang(clang::SourceLocation Where) const;
  /// Whether another build may have something out of sight in place of a
  /// definition that does nothing.
  bool mayBeStubFor(llvm::StringRef Name, clang::SourceLocation Where) const;
  /// The contents of the user's files that only other builds include, by path.
  const auto &inactiveFiles() const { return InactiveFiles; }
  /// The words of those among them that hold a name.
  llvm::ArrayRef<llvm::StringRef> inactiveFilesWith(llvm::StringRef Name) const;

  /// \p Text, followed by all definitions of the user's macros in it.
  Words expand(llvm::ArrayRef<llvm::StringRef> Text) const;
  /// The innermost macro that the token comes from, among those that another
  /// build may define otherwise; else null.
  const ConfiguredMacro *findConfigured(clang::SourceLocation Token) const;
  bool isConfigured(clang::SourceLocation Token) const {
    return findConfigured(Token);
  }
  /// The definitions of a macro that differ from \p Own.
  llvm::SmallVector<Words, 1>
  otherDefinitions(llvm::StringRef Macro,
                   llvm::ArrayRef<llvm::StringRef> Own) const;
  const InactiveNames &inactiveNames() const { return Others; }
  /// Whether inactive text gives a value to this name.
  bool isSetInInactiveText(llvm::StringRef Name) const {
    return Others.Assigned.contains(Name) || Others.Macros.contains(Name);
  }
  bool isMacro(llvm::StringRef Word) const;
  bool isIdentifier(llvm::StringRef Word) const;
  /// Whether text that is not compiled has this name in it.
  bool isNamedInInactiveText(llvm::StringRef Name) const {
    return Named.contains(Name);
  }
  /// Whether such text defines a function, or a class with functions, of this
  /// name.
  bool isDefinedInInactiveText(llvm::StringRef Name) const {
    return Others.Functions.contains(Name) || Others.Classes.contains(Name);
  }
  /// Whether a function that such text defines may use the name.
  bool isUsedByInactiveFunction(llvm::StringRef Name) const {
    return UsedByFunctions.contains(Name);
  }

  /// Takes a function that Clang has rejected for one of inactive text, as far
  /// as the names in it go.
  void addUnparsed(clang::SourceRange Function, bool MayRun);
  /// Those among them that may run, and seem to use the device.
  llvm::ArrayRef<clang::SourceLocation> unparsed() const {
    return Unparsed.getArrayRef();
  }

private:
  class Recorder;

  void addInactiveText(clang::FileID File, InactiveText Added,
                       const InactiveNames &Defined = {});
  void addPragmaOperator(clang::SourceLocation Where);
  void addSkipped(clang::SourceRange Skipped);
  void addGroup(clang::FileID File, const Group &Skipped);
  /// These two return whether every file that is included could be read.
  bool addNames(llvm::StringRef Text, llvm::ArrayRef<RawToken> Tokens,
                clang::FileEntryRef File, const InactiveFunction &Origin);
  bool addInclude(llvm::StringRef Directive, clang::FileEntryRef Includer);
  bool isDefault(llvm::StringRef Name, const clang::MacroInfo &Macro) const;
  void addOverride(llvm::StringRef Name, const clang::MacroInfo &Default,
                   const clang::MacroArgs &Arguments);
  llvm::SmallVector<clang::SourceLocation, 0> findOptionalPackings() const;
  bool hasCalls(llvm::ArrayRef<llvm::StringRef> Body) const;
  void addExpansion(const clang::Token &Name, const clang::MacroInfo &Macro,
                    const clang::MacroArgs *Arguments);

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  llvm::DenseMap<clang::FileID, std::vector<InactiveText>> Texts;
  llvm::DenseMap<clang::FileID, std::vector<MacroUse>> Uses;
  /// The beginnings of the groups that this build leaves out.
  llvm::DenseSet<std::pair<clang::FileID, uint32_t>> InactiveGroups;
  std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> InactiveFiles;
  InactiveNames Others;
  llvm::StringMap<ConfiguredMacro> Configured;
  llvm::StringSet<> Named, UsedByFunctions;
  llvm::SetVector<clang::SourceLocation> Unparsed;
  llvm::DenseMap<const clang::MacroInfo *, bool> Defaults;
  mutable std::map<clang::FileID, std::vector<Group>> Groups;
  mutable llvm::DenseMap<clang::FileID, bool> LibraryFiles;
  mutable std::optional<llvm::SmallVector<clang::SourceLocation, 0>> Packings;
  mutable llvm::StringMap<Words> FilesByName;
};

} // namespace gsohc

#endif
