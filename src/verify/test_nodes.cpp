#include "verify/test_nodes.h"

#include <algorithm>

#include "families/imex.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr size_t kNodesOfARack = 18;

// "gpu:h100:8(S:0,1),rdma:4", or "(null)".
std::map<std::string, uint32_t> parse_gres(std::string text) {
  for (size_t open = 0; (open = text.find('(')) != text.npos;)
    text.erase(open, std::min(text.find(')', open), text.size()) - open + 1);
  std::map<std::string, uint32_t> counts;
  for (const std::string_view entry : split(text, ",")) {
    const auto parts = split(entry, ":");
    if (!parts.empty()) counts[std::string(parts[0])] += parse_unsigned(parts.back()).value_or(1);
  }
  return counts;
}

TestNodes nodes_asked_for(const std::map<std::string, TestNodes>& partitions,
                          const HostList& asked) {
  const std::vector<std::string> names = asked.names();
  const size_t count = std::set(names.begin(), names.end()).size();
  TestNodes chosen;
  for (auto [name, nodes] : partitions) {
    std::erase_if(nodes, [&](const TestNode& node) { return !asked.contains(node.name); });
    if (nodes.size() == count && (chosen.empty() || nodes[0].in_default_partition)) chosen = nodes;
  }
  if (!chosen.empty()) return chosen;
  throw Error("no partition that sinfo shows has all of " + asked.text() +
              "; correct --nodelist, or name one with --partition");
}

// Idle nodes come before busy ones, a clique before other GPUs, and those before the rest.
TestNodes best_group(const TestNodes& all) {
  const auto rank_of = [](const TestNode& node) {
    return std::tuple(node.state == "idle", !node.clique.empty(), node.count_of("gpu") > 0,
                      node.in_default_partition);
  };
  std::map<std::tuple<decltype(rank_of(all[0])), std::string, std::string>, TestNodes> groups;
  for (const TestNode& node : all) {
    // A node that is powered down is woken only by name.
    if (node.can_run_jobs() && is_letter(node.state.back()))
      groups[{rank_of(node), node.partition, node.clique}].push_back(node);
  }
  if (groups.empty()) throw Error("no node is up; see sinfo, or name some with --nodelist");
  TestNodes chosen = std::ranges::max_element(groups, {}, [](const auto& group) {
                       return std::pair(std::get<0>(group.first), group.second.size());
                     })->second;
  if (chosen[0].clique.empty()) chosen.resize(std::min(chosen.size(), kNodesOfARack));
  return chosen;
}

}  // namespace

uint32_t TestNode::count_of(const std::string& gres_name) const {
  return gres.contains(gres_name) ? gres.at(gres_name) : 0;
}

bool TestNode::can_run_jobs() const {
  return !state.ends_with('*') &&
         std::ranges::none_of(std::array{"down", "drain", "fail", "inval", "unknown", "future"},
                              [&](const char* start) { return state.starts_with(start); });
}

TestNode parse_test_node(std::string_view sinfo_line) {
  const auto fields = split(sinfo_line, "|");
  if (fields.size() != 7) throw Error("sinfo printed " + quote(sinfo_line));
  const ImexIdentity identity = identity_in(fields[3]);
  return {.name = std::string(fields[0]),
          .partition = std::string(fields[1].substr(0, fields[1].find('*'))),
          .in_default_partition = fields[1].ends_with('*'),
          .state = std::string(fields[2]),
          .clique = identity.cluster.empty() ? "" : identity.cluster + "." + identity.clique,
          .gres = parse_gres(std::string(fields[4])),
          .memory_mib = parse_unsigned(fields[5]).value_or(0),
          .is_shareable = fields[6] != "EXCLUSIVE"};
}

TestNodes list_test_nodes(const std::string& partition) {
  std::vector<std::string> command = {"sinfo", "--noheader", "--Node",
                                      "--format=%N|%P|%T|%b|%G|%m|%h"};
  if (!partition.empty()) command.push_back("--partition=" + partition);
  TestNodes nodes;
  for (const std::string& line : ask_slurm(command, "*|*")) nodes.push_back(parse_test_node(line));
  if (nodes.empty() && !partition.empty())
    throw Error("sinfo shows no node in the partition " + quote(partition));
  std::ranges::stable_sort(nodes, natural_less, &TestNode::name);
  return nodes;
}

TestNodes choose_test_nodes(const TestNodes& all, const VerifyRequest& request) {
  if (!request.nodes) return best_group(all);
  std::map<std::string, TestNodes> partitions;
  for (const TestNode& node : all) partitions[node.partition].push_back(node);
  return nodes_asked_for(partitions, *request.nodes);
}

std::vector<std::string> names_of(const TestNodes& nodes) {
  std::vector<std::string> names;
  for (const TestNode& node : nodes) names.push_back(node.name);
  return names;
}

}  // namespace fabric
