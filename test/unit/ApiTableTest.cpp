//===- ApiTableTest.cpp - Tests of the API table --------------------------===//

#include "analysis/api/ApiTable.h"
#include "gtest/gtest.h"

using namespace gsohc;
using namespace llvm;

static std::string errorIn(StringRef Rows) {
  return toString(ApiTable::create(Rows).takeError());
}

TEST(ApiTable, SeesThroughRenamingMacros) {
  const ApiTable Table = cantFail(ApiTable::create());
  ASSERT_NE(Table.find("cudaMemcpy", true), nullptr);
  EXPECT_EQ(Table.find("cudaMemcpy_ptds", true),
            Table.find("cudaMemcpy", true));
  EXPECT_EQ(Table.find("cuMemcpyDtoH_v2_ptds", true)->Kind,
            OperationKind::Copy);
  EXPECT_EQ(Table.find("cudaThreadSynchronize", true)->Kind,
            OperationKind::DeviceSync);
}

TEST(ApiTable, GivesNoCreditToAWaitOnAnotherContext) {
  EXPECT_FALSE(isSync(
      cantFail(ApiTable::create()).find("cuCtxSynchronize_v2", true)->Kind));
}

TEST(ApiTable, KeepsItsPatternsFromTheUsersFunctions) {
  const ApiTable Table = cantFail(ApiTable::create());
  EXPECT_NE(Table.find("cublasSgemm_v2", /*IsLibrary=*/true), nullptr);
  EXPECT_EQ(Table.find("cublasSgemmWrapper", /*IsLibrary=*/false), nullptr);
}

TEST(ApiTable, SortsTheCallsOfALibrary) {
  const ApiTable Table = cantFail(ApiTable::create());
  auto KindOf = [&](StringRef Name) { return Table.find(Name, true)->Kind; };
  for (const StringRef Name :
       {"cusparseSpMV", "cusolverDnDgesvd", "cudnnConvolutionForward",
        "cudnnSetTensor", "cufftExecZ2D", "nppiCopy_8u_C1R_Ctx"})
    EXPECT_EQ(KindOf(Name), OperationKind::Library) << Name.str();
  for (const StringRef Name :
       {"cusparseCreateCsr", "cusolverDnSetStream",
        "cudnnSetTensor4dDescriptor", "cudnnGetConvolutionForwardWorkspaceSize",
        "nppiMorphGetBufferSize_8u_C1R"})
    EXPECT_EQ(KindOf(Name), OperationKind::Runtime) << Name.str();
  // These hand out, or keep, pointers in ways that no row describes.
  for (const StringRef Name : {"cusparseCsrGet", "cusparseSpMMOp",
                               "cudnnBackendExecute", "cufftXtSetCallback"})
    EXPECT_EQ(KindOf(Name), OperationKind::Unknown) << Name.str();
  EXPECT_EQ(Table.find("cudaGraphAddKernelNode", true), nullptr);
}

TEST(ApiTable, LetsUsersOverrideRows) {
  const ApiTable Table = cantFail(ApiTable::create(
      "put* = clock; fill = compute write(1)+capture - -> into(0)"));
  EXPECT_EQ(Table.find("puts", true)->Kind, OperationKind::Clock);
  const Api &Fill = *Table.find("fill", false);
  ASSERT_EQ(Fill.Positional.size(), 2U);
  EXPECT_EQ(Fill.Positional[0][0].Size, 1U);
  EXPECT_EQ(Fill.Positional[0][1].Use, Role::Captured);
  EXPECT_EQ(Fill.Result.From, ApiResult::Into);
}

TEST(ApiTable, NamesWhatIsWrongWithARow) {
  EXPECT_EQ(errorIn("f = compute reed"),
            "unknown word 'reed' in the row 'f = compute reed'");
  EXPECT_EQ(errorIn("f = compute,fast"),
            "unknown word 'fast' in the row 'f = compute,fast'");
  EXPECT_EQ(errorIn("f compute"),
            "expected 'NAMES = KIND' in the row 'f compute'");
}

TEST(ApiTable, KnowsWhoLendsMemoryToWhom) {
  const ApiTable Table = cantFail(ApiTable::create(
      "set_log = compute,lends=log capture; log_line = compute,borrows=log"));
  EXPECT_EQ(Table.lenders(Table.find("log_line", false)->Borrows),
            ArrayRef<StringRef>("set_log"));
  EXPECT_TRUE(
      is_contained(Table.lenders(Table.find("puts", true)->Borrows), "mmap"));
  EXPECT_TRUE(Table.lenders(Table.find("strlen", true)->Borrows).empty());
  EXPECT_EQ(errorIn("set_* = compute,lends=log"),
            "a pattern cannot lend in the row 'set_* = compute,lends=log'");
}

TEST(ApiTable, TellsTheUsesOfErrnoApart) {
  const ApiTable Table = cantFail(ApiTable::create());
  EXPECT_EQ(Table.find("strlen", true)->Errno, ErrnoUse::None);
  EXPECT_EQ(Table.find("strtol", true)->Errno, ErrnoUse::Sets);
  EXPECT_EQ(Table.find("fopen", true)->Errno, ErrnoUse::Clobbers);
  EXPECT_EQ(Table.find("perror", true)->Errno, ErrnoUse::Reads);
}
