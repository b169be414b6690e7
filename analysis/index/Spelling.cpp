//===- Spelling.cpp - Misspelt checks and options -------------------------===//

#include "analysis/index/Spelling.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace gsohc {

static StringRef closest(ArrayRef<std::string> Known,
                         function_ref<unsigned(StringRef)> DistanceTo) {
  return *min_element(Known, [&](StringRef A, StringRef B) {
    return DistanceTo(A) < DistanceTo(B);
  });
}

static std::string didYouMean(StringRef Name) {
  return ("; did you mean '" + Name + "'?").str();
}

std::string suggest(StringRef Wrong, ArrayRef<std::string> Known) {
  return didYouMean(closest(Known, [&](StringRef Name) {
    return Name.edit_distance_insensitive(Wrong);
  }));
}

static bool isClose(StringRef Wrong, StringRef Name) {
  return Name.edit_distance_insensitive(Wrong) <=
         std::max<size_t>(2, Name.size() / 3);
}

std::vector<StringRef> splitGlobs(StringRef List) {
  SmallVector<StringRef> Items;
  SplitString(List, Items, ",\n");
  std::vector<StringRef> Globs;
  for (StringRef Glob : Items) {
    Glob = Glob.trim();
    Glob.consume_front("-");
    if (!Glob.empty())
      Globs.push_back(Glob.ltrim());
  }
  return Globs;
}

bool Vocabulary::matchesCheck(StringRef Glob) const {
  const clang::tidy::GlobList Pattern(Glob);
  return any_of(Checks, [&](StringRef Name) { return Pattern.contains(Name); });
}

/// The check that \p Wrong was meant to be, if it is close to any.
static std::optional<std::string> findMeant(StringRef Wrong,
                                            std::vector<std::string> Names) {
  if (std::string Full = "cuda-" + Wrong.str(); is_contained(Names, Full))
    return Full;
  Names.emplace_back("cuda-*");
  const StringRef Name = closest(Names, [&](StringRef Candidate) {
    return Candidate.edit_distance_insensitive(Wrong);
  });
  return isClose(Wrong, Name) ? std::optional(Name.str()) : std::nullopt;
}

Error Vocabulary::verifyGlobs(StringRef List) const {
  for (const StringRef Glob : splitGlobs(List))
    if (!matchesCheck(Glob) && !Glob.starts_with("gsohc-index"))
      if (const std::optional<std::string> Meant = findMeant(Glob, Checks))
        return createStringError("unknown check '" + Glob + "'" +
                                 didYouMean(*Meant));
  return Error::success();
}

static Error verifyValue(StringRef Name, StringRef Value, StringRef Valid) {
  auto Invalid = [&](const Twine &Advice) {
    return createStringError("invalid value '" + Value + "' for option '" +
                             Name + "'" + Advice);
  };
  unsigned Number = 0;
  const bool IsNumber = !Value.getAsInteger(10, Number);
  if ((Valid == "true" || Valid == "false") && !IsNumber &&
      !yaml::parseBool(Value))
    return Invalid(suggest(Value, {"true", "false"}));
  if (!Valid.getAsInteger(10, Number) && !IsNumber)
    return Invalid("; expected a whole number");
  return Error::success();
}

/// A global option has no owner.
static std::pair<StringRef, StringRef> splitOption(StringRef Name) {
  return Name.contains('.') ? Name.rsplit('.') : std::pair(StringRef(), Name);
}

/// Whether no other module would have an option of this name.
static bool isDistinctive(StringRef Option) {
  return Option.size() > 8 && Option != "StrictMode";
}

Error Vocabulary::verifyOption(StringRef Name, StringRef Value) const {
  if (const auto Known = Options.find(Name.str()); Known != Options.end())
    return verifyValue(Name, Value, Known->second);

  const StringRef Owner = splitOption(Name).first;
  const StringRef Option = splitOption(Name).second;
  const auto Keys = make_first_range(Options);
  const std::vector<std::string> Names(Keys.begin(), Keys.end());
  const StringRef Meant = closest(Names, [&](StringRef Candidate) {
    const auto [ItsOwner, ItsOption] = splitOption(Candidate);
    return 2 * ItsOption.edit_distance_insensitive(Option) +
           ItsOwner.edit_distance_insensitive(Owner);
  });
  const StringRef MeantOption = splitOption(Meant).second;
  if (isClose(Owner, "gsohc") || findMeant(Owner, Checks) ||
      (isDistinctive(MeantOption) &&
       MeantOption.edit_distance_insensitive(Option) <= 2))
    return createStringError("unknown option '" + Name + "'" +
                             didYouMean(Meant));
  return Error::success();
}

} // namespace gsohc
