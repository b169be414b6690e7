//===- References.h - Everything that names a function ----------*- C++ -*-===//
///
/// \file
/// One walk over the AST finds the user's definitions, and each mention of a
/// function. A mention that is not lowered to a call is a caller out of sight.
///
//===----------------------------------------------------------------------===//

#ifndef GSOHC_ANALYSIS_LOWER_REFERENCES_H
#define GSOHC_ANALYSIS_LOWER_REFERENCES_H

#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include <vector>

namespace gsohc {

class UnitLowering;

struct References {
  struct Use {
    const clang::Expr *Name;
    /// The canonical declaration.
    const clang::FunctionDecl *Referenced;
    /// Whether it is in a template's pattern, or in a dormant function.
    bool IsDormant;
  };

  std::vector<Use> Uses;
  std::vector<const clang::FunctionDecl *> Definitions;
  /// The functions that the main file declares and another unit defines.
  std::vector<const clang::FunctionDecl *> Prototypes;
  std::vector<const clang::FunctionDecl *> NamedInInactiveText;
  /// The names in the branches of a template's `if constexpr`.
  std::vector<clang::DeclarationNameInfo> Discardable;
  std::vector<const clang::VarDecl *> Globals;
  /// The functions that an attribute gives a second name to, as it spells them.
  std::vector<llvm::StringRef> Aliasees;
  /// The user's classes that have virtual methods, or that may have.
  std::vector<const clang::CXXRecordDecl *> PolymorphicClasses;
  /// The functions that are to run at exit; null for one that is not known.
  std::vector<const clang::FunctionDecl *> ExitHandlers;

  /// The rest is how the user's text names things that a build may choose.
  /// Namespace aliases, using-declarations and using-directives.
  std::vector<const clang::NamedDecl *> Aliases;
  std::vector<clang::TypeLoc> ClassNames;
  std::vector<clang::QualType> MacroTypes;
  std::vector<std::pair<const clang::Decl *,
                        llvm::ArrayRef<clang::TemplateArgumentLoc>>>
      TemplateIds;
  /// The calls of the user's functions that have an object among their
  /// arguments.
  std::vector<const clang::CallExpr *> Dispatches;
};

References findReferences(const UnitLowering &Owner);

/// Whether a header's definition has no code in this unit, for lack of a use.
bool isDormant(const clang::FunctionDecl &Defined);

} // namespace gsohc

#endif
