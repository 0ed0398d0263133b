#include "inventory/units.h"

#include <algorithm>

namespace fabric {
namespace {

// Slurm refuses a GRES that has units with a type and units without.
constexpr const char* kUnknownType = "other";

void append(std::vector<DeviceNode>& nodes, const std::optional<DeviceNode>& node) {
  if (node) nodes.push_back(*node);
}

std::string rdma_type(const RdmaDevice& device, const Config& config) {
  std::string type = device.ports.empty() ? "" : device.ports.front().protocol;
  if (device.software && !config.soft_rdma) type = "soft";
  return (type.empty() ? kUnknownType : type) + (device.is_virtual() ? "_vf" : "");
}

std::vector<Unit> rdma_units(const RdmaInventory& rdma, const Config& config) {
  const GresConfig settings = config.gres_settings("rdma");
  std::vector<Unit> units;
  for (const RdmaDevice& device : rdma.devices) {
    if (!device.reason.empty()) continue;
    Unit unit{device.name, rdma_type(device, config), device.pci, settings.shares};
    append(unit.nodes, device.uverbs);
    for (const RdmaPort& port : device.ports) {
      unit.ports.push_back(port.number);
      append(unit.nodes, port.umad);
      if (settings.issm) append(unit.nodes, port.issm);
    }
    append(unit.common_nodes, rdma.rdma_cm);
    units.push_back(std::move(unit));
  }
  return units;
}

std::vector<Unit> queue_units(const IdxdInventory& idxd, const GresConfig& settings) {
  std::vector<Unit> units;
  for (const WorkQueue& queue : idxd.queues) {
    if (queue.kind != settings.name || !queue.usable()) continue;
    // A dedicated queue can be open only once.
    const bool shared = queue.mode == "shared";
    Unit unit{queue.name, shared || queue.mode == "dedicated" ? queue.mode : kUnknownType,
              queue.pci, shared ? settings.shares : 1};
    append(unit.nodes, queue.node);
    units.push_back(std::move(unit));
  }
  return units;
}

std::vector<Unit> render_units(const DrmInventory& drm, const GresConfig& settings) {
  std::vector<Unit> units;
  for (const Gpu& gpu : drm.gpus) {
    Unit unit{gpu.node.name(),
              gpu.pci.vendor ? vendor_name(*gpu.pci.vendor) : kUnknownType,
              gpu.pci,
              settings.shares,
              {gpu.node}};
    if (gpu.pci.vendor == kVendorAmd) append(unit.common_nodes, drm.kfd);
    units.push_back(std::move(unit));
  }
  return units;
}

// Addresses have a fixed width but for the domain, and are hexadecimal: natural order is wrong.
bool bus_order(const Unit& a, const Unit& b) {
  const std::string& first = a.pci.address;
  const std::string& second = b.pci.address;
  return first.size() != second.size() ? first.size() < second.size() : first < second;
}

}  // namespace

std::vector<Unit> units_of(std::string_view gres, const Inventory& inventory, const Config& config,
                           const std::set<std::string>& withheld) {
  std::vector<Unit> units;
  if (gres == "rdma") {
    units = rdma_units(inventory.rdma, config);
  } else if (gres == "render") {
    units = render_units(inventory.drm, config.gres_settings(gres));
  } else {
    units = queue_units(inventory.idxd, config.gres_settings(gres));
  }
  std::erase_if(units, [&](const Unit& unit) { return withheld.contains(unit.nodes[0].path); });
  std::stable_sort(units.begin(), units.end(), bus_order);
  return units;
}

}  // namespace fabric
