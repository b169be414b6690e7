//===- UnitLowering.cpp - The tables of a translation unit ----------------===//

#include "analysis/lower/UnitLowering.h"
#include "analysis/ast/Recovery.h"
#include "analysis/ast/Types.h"
#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/References.h"
#include "analysis/lower/builds/InactiveSymbols.h"
#include "analysis/lower/kernels/DeviceScan.h"
#include "analysis/lower/text/GlobalNames.h"
#include "analysis/lower/text/Signatures.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

Unit lowerUnit(ASTContext &AST, const Preprocessing &PP, const ApiTable &Apis) {
  return UnitLowering(AST, PP, Apis).run();
}

Unit UnitLowering::run() {
  Facts.HasPerThreadStream =
      PP.isMacro("__CUDART_API_PER_THREAD_DEFAULT_STREAM") ||
      AST.getLangOpts().GPUDefaultStream ==
          LangOptions::GPUDefaultStreamKind::PerThread;
  addFiles();

  const References Found = findReferences(*this);
  Choices.propagate(Found);
  Facts.IsHeader = isHeader(Found);
  HasMain = any_of(Found.Definitions,
                   [](const FunctionDecl *D) { return D->isMain(); });
  for (const FunctionDecl *Handler : Found.ExitHandlers)
    addExitHandler(Handler);
  for (const VarDecl *Defined : Found.Globals) {
    GlobalsByName[Defined->getName()].push_back(Defined);
    if (Defined->isThisDeclarationADefinition())
      global(*Defined);
  }
  for (const FunctionDecl *Declared : Found.NamedInInactiveText)
    NamedInInactiveText[plainName(*Declared)].push_back(Declared);
  addOtherClasses(Found);
  for (const FunctionDecl *Defined : Found.Definitions) {
    addDefinition(*Defined);
    if (any_of(Found.Aliasees, [&](StringRef Name) {
          return Name == plainName(*Defined) ||
                 Name == Mangler.getName(Defined);
        }))
      addUnseenCaller(*Defined);
  }
  lowerBodies();
  addOtherExitHandlers(Found);
  addCallers(Found);
  for (const SourceLocation Function : PP.unparsed())
    if (const std::optional<Position> Where = position(Function))
      Facts.Unparsed.push_back(*Where);
  Facts.IsC = !AST.getLangOpts().CPlusPlus;
  Facts.Names = listGlobalNames(AST, PP);
  Facts.Inactive = findInactiveSymbols(*this, Found, Facts.Files);
  return std::move(Facts);
}

void UnitLowering::addFiles() {
  StringMap<FileId> ByPath;
  auto Add = [&](FileID File) {
    const OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
    if (!Entry)
      return;
    const StringRef Path = SM.getFileManager().getCanonicalName(*Entry);
    const auto [It, IsNew] = ByPath.try_emplace(Path, Facts.Files.size());
    Files[File] = It->second;
    if (!IsNew)
      return;
    FileStarts.push_back(SM.getLocForStartOfFile(File));
    // A library's header is as optional as the user's line that leads to it.
    const SourceLocation Include = SM.getIncludeLoc(File);
    const std::optional<Position> Includer = position(Include);
    Facts.Files.push_back(
        {Path.str(), xxh3_64bits(SM.getBufferData(File)),
         PP.isLibrary(FileStarts.back()),
         Includer && (Facts.Files[Includer->File].IsConditional ||
                      PP.isOptional(Include))});
    const StringRef Text = SM.getBufferData(File);
    NamesMeter |= !PP.isLibrary(FileStarts.back()) &&
                  (Text.contains("\"/proc/") || Text.contains("\"/sys/"));
  };
  Add(SM.getMainFileID());
  for_each(PP.enteredFiles(), Add);
  for (const auto &[Path, Contents] : PP.inactiveFiles())
    if (Contents && !ByPath.contains(Path))
      Facts.Files.push_back({Path, xxh3_64bits(Contents->getBuffer())});
}

std::optional<Position> UnitLowering::position(SourceLocation Where) const {
  const auto [File, Offset] = SM.getDecomposedExpansionLoc(Where);
  const auto It = File.isValid() ? Files.find(File) : Files.end();
  return It == Files.end() ? std::nullopt
                           : std::optional(Position{It->second, Offset});
}

std::optional<ListEnd> UnitLowering::listEnd(SourceLocation Closer,
                                             bool IsEmpty) const {
  const std::optional<Position> Where = position(Closer);
  if (!Where || Closer.isMacroID() || PP.isLibrary(Closer) ||
      *SM.getCharacterData(Closer) != ')')
    return std::nullopt;
  return ListEnd{*Where, Where->Offset, IsEmpty};
}

