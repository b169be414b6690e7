//===- FlowTest.cpp - Tests of the flow analyses --------------------------===//

#include "test/unit/Snippets.h"

using namespace gsohc;
using namespace llvm;
using enum OperationKind;

static Handling::Response responseTo(StringRef Body) {
  const LinkedSnippet Snippet(("int main() { " + Body + " }").str());
  return Snippet.Ctx.Err.handling(Snippet.first(DeviceSync)).Kind;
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
  return Snippet.Ctx.P.arrivals(Snippet.nodes(DeviceSync).back())
      .contains(Snippet.first(Launch));
}

constexpr StringLiteral Blocking = "cudaStreamCreate(&s);";
constexpr StringLiteral NonBlocking =
    "cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);";

TEST(Errors, AreInferredFromWhatHappensToTheStatus) {
  EXPECT_EQ(responseTo("cudaDeviceSynchronize();"), Handling::Ignored);
  EXPECT_EQ(responseTo("CHECK(cudaDeviceSynchronize());"), Handling::Exits);
  EXPECT_EQ(
      responseTo("auto e = cudaDeviceSynchronize(); if (e) puts(\"failed\");"),
      Handling::Logged);
  EXPECT_EQ(responseTo(
                "try { if (cudaDeviceSynchronize()) throw 1; } catch (int) {}"),
            Handling::Throws);
  EXPECT_EQ(responseTo("printf(\"%d\", cudaDeviceSynchronize());"),
            Handling::Unclear);
}

TEST(Pending, CreditsOnlyACopyThatMustWait) {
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

TEST(Pending, NoticesHostCodeThatChangesAStream) {
  const StringRef Either = "cudaStream_t t[2]; cudaStreamCreate(t); "
                           "cudaStreamCreate(t + 1); s = t[n];";
  EXPECT_FALSE(isPendingAfter(
      Either, "for (h = 0; h < n; ++h) {} cudaStreamSynchronize(s);"));
  EXPECT_TRUE(isPendingAfter(
      Either, "for (h = 0; h < n; ++h) s = t[h]; cudaStreamSynchronize(s);"));
}

TEST(Shortcuts, LeadPastIdleCodeToWherePathsPart) {
  const LinkedSnippet Snippet(
      "int main(int n, char **) { cudaGetLastError();"
      "for (int i = 0; i < n; ++i) if (i % 2) --n;"
      "cudaDeviceSynchronize();"
      "if (n) cudaStreamSynchronize(0); else kernel<<<1, 1>>>(0); }");
  const Graph &G = Snippet.Ctx.G;
  auto Behind = [&](OperationKind Kind, OperationKind DeadEnd) {
    const Shortcuts Skip(G, [&](NodeId Id) {
      if (G[Id].Kind == DeadEnd)
        return Shortcuts::Part::DeadEnd;
      return callsRuntime(G[Id]) ? Shortcuts::Part::Matters
                                 : Shortcuts::Part::Idle;
    });
    return Skip[G[Snippet.first(Kind)].Successors.front()];
  };
  EXPECT_EQ(Behind(LastError, Exit), Snippet.first(DeviceSync));
  EXPECT_EQ(G[Behind(DeviceSync, Exit)].Kind, Branch);
  EXPECT_EQ(Behind(DeviceSync, Launch), Snippet.first(StreamSync));
  EXPECT_EQ(Behind(StreamSync, Exit), NoId);
}

TEST(Flights, GetShorterWhereMuchWorkSharesTheLimit) {
  auto ReachesTheEnd = [](unsigned Launches) {
    std::string Code = "int main() {";
    while (Launches--)
      Code += "kernel<<<1, 1>>>(0);";
    const LinkedSnippet Snippet(Code + "cudaDeviceSynchronize(); }");
    const NodeId End = Snippet.first(DeviceSync);
    bool Reached = false;
    Snippet.Ctx.F.follow(Snippet.first(Launch), [&](NodeId Id, const Flight &) {
      Reached |= Id == End;
      return true;
    });
    return Reached;
  };
  EXPECT_TRUE(ReachesTheEnd(200));
  EXPECT_FALSE(ReachesTheEnd(1000));
}

TEST(Pending, FollowsStreamsAndEvents) {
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

TEST(Pending, SurvivesASkippedWaitAndAChangeOfDevice) {
  EXPECT_TRUE(isPendingAfter(Blocking, "if (n) cudaStreamSynchronize(s);"));
  EXPECT_TRUE(
      isPendingAfter(Blocking, "cudaSetDevice(1); cudaDeviceSynchronize();"));
}

TEST(Handles, TellApartTheStreamsOfOneLoop) {
  const LinkedSnippet Snippet(
      "int main() { int *d; cudaStream_t s[2]; for (auto &t : s) "
      "cudaStreamCreate(&t);"
      "kernel<<<1, 1, 0, s[0]>>>(d); cudaStreamSynchronize(s[1]); "
      "cudaStreamSynchronize(s[0]); }");
  auto KeyAt = [&](NodeId Id) { return Snippet.Ctx.H.stream(Id).Key; };
  EXPECT_NE(KeyAt(Snippet.first(Launch)), KeyAt(Snippet.nodes(StreamSync)[0]));
  EXPECT_EQ(KeyAt(Snippet.first(Launch)), KeyAt(Snippet.nodes(StreamSync)[1]));
}
