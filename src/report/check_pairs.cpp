// RdmaFollows=gpu: GPUs whose jobs would get no adapter worth having.
#include <algorithm>

#include "os/text.h"
#include "report/checks.h"

namespace fabric {

void check_pairs(const CheckedNode& node, Findings& findings) {
  if (!node.config.rdma_follows_gpu.contains(node.name)) return;
  const Pairing pairing = node.config.pairing_of(node.name, node.inventory);
  if (!pairing.unknown_names.empty()) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "rdma-adapter-line",
         .cause = "RdmaAdapter= lines name what this node does not offer: " +
                  list_some(pairing.unknown_names),
         .cure = "compare fabric.conf with sfabric topo, or add Nodes= to the lines"});
  }

  const auto is_usable = [&](size_t at) {
    const auto device = std::ranges::find(node.inventory.rdma.devices, pairing.adapters[at].name,
                                          &RdmaDevice::name);
    return std::ranges::any_of(device->ports, &RdmaPort::usable);
  };
  std::vector<std::string> lonely;
  for (const GpuPair& pair : pairing.gpus) {
    // Where nothing is known of distance, the shared ones are as near as any.
    const auto& near = pair.adapters.empty() ? pairing.shared : pair.adapters;
    const bool is_far = pair.by == "none" && !pair.configured && !pair.adapters.empty();
    if (!is_far && std::ranges::any_of(near, is_usable)) continue;
    const bool is_down = !is_far && !near.empty();
    lonely.push_back(pair.gpu.pci.address +
                     (is_down ? " (" + join(pairing.names_of(near), ", ") + " down)" : ""));
  }
  if (lonely.empty()) return;
  findings.push_back({.severity = Severity::warning,
                      .id = "gpu-no-adapter",
                      .cause = "no usable RDMA adapter is near GPU " + list_some(lonely),
                      .cure = "mend the link, or see sfabric topo and pair it with RdmaAdapter="});
}

}  // namespace fabric