std::optional<TextRange> UnitLowering::textOf(SourceRange Tokens,
                                              FileID File) const {
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), SM, AST.getLangOpts());
  if (Written.isInvalid() || SM.getFileID(Written.getBegin()) != File)
    return std::nullopt;
  return TextRange{SM.getFileOffset(Written.getBegin()),
                   SM.getFileOffset(Written.getEnd())};
}

uint32_t UnitLowering::filesBefore(SourceLocation Where) const {
  return std::partition_point(FileStarts.begin() + 1, FileStarts.end(),
                              [&](SourceLocation Start) {
                                return SM.isBeforeInTranslationUnit(Start,
                                                                    Where);
                              }) -
         FileStarts.begin();
}

static bool isVirtual(const FunctionDecl &Declared) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Declared);
  return Method && Method->isVirtual();
}

/// Whether an object of a polymorphic class may come out of a call.
static bool mayYieldObjects(const FunctionDecl &Callee, bool IsLibrary) {
  auto MayLeadToOne = [](QualType T) {
    while (isAddress(T))
      T = T->getPointeeType();
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    return Class && (!Class->hasDefinition() || Class->isPolymorphic() ||
                     holdsPointers(T));
  };
  return Callee.getReturnType()->isVoidPointerType() ||
         (!IsLibrary &&
          (isa<CXXMethodDecl>(Callee) || MayLeadToOne(Callee.getReturnType()) ||
           any_of(Callee.parameters(), [&](const ParmVarDecl *Parameter) {
             return MayLeadToOne(Parameter->getType());
           })));
}

/// No other file includes the one that has `main`.
bool UnitLowering::isConfined(const FunctionDecl &Declared) const {
  const FunctionDecl *Pattern = Declared.getTemplateInstantiationPattern();
  return !Declared.isExternallyVisible() ||
         (HasMain && isa<CXXMethodDecl>(Declared) &&
          SM.isInMainFile(
              (Pattern ? *Pattern : Declared).getFirstDecl()->getLocation()) &&
          (Pattern ||
           !isa<ClassTemplateSpecializationDecl>(Declared.getDeclContext())));
}

SymbolId UnitLowering::symbol(const FunctionDecl &Declared) {
  const auto [It, IsNew] =
      Symbols.try_emplace(Declared.getCanonicalDecl(), Facts.Symbols.size());
  const SymbolId Id = It->second;
  if (!IsNew)
    return Id;

  Symbol &Added = Facts.Symbols.emplace_back(Declared.getNameAsString());
  const FunctionDecl *Defined = Declared.getDefinition();
  Added.IsLibrary = isLibrary(Defined ? *Defined : Declared);
  Added.IsConfined = isConfined(Declared);
  Added.MayMakeObjects = !Defined && mayYieldObjects(Declared, Added.IsLibrary);
  // Units agree on a virtual method by its name.
  if (Declared.isExternallyVisible() &&
      (!Defined || !Added.IsLibrary || isVirtual(Declared)))
    Added.LinkName = Declared.isMain() ? "main" : Mangler.getName(&Declared);
  if (Defined && Defined->hasAttr<CUDAGlobalAttr>())
    Bodies.insert(Defined);
  return Id;
}

