#include "channels/daemon_groups.h"

#include <algorithm>
#include <map>

namespace fabric {

std::vector<std::string> daemon_groups_of(std::string_view nodes, const Config& config,
                                          const DomainMap& domains, const NodePlaces& places) {
  std::map<DomainId, std::vector<std::string>> by_pool;
  size_t count = 0;
  Placement placement;
  HostList(nodes).for_each([&](const std::string& node) {
    domains.place(node, placement);
    const auto place = places.find(node);
    const bool lacks_driver =
        place != places.end() && !place->second.has_driver && !config.imex_dev_major;
    if (placement.domains.empty() || lacks_driver) return;
    // With ImexAutoDomains a node with no identity may be beside any other.
    by_pool[config.imex_auto_domains ? DomainMap::kUnlisted : placement.domains.front()].push_back(
        node);
    ++count;
  });
  if (count < 2) return {};

  // A member too many is harmless, and one too few is not.
  const auto is_placed = [&](const std::string& node) {
    return places.contains(node) && places.at(node).current;
  };
  std::vector<std::string> groups;
  for (const auto& [pool, members] : by_pool) {
    const bool all_placed = std::ranges::all_of(members, is_placed);
    std::map<std::string, std::vector<std::string>> by_cluster;
    for (const std::string& node : members)
      by_cluster[all_placed ? places.at(node).cluster : ""].push_back(node);
    for (const auto& entry : by_cluster) groups.push_back(to_host_list(entry.second));
  }
  return groups;
}

}  // namespace fabric
