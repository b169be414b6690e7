//===- ApiTable.cpp - What library functions do ---------------------------===//

#include "analysis/api/ApiTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gsohc {

static SmallVector<StringRef> wordsOf(StringRef Text,
                                      StringRef Separators = " \t\r\n") {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, Separators);
  return Words;
}

static std::optional<OperationKind> parseKind(StringRef Word) {
  using enum OperationKind;
  return StringSwitch<std::optional<OperationKind>>(Word)
      .Case("compute", Compute)
      .Case("allocate", Allocate)
      .Case("throw", Throw)
      .Case("exit", Exit)
      .Case("output", Output)
      .Case("clock", Clock)
      .Case("signal", Signal)
      .Case("unknown", Unknown)
      .Case("runtime", Runtime)
      .Case("launch", Launch)
      .Case("library", Library)
      .Case("host-function", HostFunction)
      .Case("copy", Copy)
      .Case("fill", Fill)
      .Case("free", Free)
      .Case("register", Register)
      .Case("create-stream", CreateStream)
      .Case("create-event", CreateEvent)
      .Case("record-event", RecordEvent)
      .Case("wait-event", WaitEvent)
      .Case("elapsed-time", ElapsedTime)
      .Case("device-sync", DeviceSync)
      .Case("stream-sync", StreamSync)
      .Case("event-sync", EventSync)
      .Case("set-device", SetDevice)
      .Case("reset-device", ResetDevice)
      .Case("last-error", LastError)
      .Default(std::nullopt);
}

static GridRole parseGridRole(StringRef Word) {
  using enum GridRole;
  return StringSwitch<GridRole>(Word)
      .Case("cooperative", CooperativeLaunch)
      .Case("fence", Fence)
      .Case("block-barrier", BlockBarrier)
      .Case("group-barrier", GroupBarrier)
      .Case("load", Load)
      .Case("store", Store)
      .Case("add", Add)
      .Case("subtract", Subtract)
      .Case("modify", Modify)
      .Case("compare-exchange", CompareExchange)
      .Case("cached-load", CachedLoad)
      .Default(None);
}

static bool parseSetting(StringRef Key, StringRef Word, Api &Row) {
  if (Key == "grid") {
    Row.InGrid = parseGridRole(Word);
    return Row.InGrid != GridRole::None;
  }
  if (Key == "errno") {
    Row.Errno = StringSwitch<ErrnoUse>(Word)
                    .Case("set", ErrnoUse::Sets)
                    .Case("clobber", ErrnoUse::Clobbers)
                    .Case("read", ErrnoUse::Reads)
                    .Default(ErrnoUse::None);
    return Row.Errno != ErrnoUse::None;
  }
  std::string *Name = StringSwitch<std::string *>(Key)
                          .Case("state", &Row.State)
                          .Case("lends", &Row.Lends)
                          .Case("borrows", &Row.Borrows)
                          .Default(nullptr);
  if (Name)
    *Name = Word;
  return Name != nullptr;
}

static bool parseFlag(StringRef Word, Api &Row) {
  if (const auto [Key, Setting] = Word.split('='); !Setting.empty())
    return parseSetting(Key, Setting, Row);
  if (bool *Property = StringSwitch<bool *>(Word)
                           .Case("any-stream", &Row.HasUnknownStream)
                           .Case("on-host", &Row.MayRunOnHost)
                           .Case("prebuilt", &Row.IsPrebuilt)
                           .Case("format", &Row.HasFormat)
                           .Case("serializes", &Row.Serializes)
                           .Case("sizes", &Row.OnlySizes)
                           .Case("configures", &Row.Configures)
                           .Default(nullptr)) {
    *Property = true;
    return true;
  }
  const OperationFlag Flag =
      StringSwitch<OperationFlag>(Word)
          .Case("async", OperationFlag::Async)
          .Case("throws", OperationFlag::MayThrow)
          .Case("exhausts",
                OperationFlag::MayThrow | OperationFlag::OnExhaustion)
          .Case("clears-error", OperationFlag::ClearsLastError)
          .Case("may-block", OperationFlag::MayBlock)
          .Case("prints", OperationFlag::Prints)
          .Case("abrupt", OperationFlag::Abrupt)
          .Case("undefined", OperationFlag::Undefined)
          .Case("annotates", OperationFlag::Annotates)
          .Case("timer", OperationFlag::ReadsTime)
          .Case("wall", OperationFlag::ReadsWallTime)
          .Case("begins-capture", OperationFlag::BeginsCapture)
          .Case("ends-capture", OperationFlag::EndsCapture)
          .Case("knows-capture", OperationFlag::KnowsCapture)
          .Case("breaks-capture", OperationFlag::BreaksCapture)
          .Case("replays", OperationFlag::ReplaysGraph)
          .Case("queries", OperationFlag::Queries)
          .Case("reconfigures", OperationFlag::Reconfigures)
          .Default(OperationFlag::None);
  const MemoryKind Memory = StringSwitch<MemoryKind>(Word)
                                .Case("pageable", MemoryKind::Pageable)
                                .Case("pinned", MemoryKind::Pinned)
                                .Case("managed", MemoryKind::Managed)
                                .Case("device", MemoryKind::Device)
                                .Case("pool", MemoryKind::Pool)
                                .Default(MemoryKind::None);
  Row.Flags |= Flag;
  Row.Memory |= Memory;
  return Flag != OperationFlag::None || Memory != MemoryKind::None;
}

