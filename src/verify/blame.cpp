#include "verify/blame.h"

#include <algorithm>
#include <utility>

namespace fabric {

std::map<std::string, Transfer> find_culprits(std::vector<Transfer> transfers) {
  struct Record {
    // As sender and as receiver apart, since a fault may spoil only one direction.
    double all[2] = {};
    double failed[2] = {};
    Transfer example;

    double share(int role) const { return failed[role] / std::max(all[role], 1.0); }
    std::pair<double, double> guilt() const {
      return {std::max(share(0), share(1)), failed[0] + failed[1]};
    }
  };
  std::map<std::string, Transfer> culprits;
  while (true) {
    std::map<std::string, Record> records;
    for (const Transfer& transfer : transfers) {
      for (const int role : {0, 1}) {
        Record& record = records[role == 0 ? transfer.from : transfer.to];
        ++record.all[role];
        if (transfer.failure.empty()) continue;
        ++record.failed[role];
        if (record.example.failure.empty()) record.example = transfer;
      }
    }
    std::pair<double, double> worst;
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