GlobalId UnitLowering::global(const VarDecl &Declared) {
  const auto [It, IsNew] =
      Globals.try_emplace(Declared.getCanonicalDecl(), Facts.Globals.size());
  if (!IsNew)
    return It->second;

  const VarDecl *Defined = Declared.getDefinition();
  const QualType T = Declared.getType();
  Global &Added = Facts.Globals.emplace_back(Declared.getNameAsString());
  if (Declared.isExternallyVisible())
    Added.LinkName = Mangler.getName(&Declared);
  // Clang puts constants on the device too, but the host keeps its own copy.
  auto IsWritten = [](const Attr *A) { return A && !A->isImplicit(); };
  if (isManaged(*this, Declared))
    Added.Memory = MemoryKind::Managed;
  else if (IsWritten(Declared.getAttr<CUDADeviceAttr>()) ||
           IsWritten(Declared.getAttr<CUDAConstantAttr>()))
    Added.Memory = MemoryKind::Device;
  Added.IsDeviceConstant = IsWritten(Declared.getAttr<CUDAConstantAttr>()) &&
                           Added.Memory == MemoryKind::Device;
  // In another build it may be a variable that kernels write.
  if (Added.IsDeviceConstant &&
      (PP.isConfigured(Declared.getAttr<CUDAConstantAttr>()->getLocation()) ||
       PP.isNamedInInactiveText(Added.Name)))
    Added.IsDeviceConstant = false;
  Added.IsDefined = Defined != nullptr;
  Added.IsPerUnit = Defined && Added.Memory != MemoryKind::Pageable &&
                    !AST.getLangOpts().GPURelocatableDeviceCode;
  // A macro may add the keyword in another build.
  Added.IsPerThread = Declared.getTLSKind() != VarDecl::TLS_None ||
                      PP.isNamedInInactiveText("thread_local") ||
                      PP.isNamedInInactiveText("_Thread_local") ||
                      PP.isNamedInInactiveText("__thread");
  Added.IsPlainConstant =
      Added.Memory == MemoryKind::Pageable && isPlainConstant(Declared);
  if (Defined && !Added.IsPlainConstant)
    Initialized.push_back(Defined);
  const GlobalId Id = It->second;
  if (Defined && hasUserDestructor(T)) {
    const CXXDestructorDecl &Destructor =
        *T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()->getDestructor();
    addCall(Destructor, nullptr);
    Facts.Globals[Id].Destructor = symbol(Destructor);
  }
  return Id;
}

void UnitLowering::addExitHandler(const FunctionDecl *Handler) {
  Facts.ExitHandlers.push_back(Handler ? symbol(*Handler) : NoId);
}

/// A file that gives the linker no host function is of use only if included.
bool UnitLowering::isHeader(const References &Found) const {
  return none_of(
             Found.Definitions,
             [&](const FunctionDecl *Defined) {
               const GVALinkage Linkage = AST.GetGVALinkageForFunction(Defined);
               return runsOnHost(*Defined) && (Linkage == GVA_StrongExternal ||
                                               Linkage == GVA_StrongODR);
             }) ||
         sys::path::extension(Facts.Files[Unit::MainFile].Path).contains('h');
}

GlobalId UnitLowering::state(StringRef Name) {
  const auto [It, IsNew] = States.try_emplace(Name, Facts.Globals.size());
  if (IsNew)
    Facts.Globals.push_back({.Name = Name.str(),
                             .LinkName = ("<" + Name + ">").str(),
                             .IsDefined = true,
                             .IsPerThread = true});
  return It->second;
}

ArrayRef<const VarDecl *> UnitLowering::globalsNamed(StringRef Name) const {
  const auto It = GlobalsByName.find(Name);
  return It == GlobalsByName.end() ? ArrayRef<const VarDecl *>() : It->second;
}

const Api *UnitLowering::api(const FunctionDecl &Callee) {
  const auto [It, IsNew] = Rows.try_emplace(Callee.getCanonicalDecl());
  if (!IsNew)
    return It->second;

  const FunctionDecl *Defined = Callee.getDefinition();
  const bool IsLibrary =
      isLibrary(Defined ? *Defined : *Callee.getFirstDecl()) ||
      (!Defined && Callee.getFirstDecl()->isImplicit());
  const Api *Row = Apis.find(apiName(Callee), IsLibrary);
  if (Row && (Row->IsFromUser || IsLibrary || (!Defined && Callee.isExternC())))
    return It->second = Row;

  static const Api Pure;
  const Builtin::Context &Builtins = AST.BuiltinInfo;
  if (const unsigned Id = Callee.getBuiltinID();
      Id && !Defined && !isAddress(Callee.getReturnType()) &&
      (Builtins.isConst(Id) || Builtins.isPure(Id) ||
       Builtins.isConstWithoutErrnoAndExceptions(Id) ||
       Builtins.isConstWithoutExceptions(Id)))
    It->second = &Pure;
  return It->second;
}

/// Whether the class may be a deleter or an allocator.
static bool mayRelease(const CXXRecordDecl &Class) {
  ASTContext &AST = Class.getASTContext();
  return Class.hasDefinition() &&
         (Class.isEmpty() ||
          isFunctor(AST.getTypeDeclType(cast<TypeDecl>(&Class))) ||
          !Class.lookup(&AST.Idents.get("deallocate")).empty());
}

