//===- Architectures.cpp - Which GPUs a build has code for ----------------===//

#include "checks/jit-arch/Architectures.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {
namespace {

struct Image {
  bool IsPtx = false;
  Capability Oldest = 0;
  /// `a` for one GPU alone, `f` for its family, or empty.
  StringRef Suffix;

  bool runsOn(Capability Gpu) const {
    if (Suffix == "a")
      return Gpu == Oldest;
    return Gpu >= Oldest &&
           (Gpu / 10 == Oldest / 10 || (IsPtx && Suffix.empty()));
  }
};

} // namespace

static SmallVector<StringRef> itemsOf(StringRef List) {
  SmallVector<StringRef> Items;
  SplitString(List, Items, ",; \t\n");
  return Items;
}

Expected<std::vector<Capability>> parseTargets(StringRef List) {
  std::vector<Capability> Targets;
  for (const StringRef Item : itemsOf(List)) {
    StringRef Rest = Item;
    Rest.consume_front("sm_");
    Capability Gpu = 0;
    bool IsBad = Rest.consumeInteger(10, Gpu) || Gpu > 999;
    if (Rest.size() == 2 && Rest[0] == '.' && isDigit(Rest[1]))
      Gpu = Gpu * 10 + (Rest[1] - '0');
    else
      IsBad |= !Rest.empty();
    if (IsBad || Gpu < 10 || Gpu > 399)
      return createStringError("'" + Item +
                               "' is not a compute capability, such as 90, "
                               "9.0 or sm_90");
    Targets.push_back(Gpu);
  }
  sort(Targets);
  Targets.erase(unique(Targets), Targets.end());
  return Targets;
}

GpuCode GpuCode::fromNvcc(StringRef Images, unsigned ToolkitVersion) {
  GpuCode Built{.IsDefault = Images.empty(), .ToolkitVersion = ToolkitVersion};
  if (Built.IsDefault)
    Images = ToolkitVersion >= 13000 ? "sm_75,compute_75" : "sm_52,compute_52";
  for (const StringRef Item : itemsOf(Images))
    if (!is_contained(Built.Images, Item))
      Built.Images.push_back(Item.str());
  return Built;
}

GpuCode GpuCode::fromClang(StringRef List, unsigned ToolkitVersion) {
  GpuCode Built{.IsFromClang = true, .ToolkitVersion = ToolkitVersion};
  for (const StringRef Item : itemsOf(List))
    Built.Images.push_back(("sm_" + Item.drop_back()).str());
  return Built;
}

/// None for what is settled later, such as `native`, `all` and `lto_80`.
static std::optional<Image> parseImage(StringRef Name) {
  Image Parsed{.IsPtx = Name.consume_front("compute_")};
  if ((!Parsed.IsPtx && !Name.consume_front("sm_")) ||
      Name.consumeInteger(10, Parsed.Oldest))
    return std::nullopt;
  Parsed.Suffix = Name;
  return Parsed;
}

static std::string formatEach(ArrayRef<Capability> Gpus, const char *Format,
                              StringRef Separator) {
  return join(
      map_range(Gpus,
                [&](Capability Gpu) { return formatv(Format, Gpu).str(); }),
      Separator);
}

static bool isDropped(Capability Gpu, unsigned ToolkitVersion) {
  // CUDA 13 also renamed sm_101 to sm_110.
  if (ToolkitVersion >= 13000)
    return Gpu < 75 || Gpu == 101;
  if (ToolkitVersion >= 12000)
    return Gpu < 50;
  return ToolkitVersion >= 11000 && Gpu < 35;
}

/// How to get machine code for the \p Missing GPUs.
static std::string advise(const GpuCode &Built, ArrayRef<Capability> Missing) {
  std::vector<Capability> Supported, Dropped;
  for (const Capability Gpu : Missing)
    (isDropped(Gpu, Built.ToolkitVersion) ? Dropped : Supported).push_back(Gpu);

  const char *Flag = Built.IsFromClang
                         ? "--offload-arch=sm_{0}"
                         : "-gencode arch=compute_{0},code=sm_{0}";
  std::vector<std::string> Steps;
  if (!Supported.empty())
    Steps.push_back(formatv("add '{0}', or '{1}' to CMAKE_CUDA_ARCHITECTURES",
                            formatEach(Supported, Flag, " "),
                            formatEach(Supported, "{0}-real", ";")));
  if (!Dropped.empty())
    Steps.push_back(formatv("CUDA {0} has dropped {1}, so use an older toolkit "
                            "or change the option 'Targets'",
                            Built.ToolkitVersion / 1000,
                            formatEach(Dropped, "sm_{0}", ", ")));
  return join(Steps, "; ");
}

std::optional<std::string> describeMissingCode(const GpuCode &Built,
                                               ArrayRef<Capability> Targets) {
  std::vector<Image> Images;
  for (const std::string &Name : Built.Images) {
    const std::optional<Image> Parsed = parseImage(Name);
    if (!Parsed)
      return std::nullopt;
    Images.push_back(*Parsed);
  }

  std::vector<Capability> Missing, Compiled, Failing;
  for (const Capability Gpu : Targets) {
    auto Runs = [&](const Image &I) { return I.runsOn(Gpu); };
    if (any_of(Images, [&](const Image &I) { return !I.IsPtx && Runs(I); }))
      continue;
    const bool MayHavePtx =
        Built.IsFromClang &&
        any_of(Images, [&](const Image &I) { return I.Oldest <= Gpu; });
    Missing.push_back(Gpu);
    (MayHavePtx || any_of(Images, Runs) ? Compiled : Failing).push_back(Gpu);
  }
  if (Missing.empty() || Images.empty())
    return std::nullopt;

  std::vector<std::string> Outcomes;
  if (!Compiled.empty())
    Outcomes.push_back(formatEach(Compiled, "sm_{0}", ", ") +
                       ", where it is JIT-compiled" +
                       (Built.IsFromClang ? " if it has PTX" : ""));
  if (!Failing.empty())
    Outcomes.push_back(formatEach(Failing, "sm_{0}", ", ") +
                       ", where it cannot run");
  return formatv("the build ({0}{1}) has no machine code for {2}; {3}",
                 Built.IsDefault ? "nvcc's default of " : "",
                 join(Built.Images, ", "), join(Outcomes, ", nor for "),
                 advise(Built, Missing))
      .str();
}

} // namespace gsohc
