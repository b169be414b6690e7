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

private:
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
};

} // namespace gsohc

#endif
