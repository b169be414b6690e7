//===- TraceReader.cpp - Reading what the profiler library wrote ----------===//

#include "tools/gsohc/profile/TraceReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cstring>

using namespace llvm;

namespace gsohc {
namespace {

class Parser {
public:
  /// False if \p Chunk is damaged.
  bool parse(StringRef Chunk);

  ProcessTrace Result;

private:
  template <typename T> bool take(T &Value);
  template <typename Record> bool parseAs(size_t TextSize);

  bool add(const trace::Process &Process, StringRef Executable) {
    Result.Id = Process.Id;
    Result.Executable = Executable;
    return true;
  }
  bool add(const trace::Frame &Frame, StringRef File) {
    Frames.push_back({File.str(), Frame.Address});
    return true;
  }
  bool add(const trace::Site &Site, StringRef Api) {
    // The headers' macros add these to the name in the source.
    for (const StringRef Suffix : {"_ptds", "_ptsz", "_v2"})
      Api.consume_back(Suffix);
    Result.Sites.push_back({Api.str(), std::exchange(Frames, {})});
    return Site.Number == Result.Sites.size() - 1;
  }
  bool add(const trace::Call &Call, StringRef) {
    Result.Calls.push_back(Call);
    return Call.Site < Result.Sites.size();
  }
  bool add(const trace::Jit &Jit, StringRef) {
    Result.Compilations.push_back(Jit);
    return true;
  }
  bool add(const trace::Work &Work, StringRef Name) {
    Result.DeviceWork[Name.str()].push_back(Work);
    return true;
  }
  bool add(const trace::Exit &Exit, StringRef) {
    Result.Exit = Exit;
    return true;
  }
  bool add(const trace::Fault &, StringRef Cause) {
    Result.Faults.push_back(Cause.str());
    return true;
  }

  StringRef Rest;
  std::vector<ReturnAddress> Frames;
};

} // namespace

template <typename T> bool Parser::take(T &Value) {
  if (Rest.size() < sizeof(T))
    return false;
  std::memcpy(&Value, Rest.bytes_begin(), sizeof(T));
  Rest = Rest.drop_front(sizeof(T));
  return true;
}

template <typename Record> bool Parser::parseAs(size_t TextSize) {
  Record Body;
  if (!take(Body) || Rest.size() < TextSize)
    return false;
  const StringRef Text = Rest.take_front(TextSize);
  Rest = Rest.drop_front(TextSize);
  return add(Body, Text);
}

bool Parser::parse(StringRef Chunk) {
  Rest = Chunk;
  for (trace::Header Head; take(Head) && Head.Type != trace::Tag::Unused;) {
    auto ParseAsOneOf = [&]<typename... Records>() {
      return ((Head.Type == Records::Type && parseAs<Records>(Head.TextSize)) ||
              ...);
    };
    using namespace trace;
    if (!ParseAsOneOf
             .operator()<Process, Frame, Site, Call, Jit, Work, Exit, Fault>())
      return false;
  }
  return true;
}

Expected<std::vector<ProcessTrace>> readTraces(StringRef Directory) {
  std::vector<ProcessTrace> Traces;
  std::error_code Failure;
  for (sys::fs::directory_iterator File(Directory, Failure), End;
       File != End && !Failure; File.increment(Failure)) {
    // A process that outlives the command may still be writing.
    const auto Contents = MemoryBuffer::getFile(File->path(), /*IsText=*/false,
                                                /*RequiresNullTerminator=*/true,
                                                /*IsVolatile=*/true);
    if (!Contents)
      return createFileError(File->path(), Contents.getError());
    Parser Reader;
    for (StringRef Rest = (*Contents)->getBuffer(); !Rest.empty();
         Rest = Rest.substr(trace::ChunkSize))
      if (!Reader.parse(Rest.take_front(trace::ChunkSize)))
        return createStringError("the trace of '" + Reader.Result.Executable +
                                 "' is damaged");
    Traces.push_back(std::move(Reader.Result));
  }
  if (Failure)
    return createFileError(Directory, Failure);
  return Traces;
}

} // namespace gsohc
