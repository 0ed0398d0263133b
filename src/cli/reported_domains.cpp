#include "cli/reported_domains.h"

#include <algorithm>

#include "families/imex.h"
#include "os/text.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

constexpr const char* kBlocksCure = "correct the blocks; sfabric domains --topology prints them";

std::map<std::string, Names> read_blocks(std::string_view topology) {
  std::map<std::string, Names> blocks;
  for (const std::string_view text : split(topology, "\n")) {
    if (!text.starts_with("BlockName=")) continue;
    const ConfigLine line = parse_line(text, "scontrol show topology");
    blocks[setting_of(line, "BlockName")] = HostList(setting_of(line, "Nodes")).names();
  }
  return blocks;
}

template <typename Groups>
Names all_of(const Groups& groups) {
  Names nodes;
  for (const auto& group : groups)
    nodes.insert(nodes.end(), group.second.begin(), group.second.end());
  return nodes;
}

}  // namespace

ReportedDomains reported_domains(const std::vector<NodeRecord>& nodes) {
  ReportedDomains domains;
  for (const NodeRecord& node : nodes) {
    const ImexIdentity identity = identity_in(node.available);
    if (identity.cluster.empty()) continue;
    domains[identity.cluster].nodes.push_back(node.name);
    domains[identity.cluster].cliques[identity.clique].push_back(node.name);
  }
  for (auto& entry : domains) std::ranges::sort(entry.second.nodes, natural_less);
  return domains;
}

std::vector<Disagreement> disagreements_with(const Config& config, const ReportedDomains& domains) {
  NodePlaces places;
  for (const auto& [cluster, domain] : domains) {
    for (const std::string& node : domain.nodes) places[node].cluster = cluster;
  }
  std::vector<Disagreement> found;
  for (const DomainConflict& conflict : ListedDomains(config).conflicts(places)) {
    found.push_back({.source = "fabric.conf",
                     .nodes = all_of(conflict.nodes_by_domain),
                     .cause = conflict.cause(),
                     .cure = DomainConflict::kCure});
  }
  return found;
}

// Several blocks in one clique are a site's choice. A block across cliques promises NVLink that is
// not there.
std::vector<Disagreement> disagreements_with_blocks(std::string_view topology,
                                                    const ReportedDomains& domains) {
  const std::map<std::string, Names> blocks = read_blocks(topology);
  std::map<std::string, std::string> clique_of_node;
  for (const auto& [cluster, domain] : domains) {
    for (const auto& [clique, nodes] : domain.cliques) {
      for (const std::string& node : nodes) clique_of_node[node] = cluster + "." + clique;
    }
  }
  std::vector<Disagreement> found;
  for (const auto& [block, nodes] : blocks) {
    std::map<std::string, Names> by_clique;
    for (const std::string& node : nodes) {
      if (const auto entry = clique_of_node.extract(node))
        by_clique[entry.mapped()].push_back(node);
    }
    if (by_clique.size() < 2) continue;
    Names parts;
    for (const auto& [clique, members] : by_clique)
      parts.push_back(to_host_list(members) + " in " + clique);
    found.push_back(
        {.source = "blocks",
         .nodes = all_of(by_clique),
         .cause = "block " + block + " spans NVLink cliques, with " + join(parts, " and "),
         .cure = kBlocksCure});
  }
  Names outside;
  for (const auto& entry : clique_of_node) outside.push_back(entry.first);
  if (!blocks.empty() && !outside.empty()) {
    found.push_back(
        {.source = "blocks",
         .nodes = outside,
         .cause = "no block has " + to_host_list(outside) + ", which report an NVLink clique",
         .cure = kBlocksCure});
  }
  return found;
}

std::string domain_lines(const ReportedDomains& domains) {
  std::string text;
  for (const auto& [cluster, domain] : domains)
    text += "ImexDomain=" + cluster + " Nodes=" + to_host_list(domain.nodes) + "\n";
  return text;
}

std::string block_lines(const ReportedDomains& domains) {
  // Slurm joins neighbouring blocks for large jobs, so they go in the order of their nodes.
  std::map<std::string, std::string, decltype(&natural_less)> lines(natural_less);
  for (const auto& [cluster, domain] : domains) {
    for (const auto& [clique, nodes] : domain.cliques) {
      lines[std::ranges::min(nodes, natural_less)] =
          "BlockName=" + cluster + "." + clique + " Nodes=" + to_host_list(nodes) + "\n";
    }
  }
  std::string text;
  for (const auto& entry : lines) text += entry.second;
  return text;
}

}  // namespace fabric
