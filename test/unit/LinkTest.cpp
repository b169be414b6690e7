//===- LinkTest.cpp - Tests of linking and of memory ----------------------===//

#include "analysis/link/InliningPlan.h"
#include "test/unit/Snippets.h"
#include "llvm/ADT/StringExtras.h"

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

/// For each launch, the kinds of memory that it writes, and for each sync,
/// whether it is needed.
static std::pair<std::vector<MemoryKind>, std::vector<bool>>
conclusions(RootAnalysis &Root) {
  std::pair<std::vector<MemoryKind>, std::vector<bool>> Found;
  for (const NodeId Id : Root.Graph.order()) {
    if (Root.Graph[Id].Kind == Launch)
      Found.first.push_back(kindOf(
          Root.Memory, Root.Memory.deviceRanges(
                           Id, *Root.Graph[Id].Op->find(Role::DeviceWrites))));
    if (Root.Graph[Id].Kind != DeviceSync)
      continue;
    RemovalResult Result;
    Root.Semantics.distrust(Id);
    Root.Pending.bypass(Id, {}, {}, {}, Result);
    Root.Semantics.distrust(Id, false);
    Found.second.push_back(Result.Blocked.has_value());
  }
  return Found;
}

TEST(Summary, ComesToTheConclusionsOfFullInlining) {
  const std::pair<StringRef, bool> Callees[] = {
      {"s->n += 1;", false},
      {"s->n = *s->b;", false},
      {"s->n = *s->a;", true},
      {"s->n = *s->next->a;", true},
      {"s->b = s->a;", true},
      {"S copy = *s; s->b = copy.a;", true},
      {"for (S *at = s; at; at = at->next) at->b = s->a;", true},
      {"S *made = new S; s->next = made; s->next->a = s->a; s->b = made->a;",
       true},
      {"last = s->a;", true},
      {"s->n = clock();", true},
      {"unseen();", true}};
  for (const auto &[Body, NeedsSync] : Callees) {
    SCOPED_TRACE(Body.str());
    const Unit Facts = lowerSnippet(
        ("struct S { int *a, *b; S *next; long n; }; static int *last;"
         "void unseen(); static void touch(S *s) {" +
         Body +
         "} int main() { S s, t; int h, own, *d; cudaMalloc(&d, 4);"
         "cudaMallocHost(&s.a, 4); t.a = s.a; s.b = last = &own; s.next = &t;"
         "kernel<<<1, 1>>>(s.a); cudaDeviceSynchronize(); touch(&s);"
         "own = *s.b + *last; cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);"
         "kernel<<<1, 1>>>(s.b); }")
            .str());
    const Program Linked(Facts, View::WholeProgram);
    const Definition &Main =
        *find_if(Linked.definitions(), std::mem_fn(&Definition::isMain));
    const InliningPlan Plan(Linked, /*FullLimit=*/0);
    RootAnalysis Inlined(Linked, Main),
        SummedUp(Linked, Main, Plan.policyFor(Main));
    ASSERT_TRUE(any_of(SummedUp.Graph.instances(),
                       [](const Instance &I) { return I.Def->IsSummary; }));
    EXPECT_EQ(conclusions(Inlined).second, std::vector{NeedsSync});
    EXPECT_EQ(conclusions(SummedUp), conclusions(Inlined));
  }
}

TEST(Summary, StandsInForSmallCalleesOnlyInACrowdedGraph) {
  auto Repeated = [](StringRef Text, size_t Times) {
    return join(std::vector(Times, Text), "");
  };
  for (const auto &[Calls, IsCrowded] :
       {std::pair(200, false), std::pair(2500, true)}) {
    const Unit Facts = lowerSnippet(
        "static void bump(int *n) { ++*n; } static void tally(int *n) {" +
        Repeated("bump(n);", 12) +
        "} int main() { int n = 0, *p; cudaMallocHost(&p, 4);" +
        Repeated("tally(&n);", Calls) +
        "kernel<<<1, 1>>>(p); cudaDeviceSynchronize(); tally(p);"
        "cudaDeviceSynchronize(); }");
    const Program Linked(Facts, View::WholeProgram);
    const Definition &Main =
        *find_if(Linked.definitions(), std::mem_fn(&Definition::isMain));
    const InliningPlan Plan(Linked);
    RootAnalysis Inlined(Linked, Main),
        Planned(Linked, Main, Plan.policyFor(Main));
    EXPECT_EQ(Planned.Graph.size() < Inlined.Graph.size(), IsCrowded);
    EXPECT_EQ(conclusions(Planned), conclusions(Inlined));
  }
}

TEST(Program, LetsNoUnreachableFunctionShareAGlobal) {
  const Unit Facts = lowerSnippet(
      "int *shared; void unused() { kernel<<<1, 1>>>(shared); } int main() {}");
  for (const View Seen : {View::WholeProgram, View::Library}) {
    const Program Linked(Facts, Seen);
    EXPECT_EQ(Linked.global(0).IsShared, Seen == View::Library);
    EXPECT_EQ(
        find_if(Linked.definitions(),
                [](const Definition &D) { return D.Name.Name == "unused"; })
            ->IsDead,
        Seen == View::WholeProgram);
  }
}
