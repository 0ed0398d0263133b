#include "verify/blame.h"

#include <algorithm>
#include <utility>

namespace fabric {

std::map<std::string, Transfer> find_culprits(std::vector<Transfer> transfers) {
  struct Record {
    size_t all = 0;
    size_t failed = 0;
    Transfer example;

    std::pair<double, size_t> guilt() const { return {static_cast<double>(failed) / all, failed}; }
  };
  std::map<std::string, Transfer> culprits;
  while (true) {
    // As sender and as receiver apart, since a fault may spoil only one direction.
    std::map<std::pair<std::string, bool>, Record> records;
    for (const Transfer& transfer : transfers) {
      for (const bool sends : {true, false}) {
        Record& record = records[{sends ? transfer.from : transfer.to, sends}];
        ++record.all;
        if (!transfer.failure.empty() && record.failed++ == 0) record.example = transfer;
      }
    }
    std::pair<double, size_t> worst;
    for (const auto& [role, record] : records) worst = std::max(worst, record.guilt());
    if (worst.second == 0) return culprits;
    for (const auto& [role, record] : records) {
      if (record.guilt() == worst) culprits[role.first] = record.example;
    }
    std::erase_if(transfers, [&](const Transfer& transfer) {
      return culprits.contains(transfer.from) || culprits.contains(transfer.to);
    });
  }
}

}  // namespace fabric
