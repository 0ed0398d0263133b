#include "os/text.h"
#include "report/checks.h"
#include "report/features.h"

namespace fabric {
namespace {

using Reasons = std::vector<std::string>;

bool needs_programs(const std::string& feature) {
  return feature == "imex_ready" || feature.starts_with("imex_clique_");
}

Reasons rdma_reasons(const RdmaInventory& rdma, const std::string& feature) {
  if (feature == "rdma_cm") return {"rdma_ucm is not loaded"};
  if (feature == "rdma_peermem") return {"nvidia_peermem is not loaded"};
  if (feature == "rdma_sriov") return {"no virtual function is enabled"};
  if (rdma.devices.empty() && rdma.idle_adapters.empty()) return {"the node has no RDMA adapter"};
  Reasons reasons;
  for (const RdmaDevice& device : rdma.devices) {
    for (const RdmaPort& port : device.ports) {
      if (port.usable() || device.management) continue;
      reasons.push_back(port_name(device, port) + ": " + port.reason);
    }
  }
  for (const IdleAdapter& adapter : rdma.idle_adapters) {
    reasons.push_back(adapter.pci.address + ": " + adapter.reason);
  }
  return reasons;
}

Reasons imex_reasons(const ImexInventory& imex, const std::string& feature) {
  if (!imex.major) return {"the IMEX channel driver is not loaded"};
  if (feature == "imex_ready") return {imex.status.unready_reason};
  if (needs_programs(feature) && imex.status.clique.id.empty()) return {imex.status.clique.reason};
  return {};
}

Reasons idxd_reasons(const IdxdInventory& idxd, const std::string& feature) {
  Reasons reasons;
  for (const Accelerator& device : idxd.devices) {
    if (feature == "idxd_" + device.kind) reasons.push_back(device.name + ": " + device.reason);
  }
  return reasons;
}

std::string why_missing(const CheckedNode& node, const std::string& feature) {
  const std::string_view family = feature_family(feature);
  Reasons reasons;
  if (family == "rdma") reasons = rdma_reasons(node.inventory.rdma, feature);
  if (family == "imex") reasons = imex_reasons(node.inventory.imex, feature);
  if (family == "idxd") reasons = idxd_reasons(node.inventory.idxd, feature);
  if (!reasons.empty()) return list_some(reasons, "; ");

  Features kin = features_of(node.inventory, node.config);
  std::erase_if(kin, [&](const std::string& name) { return feature_family(name) != family; });
  return kin.empty() ? "the node has no such hardware" : "the node has " + join(kin, ",");
}

}  // namespace

std::vector<std::string> missing_features(const CheckedNode& node) {
  const Features present = features_of(node.inventory, node.config);
  Features missing = node.config.expected_features(node.name);
  std::erase_if(missing, [&](const std::string& feature) {
    const bool unknown = !node.live && node.inventory.imex.major && needs_programs(feature);
    return unknown || has_feature(present, feature);
  });
  return missing;
}

void check_expectations(const CheckedNode& node, Findings& findings) {
  for (const std::string& feature : missing_features(node)) {
    findings.push_back({Severity::critical, "feature-missing",
                        feature + " is expected but missing (" + why_missing(node, feature) + ")",
                        "repair the node, or correct Expect= in " + node.config.path});
  }
}

}  // namespace fabric