bool UnitLowering::hasUserDestructor(QualType T) const {
  const CXXRecordDecl *Record =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor())
    return false;
  // These hide the type of what they own.
  if (!isLibrary(*Record) ||
      is_contained({"any", "function", "shared_ptr"}, Record->getName()))
    return true;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
  return Instance && any_of(Instance->getTemplateArgs().asArray(),
                            [&](const TemplateArgument &A) {
                              if (A.getKind() != TemplateArgument::Type)
                                return A.getKind() == TemplateArgument::Pack;
                              const CXXRecordDecl *Argument =
                                  A.getAsType()->getAsCXXRecordDecl();
                              return (Argument && !isLibrary(*Argument) &&
                                      mayRelease(*Argument)) ||
                                     A.getAsType()->isFunctionPointerType() ||
                                     A.getAsType()->isFunctionReferenceType() ||
                                     hasUserDestructor(A.getAsType());
                            });
}

void UnitLowering::addCall(const FunctionDecl &Callee, const Expr *Name) {
  CallsByName.insert(Name);
  if (const FunctionDecl *Defined = Callee.getDefinition())
    Bodies.insert(Defined);
}

void UnitLowering::addUnseenCaller(const FunctionDecl &Callee) {
  addCall(Callee, nullptr);
  const SymbolId Id = symbol(Callee);
  Facts.Symbols[Id].HasUnseenCallers = true;
}

void UnitLowering::addAddress(const FunctionDecl &Named, const Expr *Name) {
  addCall(Named, Name);
  AddressesTaken.insert(symbol(Named));
}

bool UnitLowering::isExported(const FunctionDecl &Defined) const {
  const GVALinkage Linkage = AST.GetGVALinkageForFunction(&Defined);
  const FunctionDecl *Pattern = Defined.getTemplateInstantiationPattern();
  // An inline function in a header is defined wherever it is used. A file that
  // says `inline`, and is no program, may be included.
  return Defined.isExternallyVisible() &&
         (Linkage == GVA_StrongExternal || Linkage == GVA_StrongODR ||
          (SM.isInMainFile(Defined.getBody()->getBeginLoc()) &&
           ((!HasMain && !Pattern && Defined.isInlineSpecified()) ||
            !SM.isInMainFile((Pattern ? *Pattern : Defined)
                                 .getFirstDecl()
                                 ->getLocation()))));
}

void UnitLowering::addDefinition(const FunctionDecl &Defined) {
  if (Defined.hasAttr<DestructorAttr>())
    addExitHandler(&Defined);
  if (Defined.hasAttr<ConstructorAttr>()) {
    addUnseenCaller(Defined);
    HasStartHook = true;
  }
  if (isExported(Defined) || (runsOnHost(Defined) && !isDormant(Defined)))
    Bodies.insert(&Defined);
}

void UnitLowering::lowerBodies() {
  // Another program's function of the same name must not stand in for these.
  for (const FunctionDecl *Unknown : findLostBodies(AST)) {
    const SymbolId Id = symbol(*Unknown);
    Facts.Symbols[Id].Device = DeviceCode{DeviceTrait::All};
  }
  BodyLowering Initializer(*this);
  for (size_t NextBody = 0, NextGlobal = 0;
       NextBody < Bodies.size() || NextGlobal < Initialized.size();) {
    if (NextGlobal < Initialized.size()) {
      Initializer.addInitializer(*Initialized[NextGlobal++]);
      continue;
    }
    const FunctionDecl &Defined = *Bodies[NextBody++];
    // The linker may pick another definition than a weak one.
    if (!Defined.hasBody() || Defined.isWeak() || api(Defined))
      continue;
    const SymbolId Id = symbol(Defined);
    // Both of these add symbols.
    if (Defined.hasAttr<CUDAGlobalAttr>() ||
        (runsOnDevice(Defined) && isExported(Defined))) {
      DeviceCode Scanned = scanDeviceCode(*this, Defined);
      if (Defined.hasAttr<CUDAGlobalAttr>() &&
          !Facts.Symbols[Id].LinkName.empty())
        Scanned.Parameters = usesOfParameters(Defined);
      Facts.Symbols[Id].Device = std::move(Scanned);
    }
    if (std::optional<Function> Lowered =
            runsOnHost(Defined) ? BodyLowering(*this).lower(Defined)
                                : std::nullopt) {
      Lowered->IsExported = !isLibrary(Defined) && isExported(Defined);
      Facts.Symbols[Id].Host = std::move(Lowered);
    }
  }
  if (HasStartHook)
    Initializer.addUnseenInitializer();
  Facts.Initializer = Facts.Symbols.size();
  Facts.Symbols.push_back({.Name = "the initialization of globals",
                           .Host = Initializer.finishInitializers()});
}