static std::optional<ArgumentUse> parseUse(StringRef Text) {
  const SmallVector<StringRef> Words = wordsOf(Text, "(,)");
  auto Plain = [](Role Use) { return ArgumentUse{ArgumentUse::Plain, Use}; };
  auto Special = [](ArgumentUse::Form Shape) { return ArgumentUse{Shape}; };
  std::optional<ArgumentUse> Parsed =
      StringSwitch<std::optional<ArgumentUse>>(Words.empty() ? "" : Words[0])
          .Case("_", Special(ArgumentUse::ByType))
          .Case("-", Special(ArgumentUse::Ignored))
          .Case("context", Special(ArgumentUse::Context))
          .Case("new-context", Special(ArgumentUse::NewContext))
          .Case("descriptor", Special(ArgumentUse::Descriptor))
          .Case("new-descriptor", Special(ArgumentUse::NewDescriptor))
          .Case("keep", Special(ArgumentUse::Kept))
          .Case("configuration", Special(ArgumentUse::LaunchConfiguration))
          .Case("kernel-argument", Special(ArgumentUse::KernelArgument))
          .Case("kernel-arguments", Special(ArgumentUse::KernelArguments))
          .Case("callback", Special(ArgumentUse::Callback))
          .Case("node", Special(ArgumentUse::Node))
          .Case("read", Plain(Role::Reads))
          .Case("write", Plain(Role::Writes))
          .Case("update", Plain(Role::Updates))
          .Case("device-read", Plain(Role::DeviceReads))
          .Case("device-write", Plain(Role::DeviceWrites))
          .Case("scalar", Plain(Role::Scalar))
          .Case("target", Plain(Role::Target))
          .Case("source", Plain(Role::Source))
          .Case("stored", Plain(Role::Stored))
          .Case("create", Plain(Role::Created))
          .Case("release", Plain(Role::Released))
          .Case("capture", Plain(Role::Captured))
          .Case("kernel", Plain(Role::Callee))
          .Case("stream", Plain(Role::Stream))
          .Case("event", Plain(Role::Event))
          .Case("handle", Plain(Role::Context))
          .Case("test", Plain(Role::Tested))
          .Default(std::nullopt);
  if (!Parsed)
    return std::nullopt;
  for (StringRef Word : drop_begin(Words)) {
    if (Word == "one")
      Parsed->IsSingle = true;
    else if (Word == "deep")
      Parsed->IsDeep = true;
    else if (Word == "held")
      Parsed->IsHeld = true;
    else if (Word == "anywhere")
      Parsed->IsAnywhere = true;
    else if (auto &Index =
                 Word.consume_front("at") ? Parsed->Offset : Parsed->Size;
             Word.getAsInteger(10, Index.emplace()))
      return std::nullopt;
  }
  return Parsed;
}

static bool parseArgument(StringRef Word, Api &Row) {
  ArgumentUses *Uses = nullptr;
  if (const auto [Name, Rest] = Word.split(':'); !Rest.empty())
    std::tie(Uses, Word) = std::pair(&Row.Named[Name], Rest);
  else if (Word.consume_back("..."))
    Uses = &Row.Remaining;
  else
    Uses = &Row.Positional.emplace_back();
  return all_of(split(Word, '+'), [&](StringRef Text) {
    const std::optional<ArgumentUse> Use = parseUse(Text);
    if (Use)
      Uses->push_back(*Use);
    return Use.has_value();
  });
}

