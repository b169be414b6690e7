//===- ProfileTable.cpp - A profile for the terminal ----------------------===//

#include "tools/gsohc/profile/ProfileTable.h"
#include "tools/gsohc/profile/Accounting.h"
#include "tools/gsohc/profile/Quantities.h"
#include "tools/gsohc/support/Console.h"
#include <array>

using namespace llvm;

namespace gsohc {
namespace {

/// The part of a cost that one table is about.
struct Part {
  uint64_t Time = 0;
  uint64_t Calls = 0;
  uint64_t Bytes = 0;
};

struct Table {
  StringLiteral Title;
  Part (*Select)(const CallCost &);
};

using Row = std::array<std::string, 6>;

} // namespace

static constexpr Table Tables[] = {
    {"Blocked while the device was busy",
     [](const CallCost &C) { return Part{C.Stalled, C.BusyCalls, C.Bytes}; }},
    {"Copies of what the destination held",
     [](const CallCost &C) {
       return Part{C.RepeatedTime, C.RepeatedCalls, C.RepeatedBytes};
     }},
    {"JIT compilation", [](const CallCost &C) { return Part{C.Jit, C.Calls}; }},
    {"Other time in calls", [](const CallCost &C) {
       return Part{C.Time - C.Stalled, minus(C.Calls, C.BusyCalls), C.Bytes};
     }}};

/// The function that has the most of the time, other than a load of code that
/// the line does not show.
static StringRef mainApi(const ProfiledLine &Line, const Table &Shown) {
  std::map<StringRef, std::pair<bool, uint64_t>> Weights;
  for (const ProfiledSite *Site : Line.Sites) {
    const Part Spent = Shown.Select(Site->Spent);
    auto &[IsCalled, Time] = Weights[Site->Api];
    IsCalled |= Spent.Calls != 0;
    Time += Spent.Time;
  }
  return max_element(Weights, less_second())->first;
}

static std::string describePlace(const SourceStack &Frames) {
  if (Frames.empty())
    return "(unknown)";
  if (Frames.size() == 1)
    return Frames.back().place();
  return Frames.back().place() + ", through " + Frames.end()[-2].Function;
}

static Row makeRow(const ProfiledLine &Line, const Table &Shown,
                   uint64_t WallTime) {
  const Part Spent = Shown.Select(Line.Spent);
  std::string Calls = std::to_string(Spent.Calls);
  if (Spent.Calls != Line.Spent.Calls)
    Calls += " of " + std::to_string(Line.Spent.Calls);
  return {formatTime(Spent.Time),
          formatShare(Spent.Time, WallTime),
          Calls,
          Spent.Bytes ? formatBytes(Spent.Bytes) : "-",
          mainApi(Line, Shown).str(),
          describePlace(Line.Frames)};
}

static void printRows(ArrayRef<Row> Rows, raw_ostream &Out) {
  std::array<size_t, std::tuple_size_v<Row>> Widths = {};
  for (const Row &Cells : Rows)
    for (auto [Width, Cell] : zip_equal(Widths, Cells))
      Width = std::max(Width, Cell.size());
  const size_t ApiColumn = Widths.size() - 2;
  for (const Row &Cells : Rows) {
    for (size_t Column = 0; Column < ApiColumn; ++Column)
      Out << "  " << right_justify(Cells[Column], Widths[Column]);
    Out << "  " << left_justify(Cells[ApiColumn], Widths[ApiColumn]) << "  "
        << Cells.back() << '\n';
  }
}

static void printTable(const Table &Shown, std::vector<ProfiledLine> Lines,
                       uint64_t WallTime, unsigned Top, raw_ostream &Out) {
  auto TimeOf = [&](const ProfiledLine &L) {
    return Shown.Select(L.Spent).Time;
  };
  erase_if(Lines, std::not_fn(TimeOf));
  if (Lines.empty() || Top == 0)
    return;
  sort(Lines, [&](const ProfiledLine &A, const ProfiledLine &B) {
    return std::pair(TimeOf(A), B.Sites.front()) >
           std::pair(TimeOf(B), A.Sites.front());
  });
  std::vector<Row> Rows = {
      {"Time", "Of run", "Calls", "Copied", "Call", "Line"}};
  for (const ProfiledLine &Line : ArrayRef(Lines).take_front(Top))
    Rows.push_back(makeRow(Line, Shown, WallTime));
  Out << '\n' << Shown.Title << ":\n";
  printRows(Rows, Out);
  if (Lines.size() > Top)
    Out << "  and " << counted(Lines.size() - Top, "more line") << '\n';
}

void printProfile(const Profile &Run, unsigned Top, raw_ostream &Out) {
  const CallCost Sum = Run.total();
  Out << "The run took " << formatTime(Run.WallTime) << ": "
      << formatTime(Sum.Blocked) << " blocked, "
      << formatTime(Sum.Time - Sum.Blocked) << " in other CUDA calls, ";
  if (Sum.Jit)
    Out << formatTime(Sum.Jit) << " compiling, ";
  Out << formatTime(Run.StartupTime) << " on contexts.\n";
  if (Run.HasDevice)
    Out << "The device ran kernels and copies for "
        << formatTime(Sum.DeviceTime) << ".\n";
  if (Run.HasTransfers)
    Out << "Of " << formatBytes(Sum.Bytes) << " copied, "
        << formatBytes(Sum.RepeatedBytes) << " were there already.\n";

  const std::vector<ProfiledLine> Lines = groupByLine(Run);
  for (const Table &Shown : Tables)
    printTable(Shown, Lines, Run.WallTime, Top, Out);
}

} // namespace gsohc