void UnitLowering::addDeclarations(const FunctionDecl &Declared,
                                   Symbol &Extended) const {
  if (!Declared.getIdentifier() || Declared.isVariadic() ||
      PP.isDefinedInInactiveText(Declared.getName()) || Declared.isExternC() ||
      Declared.isTemplateInstantiation() ||
      Declared.isFunctionTemplateSpecialization() || showsSignature(Declared))
    return;
  for (const FunctionDecl *Redeclared : Declared.redecls()) {
    const FunctionTypeLoc Written = Redeclared->getFunctionTypeLoc();
    std::optional<ListEnd> End =
        Written ? listEnd(Written.getRParenLoc(), Declared.param_empty())
                : std::nullopt;
    if (!End || Written.getLParenLoc().isMacroID() ||
        Redeclared->getMinRequiredArguments() != Declared.getNumParams())
      return Extended.Declarations.clear();
    if (End->IsEmpty)
      End->ReplaceFrom = SM.getFileOffset(Written.getLParenLoc()) + 1;
    Extended.Declarations.push_back(*End);
  }
  Extended.IsExtensible = true;
}

static bool overridesLibrary(const UnitLowering &Owner,
                             const CXXMethodDecl &Method) {
  return any_of(Method.overridden_methods(), [&](const CXXMethodDecl *Base) {
    return Owner.isLibrary(*Base) || overridesLibrary(Owner, *Base);
  });
}

/// Whether it can run with no trace in the facts: as a library's hook, for
/// `new` and `delete`, or through the pointer that a lambda converts to.
static bool isCalledImplicitly(const UnitLowering &Owner,
                               const CXXMethodDecl &Method) {
  auto Converts = [](const Decl *Member) {
    const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
    return isa_and_present<CXXConversionDecl>(Member->getAsFunction()) &&
           (Template ? !Template->specializations().empty() : Member->isUsed());
  };
  return (!Owner.isLibrary(Method) && overridesLibrary(Owner, Method)) ||
         CXXMethodDecl::isStaticOverloadedOperator(
             Method.getOverloadedOperator()) ||
         (Method.getParent()->isLambda() &&
          any_of(Method.getParent()->decls(), Converts));
}

void UnitLowering::addCallers(const References &Found) {
  // Another unit may define what this one merely refers to.
  for (const auto &[Name, Referenced, IsDormant] : Found.Uses)
    if (!IsDormant && !CallsByName.contains(Name) &&
        (Symbols.contains(Referenced) || !isLibrary(*Referenced)))
      Facts.Symbols[symbol(*Referenced)].HasUnseenCallers = true;
  for (const FunctionDecl *Declared : Found.NamedInInactiveText)
    if (!Declared->isTemplated())
      Facts.Symbols[symbol(*Declared)].HasInactiveCallers = true;
  for (const FunctionDecl *Declared : Found.Prototypes)
    symbol(*Declared);

  DenseSet<SourceLocation> Calls;
  for (const Expr *Name : CallsByName)
    if (Name)
      Calls.insert(Name->getExprLoc());
  // Another build may instantiate a branch that this one discards.
  DenseSet<DeclarationName> Discarded;
  for (const DeclarationNameInfo &Name : Found.Discardable)
    if (!Calls.contains(Name.getLoc()))
      Discarded.insert(Name.getName());
  auto IsDiscarded = [&](const FunctionDecl *Declared) {
    return Discarded.contains(Declared->getDeclName()) &&
           !isLibrary(*Declared) && runsOnHost(*Declared);
  };
  for (const References::Use &Mention : Found.Uses)
    if (IsDiscarded(Mention.Referenced))
      symbol(*Mention.Referenced);

  const Namesakes Others(*this, Found);
  for (const auto &[Declared, Id] : Symbols) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Declared);
    Symbol &Called = Facts.Symbols[Id];
    Called.HasInactiveCallers |= IsDiscarded(Declared);
    Called.HasUnseenCallers |= Method && isCalledImplicitly(*this, *Method);
    if (!Called.HasUnseenCallers && !Called.HasInactiveCallers &&
        !isLibrary(*Declared) && !isVirtual(*Declared) &&
        !AddressesTaken.contains(Id) && !Others.areVisible(*Declared)) {
      addDeclarations(*Declared, Called);
      Called.HasDistantNamesake = Others.areAnywhere(*Declared);
    }
  }

  // A call that is not compiled would not get the added argument.
  for (const auto &[Name, Referenced, IsDormant] : Found.Uses)
    if (IsDormant && !Calls.contains(Name->getExprLoc()) &&
        Symbols.contains(Referenced))
      Facts.Symbols[symbol(*Referenced)].IsExtensible = false;
}

} // namespace gsohc
