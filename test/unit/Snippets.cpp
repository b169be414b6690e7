//===- Snippets.cpp - Facts from small programs ---------------------------===//

#include "test/unit/Snippets.h"
#include "analysis/lower/Lowering.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"

using namespace llvm;

namespace gsohc {
namespace {

class LowerAction : public clang::ASTFrontendAction {
public:
  explicit LowerAction(Unit &Result) : Result(Result) {}

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler, StringRef) override {
    PP.emplace(Compiler.getPreprocessor());
    return std::make_unique<clang::ASTConsumer>();
  }
  void EndSourceFileAction() override {
    Result = lowerUnit(getCompilerInstance().getASTContext(), *PP,
                       cantFail(ApiTable::create()));
  }

private:
  Unit &Result;
  std::optional<Preprocessing> PP;
};

} // namespace

std::string withPrelude(StringRef Code) {
  return (R"(#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
static __global__ void kernel(int *Data) { *Data = 1; }
)" + Code)
      .str();
}

Unit lowerSnippet(StringRef Code, StringRef Name) {
  const std::string Headers = GSOHC_SMALL_HEADERS;
  Unit Facts;
  EXPECT_TRUE(clang::tooling::runToolOnCodeWithArgs(
      std::make_unique<LowerAction>(Facts), withPrelude(Code),
      {"-std=c++17", "-w", "--cuda-host-only", "-nocudainc", "-nocudalib",
       "--cuda-path=" + Headers, "-Xclang", "-target-sdk-version=12.0",
       "-isystem" + Headers + "/cuda", "-isystem" + Headers + "/libc"},
      "/" + Name));
  return Facts;
}

const Symbol &symbolNamed(const Unit &Facts, StringRef Name) {
  return Facts.Symbols.at(
      find_if(Facts.Symbols, [&](const Symbol &S) { return S.Name == Name; }) -
      Facts.Symbols.begin());
}

LinkedSnippet::LinkedSnippet(StringRef Code)
    : Facts(lowerSnippet(Code)), Linked(Facts, View::WholeProgram),
      Root(Linked, *find_if(Linked.definitions(),
                            [](const Definition &D) { return D.isMain(); })) {}

std::vector<NodeId> LinkedSnippet::nodes(OperationKind Kind) const {
  std::vector<NodeId> Found;
  copy_if(Root.Graph.order(), std::back_inserter(Found),
          [&](NodeId Id) { return Root.Graph[Id].Kind == Kind; });
  return Found;
}

} // namespace gsohc
