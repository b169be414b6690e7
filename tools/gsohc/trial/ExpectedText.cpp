//===- ExpectedText.cpp - What the original program writes ----------------===//

#include "tools/gsohc/trial/ExpectedText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

using Parts = std::vector<StringRef>;

static Parts linesOf(StringRef Text) {
  Parts Lines;
  append_range(Lines, split(Text, '\n'));
  return Lines;
}

/// Words and numbers, and each other character that is not a space.
static Parts tokensOf(StringRef Line) {
  auto IsInWord = [](char C) {
    return isAlnum(C) || StringRef("._+-").contains(C);
  };
  Parts Tokens;
  for (; !(Line = Line.ltrim()).empty();
       Line = Line.substr(Tokens.back().size()))
    Tokens.push_back(IsInWord(Line.front()) ? Line.take_while(IsInWord)
                                            : Line.take_front());
  return Tokens;
}

static bool isNumber(StringRef Token) {
  Token = Token.ltrim("+-.");
  return !Token.empty() && isDigit(Token.front());
}

static Parts column(ArrayRef<Parts> Rows, size_t Position) {
  Parts Column;
  for (const Parts &Row : Rows)
    Column.push_back(Row[Position]);
  return Column;
}

static bool haveOneLength(ArrayRef<Parts> Rows) {
  return all_of(Rows,
                [&](const Parts &Row) { return Row.size() == Rows[0].size(); });
}

/// A time beside a result leaves the result to be compared.
static bool fitsLine(StringRef Line, const Parts &Versions) {
  if (all_equal(Versions))
    return Line == Versions.front();
  const auto Rows = map_to_vector(Versions, tokensOf);
  if (!haveOneLength(Rows))
    return true;
  const Parts Tokens = tokensOf(Line);
  if (Tokens.size() != Rows.front().size())
    return false;
  for (const auto &[Position, Token] : enumerate(Tokens)) {
    const Parts Seen = column(Rows, Position);
    if (all_equal(Seen) ? Token != Seen.front()
                        : all_of(Seen, isNumber) && !isNumber(Token))
      return false;
  }
  return true;
}

static std::string quote(StringRef Line) {
  constexpr size_t Longest = 80;
  std::string Text = "'";
  for (const char C : Line.rtrim('\r').take_front(Longest))
    Text += isPrint(C) ? C : '?';
  return Text + (Line.size() > Longest ? "...'" : "'");
}

static Parts sorted(Parts Lines) {
  sort(Lines);
  return Lines;
}

/// For samples whose lines do not keep their places.
static std::optional<std::string> findMissingLine(ArrayRef<Parts> Sorted,
                                                  const Parts &Lines) {
  Parts Common = Sorted.front(), Missing;
  for (const Parts &Other : Sorted.drop_front()) {
    const Parts Earlier = std::exchange(Common, {});
    std::set_intersection(Earlier.begin(), Earlier.end(), Other.begin(),
                          Other.end(), std::back_inserter(Common));
  }
  std::set_difference(Common.begin(), Common.end(), Lines.begin(), Lines.end(),
                      std::back_inserter(Missing));
  if (Missing.empty())
    return std::nullopt;
  return "it lacks the line " + quote(Missing.front());
}

void ExpectedText::learn(std::string Sample) {
  // A run that fits the others teaches nothing.
  if (Samples.empty() || findDifference(Sample))
    Samples.push_back(std::move(Sample));
}

std::optional<std::string> ExpectedText::findDifference(StringRef Text) const {
  if (is_contained(Samples, Text))
    return std::nullopt;
  const auto Rows = map_to_vector(Samples, linesOf);
  const Parts Lines = linesOf(Text);
  bool KeepsPlaces = haveOneLength(Rows);
  if (Rows.size() > 1) {
    const auto Sorted = map_to_vector(Rows, sorted);
    // Two samples that differ only in their order show that it is free.
    const bool IsShuffled =
        count(Sorted, Sorted.back()) > 1 || count(Sorted, Sorted.front()) > 1;
    if (!KeepsPlaces || IsShuffled)
      if (auto Missing = findMissingLine(Sorted, sorted(Lines));
          Missing || !KeepsPlaces)
        return Missing;
    KeepsPlaces = !IsShuffled;
  }
  const Parts &First = Rows.front();
  for (size_t I = 0; KeepsPlaces && I < std::min(Lines.size(), First.size());
       ++I)
    if (!fitsLine(Lines[I], column(Rows, I)))
      return formatv("line {0} is {1}, and was {2}", I + 1, quote(Lines[I]),
                     quote(First[I]))
          .str();
  if (Lines.size() == First.size())
    return std::nullopt;
  return formatv("it has {0} lines, and had {1}", Lines.size() - 1,
                 First.size() - 1)
      .str();
}

std::optional<std::string> ExpectedText::findVariation() const {
  if (Samples.size() < 2)
    return std::nullopt;
  const Parts A = linesOf(Samples[0]), B = linesOf(Samples[1]);
  const auto [InA, InB] = std::mismatch(A.begin(), A.end(), B.begin(), B.end());
  return quote(InA != A.end() ? *InA : *InB);
}

} // namespace gsohc
