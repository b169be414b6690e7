//===- CallDetails.cpp - What advice needs to know about calls ------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/lower/BodyLowering.h"
#include "analysis/lower/kernels/KernelReader.h"
#include "analysis/lower/kernels/OwnElements.h"
#include "analysis/lower/text/ApiSpelling.h"

using namespace clang;
using namespace llvm;

namespace gsohc {

void BodyLowering::addInputs(const Stmt *S, ValueId &Inputs) {
  if (!S)
    return;
  if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(S) ||
      !cast<Expr>(S)->isGLValue()) {
    for (const Stmt *Child : S->children())
      addInputs(Child, Inputs);
    return;
  }
  const auto &Named = *cast<Expr>(S);
  const auto Address = Values.find(&Named);
  if (Address != Values.end() && Named.getType()->isObjectType())
    Inputs = Out.value(ValueKind::Sum, Inputs,
                       Out.value(ValueKind::LoadNumber, Address->second, NoId,
                                 sizeOf(AST, Named.getType())));
}

CallDetails BodyLowering::describeLaunch(const CUDAKernelCallExpr &Launch,
                                         OperationId Id) {
  const FunctionDecl &Kernel = *Launch.getDirectCallee();
  CallDetails Found{Id, CallForm::Launch, Kernel.getNameAsString(),
                    Out.constant(0)};
  addInputs(Launch.getConfig(), Found.Value);
  KernelReader::of(Owner).describe(Kernel, Found);
  const auto Elements = findOwnElements(Owner, Launch);
  for (auto [Own, Operand, Passed] :
       zip(ArrayRef(Elements).take_front(Kernel.getNumParams()), Found.Operands,
           Launch.arguments())) {
    const bool IsCopied =
        isAggregate(Passed->getType()) && Values.contains(bare(Passed));
    Operand.Value = valueOf(IsCopied ? bare(Passed) : Passed);
    Operand.Inputs = Out.constant(0);
    addInputs(Passed, Operand.Inputs);
    if (Own) {
      Operand.Reach = Out.constant(Own->Size);
      for (const Expr *Factor : Own->Count)
        Operand.Reach =
            Out.value(ValueKind::Product, Operand.Reach, valueOf(Factor));
    }
  }
  return Found;
}

static bool isOnDevice(const Expr &E) {
  return anyPart(E.IgnoreImpCasts()->getType(), [](QualType Part) {
    return isRecordNamed(Part, "device_ptr");
  });
}

static std::optional<CallForm> directionOf(bool FromDevice, bool ToDevice) {
  if (FromDevice == ToDevice)
    return std::nullopt;
  return FromDevice ? CallForm::Download : CallForm::Upload;
}

/// The way of a copy of the runtime or the driver, if the call tells.
static std::optional<CallForm> directionOf(const Expr &Call, StringRef Name,
                                           const ASTContext &AST) {
  for (const Expr *Passed : operandsOf(Call).Arguments)
    if (isEnumNamed(Passed->getType(), "cudaMemcpyKind"))
      for (const EnumConstantDecl *Kind :
           enumOf(Passed->getType())->enumerators())
        if (Kind->getInitVal().tryExtValue() == constantOf(Passed, AST))
          return directionOf(Kind->getName().contains("DeviceTo"),
                             Kind->getName().ends_with("ToDevice"));
  return directionOf(Name.contains("DtoH"), Name.contains("HtoD"));
}

/// The member through which \p Pointer reaches its buffer, if any.
static std::string memberOf(const Expr &Pointer) {
  const ValueDecl *Found = nullptr;
  forEach<MemberExpr>(&Pointer, [&](const MemberExpr &Member) {
    if (!Found && isa<FieldDecl>(Member.getMemberDecl()) &&
        !Member.getType()->isArithmeticType())
      Found = Member.getMemberDecl();
  });
  return Found ? Found->getNameAsString() : "";
}

