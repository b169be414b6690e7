//===- LinkTest.cpp - Tests of linking and of memory ----------------------===//

#include "test/unit/Snippets.h"

using namespace gsohc;
using namespace llvm;
using enum OperationKind;

/// The kinds of memory that each launch may write.
static std::vector<MemoryKind> launchedKinds(StringRef Code) {
  const LinkedSnippet Snippet(Code);
  const RootAnalysis &Root = Snippet.Root;
  std::vector<MemoryKind> Kinds;
  for (const NodeId Id : Snippet.nodes(Launch))
    Kinds.push_back(kindOf(
        Root.Memory, Root.Memory.deviceRanges(
                         Id, *Root.Graph[Id].Op->find(Role::DeviceWrites))));
  return Kinds;
}

TEST(Place, TellsTheFieldsOfAnArrayOfStructsApart) {
  const Place Elements = Place().spread(16);
  const Range First{Elements, 8};
  EXPECT_FALSE(First.overlaps({Elements.shifted(8), 8}));
  EXPECT_TRUE(First.overlaps({Elements.shifted(12), 8}));
  EXPECT_TRUE(First.overlaps({Place().shifted(32), 4}));
}

TEST(PointsTo, IsFieldSensitive) {
  EXPECT_EQ(
      launchedKinds("struct S { int *a, *b; }; int main() { S s; "
                    "cudaMalloc(&s.a, 4); cudaMallocHost(&s.b, 4);"
                    "S t = s; kernel<<<1, 1>>>(t.a); kernel<<<1, 1>>>(t.b); }"),
      (std::vector{MemoryKind::Device, MemoryKind::Pinned}));
}

TEST(PointsTo, IsContextSensitive) {
  EXPECT_EQ(launchedKinds("static int *same(int *p) { return p; } int main() { "
                          "int *a, *b; cudaMalloc(&a, 4);"
                          "cudaMallocManaged(&b, 4); kernel<<<1, "
                          "1>>>(same(a)); kernel<<<1, 1>>>(same(b)); }"),
            (std::vector{MemoryKind::Device, MemoryKind::Managed}));
}

TEST(PointsTo, KnowsNothingOfWhatUnseenCodeCanSet) {
  EXPECT_EQ(launchedKinds("void set(int **); int main() { int *a; "
                          "cudaMalloc(&a, 4); set(&a); kernel<<<1, 1>>>(a); }"),
            std::vector{MemoryKind::Any});
}

TEST(InlinedCFG, SharesTheInstanceOfARecursiveFunction) {
  const LinkedSnippet Snippet(
      "static void f(int n) { cudaDeviceSynchronize(); if (n) f(n - 1); }"
      "int main(int n, char **) { f(n); f(n); }");
  ASSERT_EQ(Snippet.nodes(DeviceSync).size(), 2U);
  EXPECT_TRUE(Snippet.Root.Graph.isInCycle(Snippet.first(DeviceSync)));
}

TEST(Program, LinksUnitsAndOpensExportsUnlessItIsWhole) {
  const std::vector Units{
      lowerSnippet("void f(); int main() { f(); }"),
      lowerSnippet("void f() { cudaDeviceSynchronize(); }", "f.cu")};
  for (const View Seen : {View::WholeProgram, View::MainFiles}) {
    const Program Linked(Units, Seen);
    for (const Definition &D : Linked.definitions()) {
      EXPECT_EQ(D.UsesDevice, D.isMain() || D.Name.Name == "f");
      if (D.Name.Name == "f")
        EXPECT_EQ(D.IsRoot, Seen == View::MainFiles);
    }
  }
}
