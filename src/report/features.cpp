#include "report/features.h"

#include <algorithm>
#include <map>

#include "os/text.h"

namespace fabric {
namespace {

bool has_routable_v2_gid(const RdmaPort& port) {
  return std::any_of(port.gids.begin(), port.gids.end(), [](const GidEntry& entry) {
    return entry.roce_version == 2 && entry.routable();
  });
}

void add_rdma(const RdmaInventory& rdma, const Config& config, Features& features) {
  std::map<std::string, size_t> ports_by_rate;
  for (const RdmaDevice& device : rdma.devices) {
    const bool counts = !device.software || config.soft_rdma;
    if (counts && (device.is_virtual() || device.enabled_vfs > 0)) {
      features.emplace_back("rdma_sriov");
    }
    for (const RdmaPort& port : device.ports) {
      if (!port.usable()) continue;
      if (device.software) features.emplace_back("rdma_soft");
      if (!counts) continue;
      features.emplace_back("rdma");
      if (device.pci.vendor) features.push_back("rdma_" + vendor_name(*device.pci.vendor));
      if (port.protocol.empty()) continue;
      features.push_back("rdma_" + port.protocol);
      if (has_routable_v2_gid(port)) features.emplace_back("rdma_roce_v2");
      if (port.rate_mbps && !device.is_virtual()) ++ports_by_rate[rate_feature(port)];
    }
  }
  for (const auto& [name, count] : ports_by_rate) {
    features.push_back(name);
    features.push_back(name + "_x" + std::to_string(count));
  }
  if (rdma.rdma_cm) features.emplace_back("rdma_cm");
  if (rdma.peer_memory) features.emplace_back("rdma_peermem");
}

void add_imex(const ImexInventory& imex, Features& features) {
  if (!imex.major) return;
  features.emplace_back("imex");
  if (imex.status.ready == true) features.emplace_back("imex_ready");
  if (!imex.status.clique.id.empty()) features.push_back("imex_clique_" + imex.status.clique.id);
}

}  // namespace

Features features_of(const Inventory& inventory, const Config& config) {
  Features features;
  add_rdma(inventory.rdma, config, features);
  add_imex(inventory.imex, features);
  for (const WorkQueue& queue : inventory.idxd.queues) {
    if (queue.usable()) features.push_back("idxd_" + queue.kind);
  }
  for (const Gpu& gpu : inventory.drm.gpus) {
    if (gpu.pci.vendor) features.push_back("drm_" + vendor_name(*gpu.pci.vendor));
    if (!gpu.gfx_target.empty()) features.push_back("drm_" + gpu.gfx_target);
  }
  std::sort(features.begin(), features.end(), natural_less);
  features.erase(std::unique(features.begin(), features.end()), features.end());
  return features;
}

std::string rate_feature(const RdmaPort& port) {
  return "rdma_" + port.protocol + "_" + std::to_string(port.rate_mbps.value_or(0) / 1000) + "g";
}

std::string_view feature_family(std::string_view feature) {
  return feature.substr(0, feature.find('_'));
}

bool is_fabric_feature(std::string_view feature) {
  const std::string_view family = feature_family(feature);
  return family == "rdma" || family == "imex" || family == "idxd" || family == "drm";
}

Features parse_features(std::string_view list) {
  const auto names = split(list, ",");
  return {names.begin(), names.end()};
}

bool has_feature(const Features& features, std::string_view feature) {
  return std::find(features.begin(), features.end(), feature) != features.end();
}

Features replace_fabric_features(const Features& current, const Features& ours) {
  Features result = current;
  std::erase_if(result, is_fabric_feature);
  result.insert(result.end(), ours.begin(), ours.end());
  return result;
}

}  // namespace fabric
