//===- FlowTest.cpp - Tests of the flow analyses --------------------------===//

#include "test/unit/Snippets.h"

using namespace gsohc;
using namespace llvm;
using enum OperationKind;

static FailureAction::Response responseTo(StringRef Body) {
  const LinkedSnippet Snippet(("int main() { " + Body + " }").str());
  return Snippet.Root.Statuses.handling(Snippet.first(DeviceSync)).Kind;
}

/// Whether a kernel on stream `s` may be unfinished at the final device sync.
static bool isPendingAfter(StringRef Create, StringRef Between) {
  const LinkedSnippet Snippet(
      ("int main(int n, char **) { int *d, *e, h; cudaMalloc(&d, 4); "
       "cudaMalloc(&e, 4);"
       "cudaStream_t s; cudaEvent_t v; cudaEventCreate(&v);" +
       Create + "kernel<<<1, 1, 0, s>>>(d);" + Between +
       "cudaDeviceSynchronize(); }")
          .str());
  return Snippet.Root.Pending.arrivals(Snippet.nodes(DeviceSync).back())
      .contains(Snippet.first(Launch));
}

constexpr StringLiteral Blocking = "cudaStreamCreate(&s);";
constexpr StringLiteral NonBlocking =
    "cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);";

TEST(StatusChecks, AreInferredFromWhatHappensToTheStatus) {
  EXPECT_EQ(responseTo("cudaDeviceSynchronize();"), FailureAction::Ignored);
  EXPECT_EQ(responseTo("CHECK(cudaDeviceSynchronize());"),
            FailureAction::Exits);
  EXPECT_EQ(
      responseTo("auto e = cudaDeviceSynchronize(); if (e) puts(\"failed\");"),
      FailureAction::Logged);
  EXPECT_EQ(responseTo(
                "try { if (cudaDeviceSynchronize()) throw 1; } catch (int) {}"),
            FailureAction::Throws);
  EXPECT_EQ(responseTo("printf(\"%d\", cudaDeviceSynchronize());"),
            FailureAction::Unclear);
}

TEST(PendingWorkAnalysis, CreditsOnlyACopyThatMustWait) {
  EXPECT_FALSE(isPendingAfter(Blocking,
                              "cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);"));
  EXPECT_TRUE(isPendingAfter(NonBlocking,
                             "cudaMemcpy(&h, e, 4, cudaMemcpyDeviceToHost);"));
  EXPECT_TRUE(isPendingAfter(Blocking,
                             "cudaMemcpy(&h, d, n, cudaMemcpyDeviceToHost);"));
  EXPECT_TRUE(isPendingAfter(Blocking,
                             "cudaMemcpy(e, d, 4, cudaMemcpyDeviceToDevice);"));
  EXPECT_TRUE(isPendingAfter(Blocking,
                             "cudaMemcpy(e, &h, 4, cudaMemcpyHostToDevice);"));
  EXPECT_TRUE(isPendingAfter(Blocking, "cudaFree(e);"));
}

TEST(PendingWorkAnalysis, NoticesHostCodeThatChangesAStream) {
  const StringRef Either = "cudaStream_t t[2]; cudaStreamCreate(t); "
                           "cudaStreamCreate(t + 1); s = t[n];";
  EXPECT_FALSE(isPendingAfter(
      Either, "for (h = 0; h < n; ++h) {} cudaStreamSynchronize(s);"));
  EXPECT_TRUE(isPendingAfter(
      Either, "for (h = 0; h < n; ++h) s = t[h]; cudaStreamSynchronize(s);"));
}

TEST(SparseCFG, LeadPastIdleCodeToWherePathsPart) {
  const LinkedSnippet Snippet(
      "int main(int n, char **) { cudaGetLastError();"
      "for (int i = 0; i < n; ++i) if (i % 2) --n;"
      "cudaDeviceSynchronize();"
      "if (n) cudaStreamSynchronize(0); else kernel<<<1, 1>>>(0); }");
  const InlinedCFG &Graph = Snippet.Root.Graph;
  auto Behind = [&](OperationKind Kind, OperationKind DeadEnd) {
    const SparseCFG Skip(Graph, [&](NodeId Id) {
      if (Graph[Id].Kind == DeadEnd)
        return SparseCFG::Part::DeadEnd;
      return callsRuntime(Graph[Id]) ? SparseCFG::Part::Matters
                                     : SparseCFG::Part::Idle;
    });
    return Skip[Graph[Snippet.first(Kind)].Successors.front()];
  };
  EXPECT_EQ(Behind(LastError, Exit), Snippet.first(DeviceSync));
  EXPECT_EQ(Graph[Behind(DeviceSync, Exit)].Kind, Branch);
  EXPECT_EQ(Behind(DeviceSync, Launch), Snippet.first(StreamSync));
  EXPECT_EQ(Behind(StreamSync, Exit), NoId);
}

TEST(InFlightAnalysis, GetShorterWhereMuchWorkSharesTheLimit) {
  auto ReachesTheEnd = [](unsigned Launches) {
    std::string Code = "int main() {";
    while (Launches--)
      Code += "kernel<<<1, 1>>>(0);";
    const LinkedSnippet Snippet(Code + "cudaDeviceSynchronize(); }");
    const NodeId End = Snippet.first(DeviceSync);
    bool Reached = false;
    Snippet.Root.InFlight.follow(Snippet.first(Launch),
                                 [&](NodeId Id, const InFlightState &) {
                                   Reached |= Id == End;
                                   return true;
                                 });
    return Reached;
  };
  EXPECT_TRUE(ReachesTheEnd(200));
  EXPECT_FALSE(ReachesTheEnd(1000));
}

TEST(PendingWorkAnalysis, FollowsStreamsAndEvents) {
  EXPECT_FALSE(isPendingAfter(NonBlocking, "cudaStreamSynchronize(s);"));
  EXPECT_TRUE(isPendingAfter(NonBlocking, "cudaStreamSynchronize(0);"));
  EXPECT_FALSE(isPendingAfter(
      NonBlocking, "cudaEventRecord(v, s); cudaEventSynchronize(v);"));
  EXPECT_TRUE(isPendingAfter(NonBlocking,
                             "cudaEventRecord(v, s); cudaEventRecord(v, "
                             "0); cudaEventSynchronize(v);"));
  EXPECT_FALSE(isPendingAfter(NonBlocking,
                              "cudaEventRecord(v, s); cudaStreamWaitEvent(0, "
                              "v, 0); cudaStreamSynchronize(0);"));
}

TEST(PendingWorkAnalysis, SurvivesASkippedWaitAndAChangeOfDevice) {
  EXPECT_TRUE(isPendingAfter(Blocking, "if (n) cudaStreamSynchronize(s);"));
  EXPECT_TRUE(
      isPendingAfter(Blocking, "cudaSetDevice(1); cudaDeviceSynchronize();"));
}

TEST(HandleAnalysis, TellApartTheStreamsOfOneLoop) {
  const LinkedSnippet Snippet(
      "int main() { int *d; cudaStream_t s[2]; for (auto &t : s) "
      "cudaStreamCreate(&t);"
      "kernel<<<1, 1, 0, s[0]>>>(d); cudaStreamSynchronize(s[1]); "
      "cudaStreamSynchronize(s[0]); }");
  auto KeyAt = [&](NodeId Id) { return Snippet.Root.Handles.stream(Id).Key; };
  EXPECT_NE(KeyAt(Snippet.first(Launch)), KeyAt(Snippet.nodes(StreamSync)[0]));
  EXPECT_EQ(KeyAt(Snippet.first(Launch)), KeyAt(Snippet.nodes(StreamSync)[1]));
}
