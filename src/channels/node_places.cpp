#include "channels/node_places.h"

#include "os/text.h"

namespace fabric {

std::string DomainConflict::cause() const {
  std::vector<std::string> parts;
  for (const auto& [domain, nodes] : nodes_by_domain) {
    parts.push_back(to_host_list(nodes) +
                    (domain == kUnlistedName ? " in no ImexDomain" : " in ImexDomain=" + domain));
  }
  return "the nodes of NVLink cluster " + cluster + " are split, with " + join(parts, " and ");
}

ListedDomains::ListedDomains(const Config& config)
    : otherwise_(config.imex_auto_domains ? "" : kUnlistedName) {
  for (const DomainConfig& domain : config.domains) {
    const std::string name = domain.name == kNoDomain ? "" : domain.name;
    if (domain.nodes.all) otherwise_ = name;
    domain.nodes.listed.for_each([&](const std::string& node) { listed_.emplace(node, name); });
  }
}

const std::string& ListedDomains::domain_of(const std::string& node) const {
  const auto found = listed_.find(node);
  return found != listed_.end() ? found->second : otherwise_;
}

std::vector<DomainConflict> ListedDomains::conflicts(const NodePlaces& places) const {
  std::map<std::string, DomainConflict> by_cluster;
  for (const auto& [node, place] : places) {
    const std::string& domain = domain_of(node);
    if (!place.cluster.empty() && !domain.empty())
      by_cluster[place.cluster].nodes_by_domain[domain].push_back(node);
  }
  std::vector<DomainConflict> found;
  for (auto& [cluster, conflict] : by_cluster) {
    conflict.cluster = cluster;
    if (conflict.nodes_by_domain.size() > 1) found.push_back(std::move(conflict));
  }
  return found;
}

}  // namespace fabric
