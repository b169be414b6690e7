//===- Store.cpp - The files of the index ---------------------------------===//

#include "analysis/index/Store.h"
#include "analysis/index/AtomicFile.h"
#include "analysis/index/Hashing.h"
#include "analysis/index/Paths.h"
#include "analysis/index/Record.h"
#include "analysis/index/Serialization.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

static void forEachPath(Report &Conclusions,
                        function_ref<void(std::string &)> Visit) {
  auto VisitAll = [&](auto &Located) {
    for (auto &Item : Located)
      Visit(Item.Where.Path);
  };
  VisitAll(Conclusions.Findings);
  VisitAll(Conclusions.Refusals);
  VisitAll(Conclusions.Limits);
  for (Finding &Found : Conclusions.Findings) {
    VisitAll(Found.Notes);
    VisitAll(Found.Edits);
    VisitAll(Found.Companions);
  }
  for (Refusal &Refused : Conclusions.Refusals)
    for (Reason &Why : Refused.Reasons) {
      Visit(Why.Where.Path);
      if (Why.Origin)
        Visit(Why.Origin->Where.Path);
    }
}

/// A link is a list of "FINGERPRINT:STAMP", then "HASH PATH" for each input. No
/// path holds a NUL.
static constexpr char LinkSeparator = '\0';

Expected<Link> parseLink(StringRef Text) {
  auto [Stamps, Inputs] = Text.split(LinkSeparator);
  Link Parsed;
  for (StringRef Entry : split(Stamps, ' '))
    if (auto [Fingerprint, Stamp] = Entry.split(':'); !Stamp.empty())
      Parsed.Stamps[Fingerprint.str()] = Stamp;
  for (StringRef Input : split(Inputs, LinkSeparator)) {
    auto [Hash, Path] = Input.split(' ');
    if (!Input.empty() && Hash.getAsInteger(16, Parsed.Inputs[Path.str()]))
      return createStringError("a hash is not a number");
  }
  return Parsed;
}

template <typename Parser>
static auto readRecord(StringRef Path, Parser Parse) -> decltype(Parse(Path)) {
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return createStringError("cannot be read (" +
                             Contents.getError().message() + ")");
  Expected<StringRef> Payload = openRecord((*Contents)->getBuffer());
  if (!Payload)
    return Payload.takeError();
  auto Parsed = Parse(*Payload);
  if (!Parsed)
    return createStringError("has a malformed file (" +
                             toString(Parsed.takeError()) + ")");
  return Parsed;
}

/// Another user's run may have left parts that this one cannot replace.
static bool canHoldIndex(StringRef Root) {
  const std::string Directory = Store(Root).directory();
  if (!sys::fs::exists(Directory))
    return sys::fs::can_write(Root);
  return all_of(ArrayRef<StringRef>{".", "lock", "reports", "units"},
                [&](StringRef Name) {
                  const std::string Part = absolutePath(Name, Directory);
                  return sys::fs::can_write(Part) || !sys::fs::exists(Part);
                });
}

std::string indexRootFor(StringRef Directory) {
  SmallString<128> Cache;
  if (canHoldIndex(Directory) || !sys::path::cache_directory(Cache))
    return Directory.str();
  return absolutePath("gsohc/" + digest(realPath(Directory)), Cache);
}

Store::Store(StringRef Root) : Root(realPath(Root)) {}

std::string Store::directory() const { return absolutePath(".gsohc", Root); }

std::string Store::unitPath(StringRef Key) const {
  return absolutePath("units/" + Key, directory());
}

std::string Store::reportPath(StringRef Stamp, StringRef Fingerprint) const {
  return absolutePath("reports/" + Stamp + "/" + Fingerprint, directory());
}

std::string Store::linkPath() const {
  return absolutePath("link", directory());
}

std::string Store::portablePath(StringRef Path) const {
  // What shares no directory with the project does not move with it.
  const bool IsNearby =
      sys::path::has_relative_path(commonAncestor(Root, Path));
  return IsNearby ? relativePath(Path, Root) : Path.str();
}