static std::optional<CallForm> formOf(const Expr &Call, StringRef Name) {
  const ArrayRef<const Expr *> Arguments = operandsOf(Call).Arguments;
  if (Name.contains("LaunchCooperativeKernel"))
    return CallForm::CooperativeLaunch;
  if (Name.starts_with("cublas") &&
      any_of(ArrayRef<StringRef>{"dot", "nrm2", "asum", "amax", "amin"},
             [&](StringRef Part) { return Name.contains_insensitive(Part); }))
    return CallForm::Reduction;
  if (!Name.consume_front("thrust::"))
    return std::nullopt;
  if (Name.contains("reference::"))
    return CallForm::Element;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Call))
    return Name.starts_with("device_vector::") && !Arguments.empty() &&
                   Arguments.size() <= 2 &&
                   Arguments[0]->getType()->isIntegerType() &&
                   !Made->isListInitialization() &&
                   !Made->getType().isConstQualified()
               ? std::optional(CallForm::Container)
               : std::nullopt;
  if (!isa<CallExpr>(Call) || !dispatchesToDevice(cast<CallExpr>(Call)))
    return std::nullopt;
  if (is_contained({"fill", "fill_n", "for_each", "for_each_n", "gather",
                    "gather_if", "generate", "generate_n", "replace",
                    "replace_if", "scatter", "scatter_if", "sequence",
                    "tabulate", "transform", "transform_if"},
                   Name))
    return CallForm::ElementWise;
  if (Name.contains("_scan") ||
      is_contained({"adjacent_difference", "merge", "merge_by_key", "reverse",
                    "sort", "sort_by_key", "stable_sort", "stable_sort_by_key"},
                   Name))
    return CallForm::Algorithm;
  if (isRecordNamed(Arguments[0]->IgnoreImpCasts()->getType(),
                    "execute_with_allocator"))
    return std::nullopt;
  if (Name.contains("reduce") || Name.starts_with("count") ||
      Name.ends_with("_element") || Name.ends_with("_of") ||
      is_contained({"copy_if", "inner_product", "remove", "remove_if", "unique",
                    "unique_by_key"},
                   Name))
    return CallForm::Query;
  return std::nullopt;
}

std::optional<CallDetails> BodyLowering::describeCall(const Expr &Call,
                                                      OperationId Id) {
  const FunctionDecl *Callee = calleeOf(Call);
  if (!Callee)
    return std::nullopt;
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
    return describeLaunch(*Launch, Id);

  const std::string Name = apiName(*Callee);
  const auto [Object, Arguments] = operandsOf(Call);
  const Operands Used = Out.Code.Operations[Id].Operands;
  // An iterator or a container holds the address of its elements.
  auto EndOf = [&](const Expr *E) {
    return E->getType()->isRecordType() ? Out.loadPointer(valueOf(E))
                                        : valueOf(E);
  };
  auto Between = [&](CallForm Way, const Expr *From, const Expr *To) {
    const Expr *OnHost = Way == CallForm::Upload ? From : To;
    return CallDetails{Id, Way, memberOf(*OnHost), EndOf(OnHost)};
  };
  if (const Operation &Op = Out.Code.Operations[Id]; Op.copies()) {
    const std::optional<CallForm> Way = directionOf(Call, Name, AST);
    const Operand *End =
        Op.find(Way == CallForm::Upload ? Role::Source : Role::Target);
    if (!Way || !End || Arguments.size() < 2)
      return std::nullopt;
    return CallDetails{Id, *Way, memberOf(*Arguments[Way == CallForm::Upload]),
                       End->Value};
  }
  if (Name == "thrust::copy" && Arguments.size() == 3)
    if (const auto Way =
            directionOf(isOnDevice(*Arguments[0]), isOnDevice(*Arguments[2])))
      return Between(*Way, Arguments[0], Arguments[2]);
  if (StringRef(Name).contains("_vector::") && Arguments.size() == 1 &&
      Arguments[0]->getType()->isRecordType() && !Used.empty())
    if (const auto Way = directionOf(isOnDevice(*Arguments[0]),
                                     isOnDevice(Object ? *Object : Call)))
      return Object || Way == CallForm::Upload
                 ? Between(*Way, Arguments[0], Object)
                 : CallDetails{Id, *Way, "", Out.loadPointer(Used[0].Value)};
  if (const std::optional<CallForm> Form = formOf(Call, Name))
    return CallDetails{Id, *Form};
  return std::nullopt;
}

} // namespace gsohc
