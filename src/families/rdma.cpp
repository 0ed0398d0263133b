#include "families/rdma.h"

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

void append(std::vector<DeviceNode>& nodes, const std::optional<DeviceNode>& node) {
  if (node) nodes.push_back(*node);
}

std::string unit_type(const RdmaDevice& device, const GresConfig& settings) {
  std::string type = device.ports.empty() ? "" : device.ports.front().protocol;
  if (device.software && !settings.soft_rdma) type = "soft";
  return (type.empty() ? kUnknownType : type) + (device.is_virtual() ? "_vf" : "");
}

}  // namespace

void add_rdma_features(const Inventory& inventory, const GresConfig& settings, Features& features) {
  const RdmaInventory& rdma = inventory.rdma;
  std::map<std::string, size_t> ports_by_rate;
  for (const RdmaDevice& device : rdma.devices) {
    const bool counts = !device.software || settings.soft_rdma;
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

Reasons why_rdma_feature_is_missing(const Inventory& inventory, const std::string& feature) {
  const RdmaInventory& rdma = inventory.rdma;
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

std::vector<Unit> rdma_units(const Inventory& inventory, const GresConfig& settings) {
  std::vector<Unit> units;
  for (const RdmaDevice& device : inventory.rdma.devices) {
    if (!device.reason.empty()) continue;
    Unit unit = {.name = device.name,
                 .type = unit_type(device, settings),
                 .pci = device.pci,
                 .shares = settings.shares};
    append(unit.nodes, device.uverbs);
    for (const RdmaPort& port : device.ports) {
      unit.ports.push_back(port.number);
      append(unit.nodes, port.umad);
      if (settings.issm) append(unit.nodes, port.issm);
    }
    append(unit.common_nodes, inventory.rdma.rdma_cm);
    units.push_back(std::move(unit));
  }
  return units;
}

std::vector<LeftOut> adapters_left_out(const Inventory& inventory, const GresConfig& /*settings*/) {
  std::vector<LeftOut> adapters;
  for (const RdmaDevice& device : inventory.rdma.devices) {
    if (!device.reason.empty()) adapters.push_back({.name = device.name, .reason = device.reason});
  }
  for (const IdleAdapter& idle : inventory.rdma.idle_adapters) {
    adapters.push_back({.name = idle.pci.address, .reason = idle.reason});
  }
  return adapters;
}

std::vector<Variable> rdma_variables(const SysDir& root, const std::vector<HeldUnit>& adapters) {
  std::vector<std::string> ports;
  for (const HeldUnit& adapter : adapters) {
    for (const uint32_t port : active_ports(root, adapter.name, adapter.ports)) {
      ports.push_back(adapter.name + ":" + std::to_string(port));
    }
  }
  const std::string list = join(ports, ",");
  // Without "=", NCCL takes mlx5_1 to mean mlx5_11 as well.
  return {{.name = "NCCL_IB_HCA", .value = list.empty() ? "" : "=" + list},
          {.name = "UCX_NET_DEVICES", .value = list}};
}

std::string rate_feature(const RdmaPort& port) {
  return "rdma_" + port.protocol + "_" + std::to_string(port.rate_mbps.value_or(0) / 1000) + "g";
}

bool depends_on_links(const std::string& feature) {
  return feature_prefix(feature) == "rdma" && feature != "rdma_cm" && feature != "rdma_peermem";
}

}  // namespace fabric
