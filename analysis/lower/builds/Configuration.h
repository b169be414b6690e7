//===- Configuration.h - The declarations that a build chooses --*- C++ -*-===//
///
/// \file
/// A build chooses more than text: through macros, aliases and template
/// arguments it also chooses constants, types and callees. Each is judged where
/// it is used.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_BUILDS_CONFIGURATION_H
#define GSOHC_ANALYSIS_LOWER_BUILDS_CONFIGURATION_H

#include "analysis/preprocessor/Preprocessing.h"
#include "clang/AST/DeclCXX.h"

namespace gsohc {

struct References;

class Configuration {
public:
  explicit Configuration(const Preprocessing &PP) : PP(PP) {}

  /// Follows the choices through the aliases and templates of the unit.
  void propagate(const References &Found);

  /// Whether another build may give a constant expression another value.
  bool varies(const clang::Stmt &S) const;
  /// Whether another build may mean another type, if only `double` for `float`.
  bool varies(clang::QualType T) const;
  /// Whether it may mean another class, with other functions.
  bool isSwapped(clang::QualType T) const;
  bool isSwapped(const clang::CXXRecordDecl &Class) const;

  /// The bodies that other builds may run in place of a function's.
  llvm::SmallVector<Words, 1>
  otherBodies(const clang::FunctionDecl &Defined) const;

  /// Whether an `#if` that the build decides has a directive among the tokens.
  bool isCut(clang::SourceRange Tokens) const;
  /// The same, or right behind them, where it may continue them.
  bool hasConditional(clang::SourceRange Tokens) const;
  llvm::ArrayRef<InactiveText> inactiveText(clang::SourceRange Tokens) const;
  /// The inactive text in a class, apart from that within its methods.
  llvm::SmallVector<const InactiveText *>
  textBetweenMembers(const clang::CXXRecordDecl &Class) const;
  /// The same as one text, as far as the host compiles it.
  Words otherMembers(const clang::CXXRecordDecl &Class) const;
  /// Whether another build may lack the member, and keep its class.
  bool isOptional(const clang::CXXRecordDecl &Class,
                  const clang::Decl &Member) const;
  bool hasOtherBases(const clang::CXXRecordDecl &Class) const;
  /// The text that may initialize a global, a field or a parameter in other
  /// builds; none if all builds agree.
  std::optional<Words> otherInitializer(const clang::ValueDecl &Declared) const;
  /// The same for an expression outside a function's body.
  std::optional<Words> otherInitializer(const clang::Expr &Init) const;
  /// Whether another build may give a global or a field another type.
  bool isRetyped(const clang::Decl *Declared) const;
  /// Whether a global may lie in another kind of memory.
  bool isRelocated(const clang::VarDecl &Global) const {
    return Relocated.contains(Global.getCanonicalDecl());
  }
  /// The fields of the user's classes that have this name, if inactive text
  /// uses it.
  llvm::SmallVector<const clang::FieldDecl *, 1>
  fieldsNamed(llvm::StringRef Name) const {
    return Fields.lookup(Name);
  }
  /// What the macros that a build chooses stand for in this one.
  llvm::ArrayRef<clang::QualType> macroTypes() const { return MacroTypes; }

  /// Keeps the answer to whether the text of a declaration may spell a
  /// reference. That can take a search through all inactive files.
  bool remember(const clang::Decl &Declared,
                llvm::function_ref<bool()> SpellsReference) const {
    const auto [It, IsNew] = Spellings.try_emplace(&Declared);
    return IsNew ? It->second = SpellsReference() : It->second;
  }

private:
  /// A declaration in inactive text, split at its name.
  struct Redeclaration {
    Words Before, After;
  };

  // Declarations.cpp
  llvm::SmallVector<Redeclaration, 0>
  redeclarations(const clang::NamedDecl &Declared) const;
  std::optional<Words> otherText(clang::SourceRange Tokens) const;
  bool isManagedElsewhere(const clang::VarDecl &Global) const;
  void addGlobal(const clang::VarDecl &Global);
  void addClass(const clang::CXXRecordDecl &Class);

  // Overloads.cpp
  bool hasOtherType(const clang::Expr &E) const;
  void addCall(const clang::FunctionDecl &Callee,
               llvm::ArrayRef<const clang::Expr *> Arguments);
  void addCalls(const clang::Stmt *Body);

  // Configuration.cpp
  bool hasOtherValue(const clang::ValueDecl &Constant) const;
  bool isShifted(const clang::EnumConstantDecl &Enumerator) const;
  bool varies(const clang::TemplateArgumentLoc &Argument) const;
  void addDefaults(const clang::Decl &Instance);
  bool varies(const clang::TemplateArgument &Argument) const;
  bool isConfiguredTemplate(const clang::Decl *Instance) const;
  bool isRedeclared(const clang::NamedDecl &Alias) const;
  bool isDefinitionOf(const InactiveFunction &Other,
                      const clang::FunctionDecl &Defined) const;
  void addAlias(const clang::NamedDecl &Alias);
  void addType(clang::TypeLoc Written);
  void addTemplate(const clang::Decl *Named);

  const Preprocessing &PP;
  /// The templates that get an argument which varies.
  llvm::DenseSet<const clang::Decl *> Templates;
  /// The functions, classes and namespaces for which a build may take others.
  llvm::DenseSet<const clang::Decl *> Swapped;
  llvm::DenseSet<const clang::Decl *> Relocated;
  std::vector<clang::QualType> MacroTypes;
  /// The classes that were looked at.
  llvm::DenseSet<const clang::Decl *> Classes;
  llvm::StringMap<llvm::SmallVector<const clang::FieldDecl *, 1>> Fields;
  mutable llvm::DenseMap<const clang::Decl *, bool> OtherValues, Spellings;
  mutable llvm::DenseMap<const clang::Decl *,
                         llvm::SmallVector<Redeclaration, 0>>
      Redeclarations;
};

/// \p Tokens and the one behind them, which may be the `#` of a directive.
clang::SourceRange withNextToken(const Preprocessing &PP,
                                 clang::SourceRange Tokens);

/// Whether the type is taken from a template's argument or from an expression,
/// and so does not show how it was first spelled.
bool isDeduced(clang::QualType T);

} // namespace gsohc

#endif
