//===- TrialTest.cpp - Tests of judging and choosing fixes ----------------===//

#include "tools/gsohc/trial/ExpectedText.h"
#include "tools/gsohc/trial/Search.h"
#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;

namespace gsohc {

namespace {

bool fits(ArrayRef<StringRef> Samples, StringRef Text) {
  ExpectedText Expected;
  for (const StringRef Sample : Samples)
    Expected.learn(Sample.str());
  return !Expected.findDifference(Text);
}

TEST(ExpectedTextTest, ComparesExactlyWhatDoesNotVary) {
  EXPECT_TRUE(fits({"a 1\n", "a 1\n"}, "a 1\n"));
  for (const char *Text : {"a 2\n", "a  1\n", "a 1", "a 1\nb\n", ""})
    EXPECT_FALSE(fits({"a 1\n", "a 1\n"}, Text)) << Text;
}

TEST(ExpectedTextTest, IgnoresATimeAndNotTheResultBesideIt) {
  const std::vector<StringRef> Samples = {"sum=4.5 in 12.5ms\nok\n",
                                          "sum=4.5 in  9.1ms\nok\n"};
  EXPECT_TRUE(fits(Samples, "sum=4.5 in 1e-3ms\nok\n"));
  for (const char *Text : {"sum=4.6 in 9.1ms\nok\n", "sum=4.5 in nan\nok\n",
                           "sum=4.5 in 9.1ms\nbad\n", "sum=4.5\nok\n"})
    EXPECT_FALSE(fits(Samples, Text)) << Text;
}

TEST(ExpectedTextTest, IgnoresOnlyTheOrderOfShuffledLines) {
  EXPECT_TRUE(fits({"1\n2\n3\n", "2\n1\n3\n"}, "3\n2\n1\n"));
  EXPECT_FALSE(fits({"1\n2\n3\n", "2\n1\n3\n"}, "1\n1\n3\n"));
  EXPECT_FALSE(fits({"1\n2\n3\n", "2\n1\n3\n"}, "1\n2\n3\n4\n"));
}

TEST(ExpectedTextTest, KeepsTheCommonLinesOfSamplesOfDifferentLengths) {
  EXPECT_TRUE(fits({".\n42\n", ".\n.\n42\n"}, ".\n.\n.\n42\n"));
  EXPECT_FALSE(fits({".\n42\n", ".\n.\n42\n"}, ".\n.\n43\n"));
}

Trial conclude(function_ref<int64_t(unsigned)> SavingOf) {
  Timings Times;
  for (unsigned Pair = 0; !Times.conclude(); ++Pair)
    Times.add(1000, 1000 - SavingOf(Pair));
  return *Times.conclude();
}

TEST(TimingsTest, NeedsMoreRunsTheLessClearTheResultIs) {
  const Trial Clear = conclude([](unsigned Pair) { return 100 + Pair; });
  EXPECT_EQ(Clear.Result, Verdict::Faster);
  EXPECT_EQ(std::tuple(Clear.Saved.Pairs, Clear.Saved.Low, Clear.Saved.High),
            std::tuple(8U, 100, 107));
  const Trial Outlier =
      conclude([](unsigned Pair) { return Pair ? 100 : -900; });
  EXPECT_EQ(Outlier.Result, Verdict::Faster);
  EXPECT_EQ(Outlier.Saved.Pairs, 12U);
  EXPECT_EQ(conclude([](unsigned) { return -50; }).Result, Verdict::Slower);
  EXPECT_EQ(conclude([](unsigned) { return 5; }).Result, Verdict::Same);
}

TEST(TimingsTest, HasASpreadBeforeItIsClear) {
  Timings Times;
  for (const int64_t Fixed : {900, 880, 1050, 910, 890, 920, 870, 860}) {
    EXPECT_FALSE(Times.saving());
    Times.add(1000, Fixed);
  }
  EXPECT_FALSE(Times.conclude());
  const Saving SoFar = Times.saving().value_or(Saving());
  EXPECT_EQ(std::pair(SoFar.Low, SoFar.High), std::pair(-50L, 140L));
}

TEST(TimingsTest, SeldomTakesNoiseForAGain) {
  std::mt19937 Random; // NOLINT(bugprone-random-generator-seed)
  const auto Gains = count_if(seq(1000), [&](int) {
    return conclude([&](unsigned) {
             return static_cast<int64_t>(Random() % 401) - 200;
           }).Result == Verdict::Faster;
  });
  EXPECT_LE(Gains, 30);
}

/// A program whose saving is a function of its fixes.
class SearchTest : public testing::Test {
protected:
  Choice run(unsigned Count, std::vector<Group> Plans = {}) {
    if (Plans.empty())
      append_range(Plans.emplace_back(), seq(Count));
    return search(Plans, [&](const Group &Fixes, bool) -> Trial {
      if (++NumTrials > MostTrials)
        return {};
      auto Has = [&](const Group &Part) {
        return std::includes(Fixes.begin(), Fixes.end(), Part.begin(),
                             Part.end());
      };
      if (any_of(Broken, Has))
        return {Verdict::ChangesOutput};
      int64_t Sum = 0;
      for (const auto &[Part, Time] : Savings)
        Sum += Has(Part) ? Time : 0;
      return conclude([&](unsigned) { return Sum; });
    });
  }

