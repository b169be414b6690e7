//===- Trace.cpp - What a run leaves for comparison -----------------------===//

#include "Trace.h"
#include <map>
#include <string>
#include <unistd.h>

namespace oracle::trace {

static std::string Records;
static std::map<std::string_view, std::string> UnfinishedLines;
static unsigned PrintedLines;

void record(std::string_view Kind, std::string_view Text) {
  Records.append(Kind).append(" ").append(Text).append("\n");
}

void print(std::string_view Kind, std::string_view Text) {
  std::string &UnfinishedLine = UnfinishedLines[Kind];
  for (const char Character : Text) {
    if (Character != '\n') {
      UnfinishedLine += Character;
      continue;
    }
    record(Kind, UnfinishedLine);
    ++PrintedLines;
    UnfinishedLine.clear();
  }
}

unsigned printedLines() { return PrintedLines; }

void stop(std::string_view Kind, std::string_view Text) {
  for (const auto &[LineKind, Line] : UnfinishedLines)
    if (!Line.empty())
      record(LineKind, Line);
  record(Kind, Text);
  const ssize_t Written = write(STDOUT_FILENO, Records.data(), Records.size());
  _exit(Written == static_cast<ssize_t>(Records.size()) ? 0 : 1);
}

} // namespace oracle::trace
