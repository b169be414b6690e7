//===- Profile.cpp - What the CUDA calls of a run cost --------------------===//

#include "tools/gsohc/profile/Profile.h"
#include "tools/gsohc/support/Document.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gsohc {

static constexpr StringLiteral Format = "gsohc-profile";
static constexpr int Version = 1;

static constexpr std::pair<StringLiteral, uint64_t CallCost::*> CostFields[] = {
    {"calls", &CallCost::Calls},
    {"time_ns", &CallCost::Time},
    {"blocked_ns", &CallCost::Blocked},
    {"busy_calls", &CallCost::BusyCalls},
    {"stalled_ns", &CallCost::Stalled},
    {"bytes", &CallCost::Bytes},
    {"jit_ns", &CallCost::Jit},
    {"repeated_calls", &CallCost::RepeatedCalls},
    {"repeated_bytes", &CallCost::RepeatedBytes},
    {"repeated_ns", &CallCost::RepeatedTime},
    {"host_ns", &CallCost::HostTime},
    {"device_ns", &CallCost::DeviceTime},
    {"waited_ns", &CallCost::Waited},
    {"idle_ns", &CallCost::Idle}};

CallCost &CallCost::operator+=(const CallCost &Other) {
  for (const auto &[Name, Field] : CostFields)
    this->*Field += Other.*Field;
  return *this;
}

CallCost Profile::total() const {
  CallCost Sum;
  for (const ProfiledSite &Site : Sites)
    Sum += Site.Spent;
  return Sum;
}

std::string jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Object toJSON(const CallCost &Spent) {
  json::Object Result;
  for (const auto &[Name, Field] : CostFields)
    if (Spent.*Field != 0)
      Result[Name] = Spent.*Field;
  return Result;
}

static json::Value toJSON(const SourceFrame &Frame) {
  return json::Object{{"file", jsonText(Frame.File)},
                      {"line", Frame.Line},
                      {"function", jsonText(Frame.Function)}};
}

static json::Value toJSON(const ProfiledSite &Site) {
  json::Object Object{{"api", jsonText(Site.Api)},
                      {"cost", toJSON(Site.Spent)},
                      {"stack", Site.Stack}};
  if (Site.Next)
    Object["next"] = *Site.Next;
  return Object;
}

void writeProfile(const Profile &Run, raw_ostream &Out) {
  json::OStream Json(Out, /*IndentSize=*/1);
  Json.object([&] {
    Json.attribute("format", Format);
    Json.attribute("version", Version);
    Json.attribute("command", json::Array(map_range(Run.Command, jsonText)));
    Json.attribute("exit_status", Run.ExitStatus);
    Json.attribute("wall_ns", Run.WallTime);
    Json.attribute("startup_ns", Run.StartupTime);
    Json.attribute("transfers", Run.HasTransfers);
    Json.attribute("device", Run.HasDevice);
    Json.attributeObject("sources", [&] {
      // Many readers would round a number of 64 bits.
      for (const auto &[File, Hash] : Run.Sources)
        Json.attribute(jsonText(File), utohexstr(Hash, /*LowerCase=*/true, 16));
    });
    Json.attribute("sites", Run.Sites);
  });
  Out << '\n';
}

static bool fromJSON(const json::Value &Value, CallCost &Spent, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  if (!Fields || !all_of(CostFields, [&](const auto &Field) {
        return Fields.mapOptional(Field.first, Spent.*Field.second);
      }))
    return false;
  if (std::max(Spent.Stalled, Spent.Waited) <= Spent.Blocked &&
      Spent.Blocked <= Spent.Time)
    return true;
  At.report("a part exceeds the whole");
  return false;
}

static bool fromJSON(const json::Value &Value, SourceFrame &Frame,
                     json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("file", Frame.File) &&
         Fields.map("line", Frame.Line) &&
         Fields.map("function", Frame.Function);
}

static bool fromJSON(const json::Value &Value, ProfiledSite &Site,
                     json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("api", Site.Api) &&
         Fields.map("cost", Site.Spent) && Fields.map("stack", Site.Stack) &&
         Fields.map("next", Site.Next);
}

static Expected<Profile> parseProfile(StringRef Path) {
  Expected<json::Value> Document =
      readDocument(Path, {Format, Version, "gsohc profile"});
  if (!Document)
    return Document.takeError();

  Profile Run;
  std::map<std::string, std::string> Hashes;
  json::Path::Root Root("profile");
  json::ObjectMapper Fields(*Document, Root);
  if (!Fields.map("command", Run.Command) ||
      !Fields.map("exit_status", Run.ExitStatus) ||
      !Fields.map("wall_ns", Run.WallTime) ||
      !Fields.map("startup_ns", Run.StartupTime) ||
      !Fields.map("transfers", Run.HasTransfers) ||
      !Fields.mapOptional("device", Run.HasDevice) ||
      !Fields.map("sources", Hashes) || !Fields.map("sites", Run.Sites))
    return Root.getError();
  if (Run.WallTime == 0)
    return createStringError("the run took no time");
  for (const ProfiledSite &Site : Run.Sites)
    if (Site.Next >= Run.Sites.size())
      return createStringError("a site is followed by one that is not there");
  for (const auto &[File, Hash] : Hashes)
    if (StringRef(Hash).getAsInteger(16, Run.Sources[File]))
      return createStringError("the hash of '" + File + "' is not a number");
  return Run;
}

Expected<Profile> readProfile(StringRef Path) {
  Expected<Profile> Run = parseProfile(Path);
  if (!Run)
    return createFileError(Path, Run.takeError());
  return Run;
}

} // namespace gsohc
