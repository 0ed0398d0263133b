// Finds the IMEX domains of a job's nodes. It works on names, since the indices of dynamic nodes
// change, and on runs of them, so that a large job costs little.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "config/config.h"

namespace fabric {

using DomainId = uint32_t;

struct Placement {
  std::vector<DomainId> domains;  // ascending
  std::string nodes_without_channel;
};

class DomainMap {
 public:
  explicit DomainMap(const std::vector<DomainConfig>& domains);

  // The ids are 0 to size() - 1.
  size_t size() const { return names_.size(); }
  const std::string& name(DomainId domain) const { return names_[domain]; }
  Placement place(std::string_view nodes) const;
  // The same, into the memory that `placement` has.
  void place(std::string_view nodes, Placement& placement) const;

 private:
  static constexpr DomainId kUnlisted = 0;
  static constexpr DomainId kNone = UINT32_MAX;

  struct Span {
    uint64_t first;
    uint64_t last;
    DomainId domain;
  };

  static void make_key(const HostRun& run, std::string& key);
  static void sort_and_merge(std::vector<Span>& spans);
  static void place_run(HostRun run, const std::vector<Span>& spans, Placement& placement);

  std::vector<std::string> names_;
  std::optional<DomainId> everywhere_;  // of Nodes=ALL
  std::unordered_map<std::string, std::vector<Span>> spans_;
};

}  // namespace fabric
