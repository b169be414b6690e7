//===- Index.cpp - The index, as the module sees it -----------------------===//

#include "analysis/index/Index.h"
#include "analysis/index/Hashing.h"
#include "analysis/index/Paths.h"
#include "analysis/index/Store.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gsohc {

static std::optional<Store> findStore(StringRef MainFile,
                                      const IndexQuery &Query) {
  if (!Query.Directory.empty()) {
    Store Named(Query.Directory);
    return Named.hasLink() ? std::optional(Named) : std::nullopt;
  }
  for (const std::string &Start :
       {realPath(Query.BuildDirectory), MainFile.str()})
    for (StringRef Directory = Start; !Directory.empty();
         Directory = sys::path::parent_path(Directory))
      for (const std::string &Root : {indexRootFor(Directory), Directory.str()})
        if (Store Candidate(Root); Candidate.hasLink())
          return Candidate;
  return std::nullopt;
}

/// The latest link, if nothing that it rests on has changed.
static Expected<const Link &> verifyLink(const Store &Index) {
  // One clang-tidy process may be given many files.
  static StringMap<Link> Verified;
  if (const auto It = Verified.find(Index.root()); It != Verified.end())
    return It->second;
  Expected<Link> Latest = Index.readLink();
  if (!Latest)
    return Latest.takeError();
  for (const auto &[Path, Hash] : Latest->Inputs)
    if (hashFile(Path) != Hash)
      return createStringError("is out of date, as '" + Path + "' has changed");
  return Verified[Index.root()] = std::move(*Latest);
}

static Expected<Report> loadReport(const Store &Index, const Unit &Current,
                                   const IndexQuery &Query) {
  const std::string Fingerprint = Query.Fingerprint.empty()
                                      ? Index.fingerprint(Current)
                                      : Query.Fingerprint;
  StringRef Stamp = Query.Stamp;
  if (Stamp.empty()) {
    Expected<const Link &> Latest = verifyLink(Index);
    if (!Latest)
      return Latest.takeError();
    if (const auto It = Latest->Stamps.find(Fingerprint);
        It != Latest->Stamps.end())
      Stamp = It->second;
  }
  if (Stamp.empty() || !Index.hasReport(Stamp, Fingerprint))
    return createStringError(UnitIsNotLinked);
  return Index.readReport(Stamp, Fingerprint);
}

Expected<std::optional<Report>> loadLinkedReport(const Unit &Current,
                                                 const IndexQuery &Query) {
  const std::optional<Store> Index =
      findStore(Current.Files[Unit::MainFile].Path, Query);
  if (!Index)
    return std::nullopt;
  Expected<Report> Linked = loadReport(*Index, Current, Query);
  if (!Linked)
    return createStringError("the index in '" + Index->directory() + "' " +
                             toString(Linked.takeError()) +
                             "; run 'gsohc index'");
  return std::move(*Linked);
}

} // namespace gsohc
