#include "cli/commands.h"
#include "cli/json_document.h"
#include "cli/site.h"
#include "os/text.h"

namespace fabric {
namespace {

std::string pairing_json(const std::string& node, const Pairing& pairing) {
  const auto describe_pair = [&](const GpuPair& pair) -> Json {
    return {{"pci", pair.gpu.pci.address},
            {"numa_node", known(pair.gpu.pci.numa_node)},
            {"nodes", each(pair.gpu.nodes, [](const DeviceNode& file) { return file.path; })},
            {"adapters", pairing.names_of(pair.adapters)},
            {"by", pair.by},
            {"configured", pair.configured}};
  };
  return document({{"node", node},
                   {"gpus", each(pairing.gpus, describe_pair)},
                   {"shared", pairing.names_of(pairing.shared)}});
}

void print_pairing(const Pairing& pairing, Console& console) {
  std::vector<Row> rows;
  for (const auto& [gpu, adapters, by, configured] : pairing.gpus) {
    rows.push_back({gpu.pci.address, gpu.nodes.empty() ? "" : gpu.nodes[0].name(),
                    gpu.pci.numa_node ? std::to_string(*gpu.pci.numa_node) : "",
                    join(pairing.names_of(adapters), ","), configured ? "fabric.conf" : by});
  }
  print_table(console, {"GPU", "NODE", "NUMA", "ADAPTERS", "BY"}, rows);
  if (rows.empty()) console.out += "No NVIDIA or AMD GPU was found.\n";
  const std::string shared = join(pairing.names_of(pairing.shared), ",");
  console.out += "shared: " + (shared.empty() ? "none" : printable(shared)) + "\n";
}

}  // namespace

int topo_command(const Options& options, Console& console) {
  const Site site = find_site(options, kExitFailure);
  const Inventory inventory = probe_without_programs(options, console);
  const Pairing pairing = site.config.pairing_of(site.node_name, inventory);
  for (const std::string& name : pairing.unknown_names)
    console.note("an RdmaAdapter= line names " + quote(name) + ", which this node does not offer");
  if (options.has("json")) {
    console.out = pairing_json(site.node_name, pairing);
  } else {
    print_pairing(pairing, console);
    if (!site.config.rdma_follows_gpu.contains(site.node_name))
      console.out += "Steps get these pairs only with RdmaFollows=gpu in fabric.conf.\n";
  }
  return report_failures(inventory, console);
}

}  // namespace fabric
