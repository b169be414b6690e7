//===- UnitLowering.h - The tables of a translation unit --------*- C++ -*-===//
///
/// \file
/// Numbers the files, functions and globals, and lowers each body that the
/// user's code leads to.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_UNITLOWERING_H
#define GSOHC_ANALYSIS_LOWER_UNITLOWERING_H

#include "analysis/lower/Lowering.h"
#include "analysis/lower/builds/Configuration.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace gsohc {

class DeviceSummaries;
class KernelReader;

struct References;

class UnitLowering {
public:
  UnitLowering(clang::ASTContext &AST, const Preprocessing &PP,
               const ApiTable &Apis)
      : AST(AST), SM(AST.getSourceManager()), PP(PP), Apis(Apis), Choices(PP),
        Mangler(AST) {}

  Unit run();

  SymbolId symbol(const clang::FunctionDecl &Declared);
  GlobalId global(const clang::VarDecl &Declared);
  /// The global that stands for a library's hidden state.
  GlobalId state(llvm::StringRef Name);
  /// Notes a direct call that can run. \p Name is the expression that names
  /// the callee, if there is one.
  void addCall(const clang::FunctionDecl &Callee, const clang::Expr *Name);

  /// Notes that the function also runs where the facts show no call.
  void addUnseenCaller(const clang::FunctionDecl &Callee);

  /// The same for a function whose address is taken.
  void addAddress(const clang::FunctionDecl &Named, const clang::Expr *Name);
  /// The tables of overrides in a complete object, by their offsets.
  using VirtualTables = llvm::SmallVector<std::pair<int64_t, SymbolId>, 1>;
  VirtualTables virtualTables(const clang::CXXRecordDecl &Class);

  const Api *api(const clang::FunctionDecl &Callee);
  bool isLibrary(const clang::Decl &D) const {
    return PP.isLibrary(D.getLocation());
  }
  /// Whether destroying an object of the type may run the user's code.
  bool hasUserDestructor(clang::QualType T) const;
  /// Whether another build may run other code to create, copy or destroy one.
  bool hasOtherLifetime(clang::QualType T) const;
  /// Fails for a place that is in no file.
  std::optional<Position> position(clang::SourceLocation Where) const;
  /// The end of a list, if \p Closer is written out in one of the user's files.
  std::optional<ListEnd> listEnd(clang::SourceLocation Closer,
                                 bool IsEmpty) const;
  /// The text of some tokens, if they are written out in \p File.
  std::optional<TextRange> textOf(clang::SourceRange Tokens,
                                  clang::FileID File) const;
  /// How many files were entered ahead of a place.
  uint32_t filesBefore(clang::SourceLocation Where) const;
  bool hasPerThreadStream() const { return Facts.HasPerThreadStream; }
  /// Whether the user's text names a file in which the system keeps counters.
  bool namesMeter() const { return NamesMeter; }
  /// Whether a C++ stream may call the program's own code.
  bool hasStreamHooks();
  /// The user's globals with this plain name.
  llvm::ArrayRef<const clang::VarDecl *>
  globalsNamed(llvm::StringRef Name) const;

  clang::ASTContext &AST;
  const clang::SourceManager &SM;
  const Preprocessing &PP;
  const ApiTable &Apis;
  Configuration Choices;
  /// Made when device code is first looked at.
  mutable std::shared_ptr<DeviceSummaries> DeviceCache;
  mutable std::shared_ptr<KernelReader> Kernels;
  /// By function, and by the depth of calls at which it was asked about.
  std::map<std::pair<const clang::FunctionDecl *, unsigned>, ErrnoUse>
      FirstErrnoUses;
  /// The user's functions and templates that inactive text may call, by name.
  llvm::StringMap<std::vector<const clang::FunctionDecl *>> NamedInInactiveText;

private:
  void addFiles();
  void addDefinition(const clang::FunctionDecl &Defined);
  void addExitHandler(const clang::FunctionDecl *Handler);
  /// Adds one handler that stands for all those of other builds.
  void addOtherExitHandlers(const References &Found);
  bool isHeader(const References &Found) const;
  void lowerBodies();
  void addCallers(const References &Found);
  void addDeclarations(const clang::FunctionDecl &Declared,
                       Symbol &Facts) const;
  bool isExported(const clang::FunctionDecl &Defined) const;
  bool isConfined(const clang::FunctionDecl &Declared) const;

  // Launches.cpp
  std::vector<KernelUse>
  usesOfParameters(const clang::FunctionDecl &Kernel) const;

  // VirtualTables.cpp
  void addOtherClasses(const References &Found);
  bool isOverriddenElsewhere(const clang::CXXMethodDecl &Method,
                             const clang::CXXRecordDecl &Class) const;
  SymbolId addThunk(const clang::CXXMethodDecl &Target, int64_t Adjustment,
                    bool HasRival);

  Unit Facts;
  bool HasMain = false;
  /// Whether a function has the `constructor` attribute.
  bool HasStartHook = false;
  bool NamesMeter = false;
  std::optional<bool> HasStreamHooks;
  clang::ASTNameGenerator Mangler;
  llvm::DenseMap<clang::FileID, FileId> Files;
  std::vector<clang::SourceLocation> FileStarts;
  llvm::MapVector<const clang::FunctionDecl *, SymbolId> Symbols;
  llvm::DenseMap<const clang::VarDecl *, GlobalId> Globals;
  llvm::StringMap<GlobalId> States;
  llvm::StringMap<llvm::SmallVector<const clang::VarDecl *, 1>> GlobalsByName;
  llvm::DenseMap<const clang::FunctionDecl *, const Api *> Rows;
  mutable llvm::DenseMap<const clang::Decl *, bool> OtherLifetimes;
  /// Both grow while they are worked through.
  llvm::SetVector<const clang::FunctionDecl *> Bodies;
  std::vector<const clang::VarDecl *> Initialized;
  /// The mentions of functions that the facts account for.
  llvm::DenseSet<const clang::Expr *> CallsByName;
  llvm::DenseSet<SymbolId> AddressesTaken;
  llvm::DenseMap<const clang::CXXRecordDecl *, VirtualTables> Tables;
  /// The methods of the class templates that inactive text names.
  llvm::StringSet<> OtherInstancesMethods;
};

} // namespace gsohc

#endif