static bool parseResult(StringRef Text, ApiResult &Result) {
  const auto [Word, Argument] = Text.rtrim(')').split('(');
  Result.From = StringSwitch<ApiResult::Origin>(Word)
                    .Case("created", ApiResult::Created)
                    .Case("filled", ApiResult::Filled)
                    .Case("into", ApiResult::Into)

                    .Case("held", ApiResult::Held)
                    .Case("into-held", ApiResult::IntoHeld)
                    .Case("static", ApiResult::Static)
                    .Case("rounded", ApiResult::Rounded)
                    .Default(ApiResult::ByType);
  return Result.From != ApiResult::ByType &&
         (Argument.empty() || !Argument.getAsInteger(10, Result.Argument));
}

/// Returns the word that is not understood, if there is one.
static std::optional<StringRef> parseDescription(ArrayRef<StringRef> Words,
                                                 Api &Row) {
  const SmallVector<StringRef> Head = wordsOf(Words.front(), ",");
  const std::optional<OperationKind> Kind =
      Head.empty() ? std::nullopt : parseKind(Head.front());
  if (!Kind)
    return Words.front();
  Row.Kind = *Kind;
  if (*Kind == OperationKind::Output) {
    Row.Errno = ErrnoUse::Clobbers;
    Row.Borrows = "output";
  }
  for (const StringRef Word : drop_begin(Head))
    if (!parseFlag(Word, Row))
      return Word;

  if (Words.size() > 2 && Words.end()[-2] == "->") {
    if (!parseResult(Words.back(), Row.Result))
      return Words.back();
    Words = Words.drop_back(2);
  }
  for (const StringRef Word : drop_begin(Words))
    if (!parseArgument(Word, Row))
      return Word;
  return std::nullopt;
}

Error ApiTable::addRows(StringRef Text, bool IsFromUser) {
  for (const StringRef Line : split(Text, ';')) {
    const SmallVector<StringRef> Words = wordsOf(Line);
    if (Words.empty())
      continue;
    auto Malformed = [&](const Twine &Why) {
      return createStringError(Why + " in the row '" + Line.trim() + "'");
    };
    const size_t NumNames = llvm::find(Words, "=") - Words.begin();
    if (NumNames == 0 || NumNames + 1 >= Words.size())
      return Malformed("expected 'NAMES = KIND'");

    Api &Row = Rows.emplace_back();
    Row.IsFromUser = IsFromUser;
    if (const std::optional<StringRef> Unknown =
            parseDescription(ArrayRef(Words).drop_front(NumNames + 1), Row))
      return Malformed("unknown word '" + *Unknown + "'");

    for (const StringRef Name : ArrayRef(Words).take_front(NumNames)) {
      if (Name.find_first_of("*?{") == StringRef::npos) {
        Exact.try_emplace(Name, &Row);
        if (!Row.Lends.empty())
          Lenders[Row.Lends].push_back(Name);
        continue;
      }
      if (!Row.Lends.empty())
        return Malformed("a pattern cannot lend");
      Expected<GlobPattern> Glob = GlobPattern::create(Name, 1024);
      if (!Glob)
        return Malformed(toString(Glob.takeError()));
      Patterns.push_back({std::move(*Glob), &Row});
    }
  }
  return Error::success();
}

Expected<ApiTable> ApiTable::create(StringRef UserRows) {
  ApiTable Table;
  if (Error Failure = Table.addRows(Table.Texts.emplace_back(UserRows),
                                    /*IsFromUser=*/true))
    return Failure;
  for (const StringRef BuiltIn : {CudaApis, GpuLibraryApis, LibraryApis})
    cantFail(Table.addRows(BuiltIn, /*IsFromUser=*/false));
  return Table;
}

const Api *ApiTable::find(StringRef Name, bool IsLibrary) const {
  // The headers rename functions by macro, to select a version or a stream.
  StringRef Stem = Name;
  Stem.consume_front("__builtin_");
  for (const StringRef Suffix : {"_ptds", "_ptsz", "_64", "_v2", "_v3"})
    if (IsLibrary)
      Stem.consume_back(Suffix);

  const Api *Found = Exact.lookup(Name);
  if (!Found)
    Found = Exact.lookup(Stem);
  for (const auto &[Glob, Row] : Patterns)
    if ((Row->IsFromUser ? !Found || !Found->IsFromUser
                         : !Found && IsLibrary) &&
        Glob.match(Stem))
      Found = Row;
  return Found;
}

ArrayRef<StringRef> ApiTable::lenders(StringRef Part) const {
  const auto It = Lenders.find(Part);
  return It == Lenders.end() ? ArrayRef<StringRef>() : ArrayRef(It->second);
}

} // namespace gsohc
