#include "families/rdma.h"

#include <algorithm>
#include <map>

namespace fabric {
namespace {

void append(std::vector<DeviceNode>& nodes, const std::optional<DeviceNode>& node) {
  if (node) nodes.push_back(*node);
}

std::string unit_type(const RdmaDevice& device, const GresConfig& settings) {
  const auto port = std::ranges::find_if(device.ports, &RdmaPort::does_rdma);
  std::string type = port != device.ports.end() ? port->protocol : "";
  if (device.software && !settings.soft_rdma) type = "soft";
  return (type.empty() ? kUnknownType : type) + (device.is_virtual() ? "_vf" : "");
}

}  // namespace

void add_rdma_features(const Inventory& inventory, const GresConfig& settings, Features& features) {
  const RdmaInventory& rdma = inventory.rdma;
  std::map<std::string, std::set<std::string>> cables_by_rate;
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
      if (std::ranges::any_of(port.gids, &GidEntry::routable_v2))
        features.emplace_back("rdma_roce_v2");
      if (port.rate_mbps && !device.is_virtual()) {
        cables_by_rate[rate_feature(port)].insert(cable_of(device, port));
      }
    }
  }
  for (const auto& [name, cables] : cables_by_rate) {
    features.push_back(name);
    features.push_back(name + "_x" + std::to_string(cables.size()));
  }
  if (rdma.rdma_cm) features.emplace_back("rdma_cm");
  if (rdma.peer_memory) features.emplace_back("rdma_peermem");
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
      if (port.does_rdma()) unit.ports.push_back(port.number);
      append(unit.nodes, port.umad);
      if (settings.issm) append(unit.nodes, port.issm);
    }
    append(unit.common_nodes, inventory.rdma.rdma_cm);
    for (const DeviceNode& node : inventory.rdma.capabilities) unit.common_nodes.push_back(node);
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

std::string rate_feature(const RdmaPort& port) {
  return "rdma_" + port.protocol + "_" + std::to_string(port.rate_mbps.value_or(0) / 1000) + "g";
}

}  // namespace fabric
