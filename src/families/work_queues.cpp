#include "families/work_queues.h"

namespace fabric {

void add_queue_features(const Inventory& inventory, const GresConfig& settings,
                        Features& features) {
  if (!queue_units(inventory, settings).empty()) features.push_back("idxd_" + settings.name);
}

Reasons why_queue_feature_is_missing(const Inventory& inventory, const std::string& feature) {
  Reasons reasons;
  for (const Accelerator& device : inventory.idxd.devices) {
    if (feature == "idxd_" + device.kind) reasons.push_back(device.name + ": " + device.reason);
  }
  return reasons;
}

std::vector<Unit> queue_units(const Inventory& inventory, const GresConfig& settings) {
  std::vector<Unit> units;
  for (const WorkQueue& queue : inventory.idxd.queues) {
    if (queue.kind != settings.name || !queue.node) continue;
    // A dedicated queue can be open only once.
    const bool shared = queue.mode == "shared";
    units.push_back({.name = queue.name,
                     .type = shared || queue.mode == "dedicated" ? queue.mode : kUnknownType,
                     .pci = queue.pci,
                     .shares = shared ? settings.shares : 1,
                     .nodes = {*queue.node}});
  }
  return units;
}

std::vector<LeftOut> accelerators_left_out(const Inventory& inventory, const GresConfig& settings) {
  std::vector<LeftOut> devices;
  for (const Accelerator& device : inventory.idxd.devices) {
    if (device.kind != settings.name || device.reason.empty()) continue;
    devices.push_back({.name = device.name, .reason = device.reason});
  }
  return devices;
}

}  // namespace fabric
