#include "cli/cluster_health.h"

#include <algorithm>
#include <map>

#include "cli/reported_domains.h"
#include "os/text.h"
#include "slurm_files/cgroup_conf.h"

namespace fabric {
namespace {

// Without what is particular to the job or the node, so that nodes with one fault are one group.
std::string cause_of_drain(const NodeRecord& node) {
  const std::string& reason = node.reason;
  if (!node.drained) return "";
  if (reason.starts_with(kCheckReason)) return "drained: " + reason.substr(kCheckReason.size());
  const size_t colon = reason.find(": ");
  if (!reason.starts_with(kDaemonReason) || colon == reason.npos) return "";
  return "drained: the IMEX daemon " + reason.substr(colon + 2, reason.find(';') - colon - 2);
}

}  // namespace

std::vector<UnhealthyNodes> find_unhealthy_nodes(const Config& config,
                                                 const std::vector<NodeRecord>& nodes) {
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const NodeRecord& node : nodes) {
    if (const std::string cause = cause_of_drain(node); !cause.empty()) {
      by_cause[cause].push_back(node.name);
      continue;
    }
    std::vector<std::string> missing = config.expected_features(node.name);
    const Features features = parse_features(node.available);
    std::erase_if(missing, [&](const std::string& name) { return has_feature(features, name); });
    if (!missing.empty())
      by_cause["expected but missing: " + join(missing, ",")].push_back(node.name);
  }
  for (Disagreement& conflict : disagreements_with(config, reported_domains(nodes)))
    by_cause[conflict.cause] = std::move(conflict.nodes);

  std::vector<UnhealthyNodes> groups;
  groups.reserve(by_cause.size());
  for (auto& [cause, names] : by_cause)
    groups.push_back({.cause = cause, .nodes = std::move(names)});
  std::ranges::stable_sort(groups, std::greater(),
                           [](const UnhealthyNodes& group) { return group.nodes.size(); });
  return groups;
}

std::string why_unfenced(const Site& site) {
  return site.config.imex_fence ? why_no_step_cgroups(site.setup) : "fabric.conf has ImexFence=no";
}

}  // namespace fabric
