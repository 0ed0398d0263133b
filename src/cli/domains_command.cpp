#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/site.h"
#include "families/imex.h"
#include "imex_daemon/daemon_config.h"
#include "os/subprocess.h"
#include "os/text.h"

namespace fabric {
namespace {

std::string members_beside(const std::string& node, const std::string& this_node,
                           const std::vector<NodeRecord>& nodes, const ReportedDomains& domains) {
  const auto record_of = [&](const std::string& name) {
    return std::ranges::find(nodes, name, &NodeRecord::name);
  };
  if (record_of(node) == nodes.end()) throw Error("Slurm has no node " + quote(node));
  const auto domain = domains.find(identity_in(record_of(node)->available).cluster);
  if (domain == domains.end())
    throw Error(node + " reports no NVLink domain; run sfabric probe there");
  Names addresses;
  std::optional<size_t> own;
  for (const std::string& name : domain->second.nodes) {
    if (name == this_node) own = addresses.size();
    addresses.push_back(record_of(name)->address);
  }
  return member_list(addresses, own);
}

// Only scontrol reads every form of Slurm's topology.
std::string ask_for_topology() {
  const ProgramResult result =
      run_programs({{"scontrol", "show", "topology"}}, std::chrono::seconds(30))[0];
  if (!result.failure.empty()) throw Error("cannot compare Slurm's blocks: " + result.failure);
  return result.output;
}

void print_text(const ReportedDomains& domains, const Names& unplaced,
                const std::vector<Disagreement>& conflicts, Console& console) {
  std::vector<Row> rows;
  for (const auto& [cluster, domain] : domains) {
    for (const auto& [clique, nodes] : domain.cliques)
      rows.push_back({cluster, clique, std::to_string(nodes.size()), to_host_list(nodes)});
  }
  print_table(console, {"CLUSTER UUID", "CLIQUE", "COUNT", "NODES"}, rows);
  if (rows.empty()) console.out = "No node reports an NVLink domain.\n";
  if (!unplaced.empty())
    console.out +=
        "With the driver and no NVLink domain: " + printable(to_host_list(unplaced)) + "\n";
  for (const Disagreement& conflict : conflicts) {
    console.out += console.paint(Tone::bad, "conflict") + ": " + printable(conflict.cause) +
                   "\n  cure: " + conflict.cure + "\n";
  }
}

}  // namespace

int domains_command(const Options& options, Console& console) {
  const auto given = [&](const char* name) { return options.has(name); };
  const auto forms =
      std::ranges::count_if(std::array{"json", "conf", "topology", "nodes-config"}, given);
  if (forms > 1) throw UsageError("choose one of --conf, --topology, --nodes-config and --json");
  const Site site = find_site(options, kExitFailure);
  if (!site.slurm) throw Error("the domains come from slurmctld, but " + site.why_no_slurm);
  const std::vector<NodeRecord> nodes = site.slurm->load_nodes();
  const ReportedDomains domains = reported_domains(nodes);
  Names unplaced;
  for (const NodeRecord& node : nodes) {
    const ImexIdentity identity = identity_in(node.available);
    if (identity.has_driver && identity.cluster.empty()) unplaced.push_back(node.name);
  }

  if (forms == 1 && !options.has("json")) {
    // Whoever redirects this must not get an empty file and no word.
    if (domains.empty())
      throw Error(
          "no node reports an NVLink domain; that needs node_features/fabric in "
          "NodeFeaturesPlugins");
    if (!unplaced.empty())
      console.note(to_host_list(unplaced) + " report no NVLink domain, and are left out");
    const auto node = options.value("nodes-config");
    console.out = node                  ? members_beside(*node, site.node_name, nodes, domains)
                  : options.has("conf") ? domain_lines(domains)
                                        : block_lines(domains);
    return 0;
  }

  std::vector<Disagreement> conflicts = disagreements_with(site.config, domains);
  for (Disagreement& conflict : disagreements_with_blocks(ask_for_topology(), domains))
    conflicts.push_back(std::move(conflict));
  if (options.has("json")) {
    console.out = domains_json(domains, unplaced, conflicts);
  } else {
    print_text(domains, unplaced, conflicts, console);
  }
  return conflicts.empty() ? 0 : kExitFailure;
}

}  // namespace fabric
