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
    std::map<std::string, Record> records;
    for (const Transfer& transfer : transfers) {
      for (const std::string& node : {transfer.from, transfer.to}) {
        Record& record = records[node];
        ++record.all;
        if (!transfer.failure.empty() && record.failed++ == 0) record.example = transfer;
      }
    }
    std::pair<double, size_t> worst;
    for (const auto& [node, record] : records) worst = std::max(worst, record.guilt());
    if (worst.second == 0) return culprits;
    for (const auto& [node, record] : records) {
      if (record.guilt() == worst) culprits[node] = record.example;
    }
    std::erase_if(transfers, [&](const Transfer& transfer) {
      return culprits.contains(transfer.from) || culprits.contains(transfer.to);
    });
  }
}

}  // namespace fabric
