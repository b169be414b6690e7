//===- Timeline.cpp - A run in the Chrome trace format --------------------===//

#include "tools/gsohc/profile/Timeline.h"
#include "tools/gsohc/profile/Quantities.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {
namespace {

class TimelineWriter {
public:
  TimelineWriter(json::OStream &Json, const ProcessTrace &Trace,
                 uint64_t Origin)
      : Json(Json), Trace(Trace), Origin(Origin) {}

  void write();

private:
  void writeCall(const trace::Call &Call);
  /// The track of this title, which is made at its first use.
  uint32_t track(const std::string &Title);
  void writeName(StringRef Kind, uint32_t Track, StringRef Name);
  void writeSlice(StringRef Name, StringRef Category, trace::Span Time,
                  uint32_t Track, json::Object Details = {});

  json::OStream &Json;
  const ProcessTrace &Trace;
  const uint64_t Origin;
  std::map<std::string, uint32_t> Tracks;
};

} // namespace

void TimelineWriter::writeName(StringRef Kind, uint32_t Track, StringRef Name) {
  Json.value(json::Object{{"ph", "M"},
                          {"name", Kind},
                          {"pid", Trace.Id},
                          {"tid", Track},
                          {"args", json::Object{{"name", jsonText(Name)}}}});
}

uint32_t TimelineWriter::track(const std::string &Title) {
  // No thread of Linux has such a number.
  constexpr uint32_t FirstTrack = 1 << 22;
  const auto [Entry, IsNew] =
      Tracks.try_emplace(Title, FirstTrack + Tracks.size());
  if (IsNew)
    writeName("thread_name", Entry->second, Title);
  return Entry->second;
}

void TimelineWriter::writeSlice(StringRef Name, StringRef Category,
                                trace::Span Time, uint32_t Track,
                                json::Object Details) {
  auto WriteMicroseconds = [&](StringRef Key, uint64_t Nanoseconds) {
    Json.attributeBegin(Key);
    Json.rawValue(formatv("{0:F3}", Nanoseconds / 1000.0).str());
    Json.attributeEnd();
  };
  Json.object([&] {
    Json.attribute("ph", "X");
    Json.attribute("name", jsonText(Name));
    Json.attribute("cat", Category);
    Json.attribute("pid", Trace.Id);
    Json.attribute("tid", Track);
    WriteMicroseconds("ts", minus(Time.Start, Origin));
    WriteMicroseconds("dur", Time.length());
    if (!Details.empty())
      Json.attribute("args", std::move(Details));
  });
}

void TimelineWriter::writeCall(const trace::Call &Call) {
  const TracedSite &Site = Trace.Sites[Call.Site];
  const bool Blocks = Call.Kind == trace::CallKind::Blocking;
  json::Object Details;
  if (!Site.Stack.empty())
    Details["line"] = jsonText(Site.Stack.front().place());
  if (Blocks)
    Details["busy"] = Call.WasBusy;
  if (Call.Bytes)
    Details["bytes"] = Call.Bytes;
  if (Call.IsRepeat)
    Details["repeated"] = true;
  if (Call.Kind == trace::CallKind::Startup)
    writeSlice("context, for " + Site.Api, "startup", Call.Time, Call.Thread);
  else
    writeSlice(Site.Api, Blocks ? "blocking" : "call", Call.Time, Call.Thread,
               std::move(Details));
}

void TimelineWriter::write() {
  writeName("process_name", Trace.Id, sys::path::filename(Trace.Executable));
  for (const trace::Call &Call : Trace.Calls)
    writeCall(Call);
  for (const trace::Jit &Jit : Trace.Compilations)
    writeSlice("JIT compilation", "jit", Jit.Time, track("JIT"));
  for (const auto &[Symbol, Runs] : Trace.DeviceWork) {
    const std::string Name = demangle(Symbol);
    for (const trace::Work &Work : Runs)
      writeSlice(
          Name, "device", Work.Time,
          track(formatv("GPU {0} stream {1}", Work.Device, Work.Stream)));
  }
}

void writeTimeline(ArrayRef<ProcessTrace> Traces, raw_ostream &Out) {
  uint64_t Origin = UINT64_MAX;
  for (const ProcessTrace &Trace : Traces)
    for (const trace::Call &Call : Trace.Calls)
      Origin = std::min(Origin, Call.Time.Start);

  json::OStream Json(Out);
  Json.object([&] {
    Json.attribute("displayTimeUnit", "ns");
    Json.attributeArray("traceEvents", [&] {
      for (const ProcessTrace &Trace : Traces)
        TimelineWriter(Json, Trace, Origin).write();
    });
  });
  Out << '\n';
}

} // namespace gsohc
