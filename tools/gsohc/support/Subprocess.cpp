//===- Subprocess.cpp - Running a program for its output ------------------===//

#include "tools/gsohc/support/Subprocess.h"
#include "tools/gsohc/support/Scratch.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace gsohc {

std::string readIfPresent(StringRef Path) {
  const auto Contents = MemoryBuffer::getFile(Path);
  return Contents ? (*Contents)->getBuffer().str() : "";
}

Expected<Captured> capture(ArrayRef<StringRef> Command) {
  Expected<Scratch> Work = Scratch::create();
  if (!Work)
    return Work.takeError();
  const std::string Output = Work->file("output"), Log = Work->file("log");
  std::string Cause;
  bool DidNotStart = false;
  const int Status =
      sys::ExecuteAndWait(Command.front(), Command, std::nullopt,
                          {"", Output, Log}, 0, 0, &Cause, &DidNotStart);
  if (DidNotStart)
    return createStringError("cannot run '" + Command.front() + "': " + Cause);
  if (!Cause.empty())
    Cause += '\n';
  return Captured{Status, readIfPresent(Output), Cause + readIfPresent(Log)};
}

} // namespace gsohc