std::string Store::localPath(StringRef Portable) const {
  SmallString<256> Path(absolutePath(Portable, Root));
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

std::string Store::serializePortably(Unit Facts) const {
  // Libraries move with the project only if they are inside it.
  const std::string Top =
      commonAncestor(Root, Facts.Files[Unit::MainFile].Path).str();
  for (SourceFile &File : Facts.Files)
    if (!File.IsLibrary || isWithin(File.Path, Top))
      File.Path = portablePath(File.Path);
  return serialize(Facts);
}

std::string Store::fingerprint(Unit Facts) const {
  return digestOfBytes(serializePortably(std::move(Facts)));
}

bool Store::hasUnit(StringRef Key) const {
  return sys::fs::exists(unitPath(Key));
}

Expected<Unit> Store::readUnit(StringRef Key, std::string *Fingerprint) const {
  Expected<Unit> Facts = readRecord(unitPath(Key), [&](StringRef Payload) {
    if (Fingerprint)
      *Fingerprint = digestOfBytes(Payload);
    return parseUnit(Payload);
  });
  if (Facts)
    for (SourceFile &File : Facts->Files)
      File.Path = localPath(File.Path);
  return Facts;
}

Error Store::writeUnit(StringRef Key, Unit Facts) const {
  return writeFile(unitPath(Key),
                   sealRecord(serializePortably(std::move(Facts))));
}

void Store::removeUnit(StringRef Key) const {
  std::ignore = sys::fs::remove(unitPath(Key));
}

bool Store::hasReport(StringRef Stamp, StringRef Fingerprint) const {
  return sys::fs::exists(reportPath(Stamp, Fingerprint));
}

Expected<Report> Store::readReport(StringRef Stamp,
                                   StringRef Fingerprint) const {
  Expected<Report> Conclusions =
      readRecord(reportPath(Stamp, Fingerprint), parseReport);
  if (Conclusions)
    forEachPath(*Conclusions, [&](std::string &P) { P = localPath(P); });
  return Conclusions;
}

Error Store::writeReport(StringRef Stamp, StringRef Fingerprint,
                         Report Conclusions) const {
  forEachPath(Conclusions, [&](std::string &P) { P = portablePath(P); });
  return writeFile(reportPath(Stamp, Fingerprint),
                   sealRecord(serialize(Conclusions)));
}

bool Store::hasLink() const { return sys::fs::exists(linkPath()); }

Expected<Link> Store::readLink() const {
  Expected<Link> Stored = readRecord(linkPath(), parseLink);
  if (!Stored)
    return Stored;
  Link Latest{std::move(Stored->Stamps)};
  for (const auto &[Path, Hash] : Stored->Inputs)
    Latest.Inputs[localPath(Path)] = Hash;
  return Latest;
}

Error Store::writeLink(const Link &Latest) const {
  std::string Text;
  for (const auto &[Fingerprint, Stamp] : Latest.Stamps)
    Text += join_items(':', Fingerprint, Stamp) + ' ';
  for (const auto &[Path, Hash] : Latest.Inputs)
    Text += LinkSeparator + utohexstr(Hash) + ' ' + portablePath(Path);
  return writeFile(linkPath(), sealRecord(Text));
}

/// What cannot be removed only takes up room, so failures are ignored.
static void removeAllBut(const DenseSet<StringRef> &Names,
                         const Twine &Directory) {
  std::error_code Failure;
  for (sys::fs::directory_iterator It(Directory, Failure), End;
       It != End && !Failure; It.increment(Failure)) {
    if (Names.contains(sys::path::filename(It->path())))
      continue;
    std::ignore = It->type() == sys::fs::file_type::directory_file
                      ? sys::fs::remove_directories(It->path())
                      : sys::fs::remove(It->path());
  }
}

void Store::prune(ArrayRef<std::string> Keys, const Link &Latest) const {
  removeAllBut({Keys.begin(), Keys.end()}, directory() + "/units");
  const auto Stamps = make_second_range(Latest.Stamps);
  removeAllBut({Stamps.begin(), Stamps.end()}, directory() + "/reports");
}

} // namespace gsohc