  std::map<Group, int64_t> Savings;
  std::vector<Group> Broken;
  unsigned NumTrials = 0, MostTrials = 1000;
};

TEST_F(SearchTest, FindsFewAmongAHundredInFewTrials) {
  Savings = {{{7}, 100}, {{71}, 200}};
  Broken = {{40}};
  const Choice Chosen = run(100);
  EXPECT_EQ(Chosen.fixes(), Group({7, 71}));
  EXPECT_EQ(Chosen.Kept.front().Saved.Median, 200);
  EXPECT_EQ(Chosen.Total.Median, 300);
  EXPECT_EQ(Chosen.Dropped.at(40).Result, Verdict::ChangesOutput);
  EXPECT_EQ(Chosen.Dropped.size(), 98U);
  EXPECT_LE(NumTrials, 55U);
}

TEST_F(SearchTest, GivesUpEarlyIfNothingGains) {
  EXPECT_EQ(run(100).fixes(), Group());
  EXPECT_EQ(NumTrials, 3U);
}

TEST_F(SearchTest, FindsAGainThatALossHides) {
  Savings = {{{0}, 100}, {{1}, -100}};
  const Choice Chosen = run(4);
  EXPECT_EQ(Chosen.fixes(), Group({0}));
  EXPECT_EQ(Chosen.Dropped.at(1).Result, Verdict::Slower);
}

TEST_F(SearchTest, KeepsFixesThatGainOnlyTogether) {
  Savings = {{{2, 13}, 100}};
  const Choice Chosen = run(16);
  ASSERT_EQ(Chosen.Kept.size(), 1U);
  EXPECT_EQ(Chosen.fixes(), Group({2, 13}));
}

TEST_F(SearchTest, KeepsTheBetterOfTwoThatBreakTogether) {
  Savings = {{{0}, 100}, {{1}, 200}, {{2}, 50}};
  Broken = {{0, 1}};
  const Choice Chosen = run(3);
  EXPECT_EQ(Chosen.fixes(), Group({1, 2}));
  EXPECT_EQ(Chosen.Dropped.at(0).Result, Verdict::ChangesOutput);
}

TEST_F(SearchTest, MixesNoPlans) {
  Savings = {{{0}, 100}, {{1}, 50}, {{2}, 200}};
  EXPECT_EQ(run(3, {{0, 1}, {1, 2}}).fixes(), Group({1, 2}));
}

TEST_F(SearchTest, KeepsOnlyWhatWasMeasuredWhenTheTimeRunsOut) {
  Savings = {{{0}, 100}, {{3}, 100}};
  MostTrials = 2;
  const Choice Chosen = run(4);
  EXPECT_EQ(Chosen.fixes(), Group({0, 1}));
  EXPECT_EQ(Chosen.Total.Median, 100);
}

} // namespace

} // namespace gsohc
