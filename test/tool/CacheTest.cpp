//===- CacheTest.cpp - Tests of the index on disk -------------------------===//

#include "analysis/index/Hashing.h"
#include "analysis/index/Index.h"
#include "analysis/index/Paths.h"
#include "analysis/index/Record.h"
#include "analysis/index/Serialization.h"
#include "analysis/index/Store.h"
#include "test/tool/Support.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gsohc {
namespace {

TEST(RecordTest, NoticesEveryTruncationAndEveryChangedByte) {
  const std::string Record = sealRecord("[1,\n2]");
  EXPECT_EQ(cantFail(openRecord(Record)), "[1,\n2]");
  for (size_t Size = 0; Size < Record.size(); ++Size) {
    std::string Changed = Record;
    Changed[Size] ^= 1;
    EXPECT_TRUE(errorToBool(openRecord(Changed).takeError())) << Size;
    EXPECT_TRUE(errorToBool(openRecord(Record.substr(0, Size)).takeError()))
        << Size;
  }
}

TEST(RecordTest, NamesBothVersions) {
  EXPECT_TRUE(failsWith(openRecord("gsohc 9999 0\n").takeError(),
                        "has format 9999, but this version reads format " +
                            utostr(FormatVersion)));
}

TEST(PathsTest, ComparesWholeComponents) {
  EXPECT_TRUE(isWithin("/a/b", "/a"));
  EXPECT_FALSE(isWithin("/ab", "/a"));
  EXPECT_EQ(commonAncestor("/a/b/c", "/a/bc"), "/a");
  EXPECT_EQ(relativePath("/a/src/x", "/a/build"), "../src/x");
}

/// A project of two files, of which `main.cu` has a report.
class IndexTest : public FileTest {
protected:
  IndexTest() {
    const std::string Other = write("old/other.cu", "other");
    Report Conclusions;
    Conclusions.Limits.push_back({{Facts.Files.front().Path, 2}, "note"});
    cantFail(Index.writeUnit("key", Facts));
    cantFail(Index.writeReport("stamp", Index.fingerprint(Facts), Conclusions));
    cantFail(Index.writeLink(
        {{{Index.fingerprint(Facts), "stamp"}}, {{Other, hashFile(Other)}}}));
  }

  static Unit unitOf(const std::string &Path) {
    Unit Result;
    Result.Files.push_back({Path, hashFile(Path)});
    return Result;
  }

  Error errorFor(const Unit &Current) const {
    return loadLinkedReport(Current, {path("old/build/sub")}).takeError();
  }

  Unit Facts = unitOf(write("old/main.cu", "main"));
  Store Index{path("old/build")};
};

TEST_F(IndexTest, WorksInAnotherPlace) {
  ASSERT_FALSE(sys::fs::rename(path("old"), path("new")));
  const Unit Moved = unitOf(path("new/main.cu"));
  EXPECT_EQ(serialize(cantFail(Store(path("new/build")).readUnit("key"))),
            serialize(Moved));
  const std::optional<Report> Found =
      cantFail(loadLinkedReport(Moved, {path("new/build/sub")}));
  ASSERT_TRUE(Found);
  EXPECT_EQ(Found->Limits.front().Where.Path, path("new/main.cu"));
}

TEST_F(IndexTest, KnowsTheFingerprintOfWhatItReads) {
  std::string Fingerprint;
  cantFail(Index.readUnit("key", &Fingerprint));
  EXPECT_EQ(Fingerprint, Index.fingerprint(Facts));
}

TEST_F(IndexTest, IsNotFoundFromElsewhere) {
  EXPECT_FALSE(cantFail(loadLinkedReport(Facts, {path("old")})));
  EXPECT_TRUE(
      cantFail(loadLinkedReport(Facts, {path("old"), path("old/build")})));
}

TEST_F(IndexTest, IsStaleOnceAnotherFileChanges) {
  write("old/other.cu", "changed");
  EXPECT_TRUE(failsWith(errorFor(Facts), "other.cu' has changed"));
}

TEST_F(IndexTest, HasNothingForOtherFacts) {
  EXPECT_TRUE(failsWith(errorFor(unitOf(write("old/main.cu", "changed"))),
                        UnitIsNotLinked));
}

TEST_F(IndexTest, RejectsAnIntactRecordOfTheWrongShape) {
  write("old/build/.gsohc/reports/stamp/" + Index.fingerprint(Facts),
        sealRecord("[1]"));
  EXPECT_TRUE(failsWith(errorFor(Facts), "has a malformed file"));
}

TEST_F(IndexTest, PrunesAllButWhatIsNamed) {
  cantFail(Index.writeUnit("old-key", Facts));
  cantFail(Index.writeReport("old-stamp", "x", {}));
  Index.prune({"key"}, cantFail(Index.readLink()));
  EXPECT_TRUE(Index.hasUnit("key"));
  EXPECT_TRUE(Index.hasReport("stamp", Index.fingerprint(Facts)));
  EXPECT_FALSE(Index.hasUnit("old-key"));
  EXPECT_FALSE(Index.hasReport("old-stamp", "x"));
}

} // namespace
} // namespace gsohc
