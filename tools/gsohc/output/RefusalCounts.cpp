//===- RefusalCounts.cpp - Refusals by their code -------------------------===//

#include "tools/gsohc/output/RefusalCounts.h"
#include <map>
#include <set>

using namespace llvm;

namespace gsohc {

RefusalCounts::RefusalCounts(ArrayRef<const Refusal *> Refusals) {
  std::set<Location> Places;
  std::map<StringRef, std::map<Location, StringRef>> ByCode;
  for (const Refusal *Refused : Refusals) {
    Places.insert(Refused->Where);
    for (const Reason &Why : Refused->Reasons)
      ByCode[Why.Code].try_emplace(Refused->Where, Why.Message);
  }
  Calls = Places.size();
  for (const auto &[Code, Messages] : ByCode)
    Rows.push_back({Code, Messages.size(), Messages.begin()->first,
                    Messages.begin()->second});
  sort(Rows, [](const Row &A, const Row &B) {
    return std::tie(B.Calls, A.Code) < std::tie(A.Calls, B.Code);
  });
}

} // namespace gsohc
