//===- Symbolizer.cpp - From return addresses to the program's lines ------===//

#include "tools/gsohc/profile/Symbolizer.h"
#include "analysis/index/Paths.h"
#include "tools/gsohc/profile/TailCalls.h"
#include "tools/gsohc/support/Console.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {
namespace {

class Symbolizer {
public:
  SourceStack stackOf(const TracedSite &Site);

private:
  /// The frames in the user's binaries, with those of tail calls put back.
  std::vector<ReturnAddress> framesOf(const TracedSite &Site);
  /// The name of a source file in the profile; empty if it is not the user's.
  const std::string &nameOf(const std::string &File);

  symbolize::LLVMSymbolizer Lines{
      {.PrintFunctions = DINameKind::ShortName, .UseSymbolTable = false}};
  const std::string Directory = realPath(".");
  std::map<std::string, std::string> Names;
  std::map<std::string, TailCalls> Jumps;
};

} // namespace

static bool isInstalled(StringRef Path) {
  for (const StringRef Prefix :
       {"/lib/", "/lib64/", "/usr/include/", "/usr/lib/", "/usr/lib64/",
        "/usr/local/cuda", "/usr/local/include/"})
    if (Path.starts_with(Prefix))
      return true;
  // The headers of a toolkit, or of GCC, in some other place.
  for (; !Path.empty(); Path = sys::path::parent_path(Path))
    if (sys::fs::exists(Path + "/crt/host_runtime.h") ||
        sys::fs::exists(Path + "/bits/stl_algobase.h"))
      return true;
  return false;
}

/// A launch calls a function with the name and the line of the kernel, which
/// calls a stub. Optimization may leave the first without a frame.
static void dropLaunchStubs(SourceStack &Stack) {
  auto Stub = find_if(Stack, [](const SourceFrame &Frame) {
    return StringRef(Frame.Function).starts_with("__device_stub_");
  });
  if (Stub == Stack.end())
    return;
  auto Launcher = std::find_if(Stub, Stack.end(), [](const SourceFrame &Frame) {
    return !StringRef(Frame.Function).contains("__device_stub_");
  });
  if (Launcher != Stack.end()) {
    // The name of nvcc's stub holds the mangled name of the kernel.
    const StringRef Name = StringRef(Launcher->Function).split('<').first;
    if (StringRef(Stub->Function).contains((Twine(Name.size()) + Name).str()) ||
        Stub->Function == "__device_stub__" + Launcher->Function)
      ++Launcher;
  }
  Stack.erase(Stack.begin(), Launcher);
}

const std::string &Symbolizer::nameOf(const std::string &File) {
  const auto [Entry, IsNew] = Names.try_emplace(File);
  if (IsNew) {
    const std::string Path = realPath(File);
    if (!isInstalled(Path))
      Entry->second =
          isWithin(Path, Directory) ? relativePath(Path, Directory) : Path;
  }
  return Entry->second;
}

std::vector<ReturnAddress> Symbolizer::framesOf(const TracedSite &Site) {
  std::vector<ReturnAddress> Frames;
  for (const auto &[File, Return] : Site.Frames) {
    if (File.empty() || nameOf(File).empty())
      continue;
    std::optional<uint64_t> Inner;
    if (!Frames.empty() && Frames.back().File == File)
      Inner = Frames.back().Address;
    TailCalls &InFile = Jumps.try_emplace(File, File).first->second;
    for (const uint64_t Missing : InFile.below(Return, Inner, Site.Api))
      Frames.push_back({File, Missing});
    Frames.push_back({File, Return});
  }
  return Frames;
}

SourceStack Symbolizer::stackOf(const TracedSite &Site) {
  SourceStack Stack;
  for (const ReturnAddress &Frame : framesOf(Site)) {
    // The call is the instruction ahead of the return address.
    Expected<DIInliningInfo> Inlined = Lines.symbolizeInlinedCode(
        Frame.File,
        {Frame.Address - 1, object::SectionedAddress::UndefSection});
    if (!Inlined) {
      // This comes once for each file.
      warn("cannot read the debug information of '" + Frame.File +
           "': " + toString(Inlined.takeError()));
      continue;
    }
    for (uint32_t I = 0; I < Inlined->getNumberOfFrames(); ++I)
      if (const DILineInfo &Info = Inlined->getFrame(I); Info.Line != 0)
        Stack.push_back(
            {Info.FileName, static_cast<int>(Info.Line), Info.FunctionName});
  }

  dropLaunchStubs(Stack);
  for (SourceFrame &Frame : Stack)
    Frame.File = nameOf(Frame.File);
  erase_if(Stack, [](const SourceFrame &Frame) { return Frame.File.empty(); });
  return Stack;
}

void symbolize(MutableArrayRef<ProcessTrace> Traces) {
  Symbolizer Resolver;
  for (ProcessTrace &Trace : Traces)
    for (TracedSite &Site : Trace.Sites)
      Site.Stack = Resolver.stackOf(Site);
}

} // namespace gsohc
