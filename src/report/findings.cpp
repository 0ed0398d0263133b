#include "report/findings.h"

#include <algorithm>

#include "inventory/slurm_files.h"
#include "os/text.h"
#include "report/checks.h"

namespace fabric {

Findings check_node(const CheckedNode& node) {
  Findings findings;
  check_expectations(node, findings);
  check_device_nodes(node, findings);
  check_rdma(node, findings);
  check_imex(node, findings);
  check_isolation(node, findings);
  check_gres_conf(node, findings);
  if (node.slurm) check_slurm_setup(node, findings);
  if (node.slurm && node.live) check_mounts(node, findings);

  for (Finding& finding : findings) {
    finding.cause = printable(finding.cause);
    finding.cure = printable(finding.cure);
  }
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity > b.severity; });
  return findings;
}

std::optional<uint32_t> channel_major(const CheckedNode& node) {
  return node.config.imex_dev_major ? node.config.imex_dev_major : node.inventory.imex.major;
}

bool uses_fabric_gres(const SlurmSetup& slurm) {
  return std::any_of(std::begin(kGresNames), std::end(kGresNames),
                     [&](std::string_view name) { return lists_entry(slurm.gres_types, name); });
}

std::string port_name(const RdmaDevice& device, const RdmaPort& port) {
  return device.name + " port " + std::to_string(port.number);
}

std::string list_some(const std::vector<std::string>& items, std::string_view separator) {
  constexpr size_t kShown = 4;
  if (items.size() <= kShown) return join(items, separator);
  return join({items.begin(), items.begin() + kShown}, separator) + " and " +
         std::to_string(items.size() - kShown) + " more";
}

}  // namespace fabric
