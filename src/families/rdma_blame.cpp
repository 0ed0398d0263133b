#include "families/rdma_blame.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "families/rdma.h"

namespace fabric {
namespace {

bool names_a_rate(const std::string& feature) {
  const size_t rate = feature.find('_', feature.find('_') + 1);
  return rate != feature.npos && feature.find_first_of("0123456789", rate) == rate + 1;
}

// Empty if the port does its part.
std::string fault_of(const RdmaPort& port, const std::string& feature) {
  if (!port.usable()) return port.reason;
  if (feature == "rdma_roce_v2") return "it has no routable RoCE v2 GID";
  if (!names_a_rate(feature) || feature.starts_with(rate_feature(port))) return "";
  return port.rate_mbps ? "it runs at " + describe_rate(*port.rate_mbps) : "its rate is unknown";
}

template <typename Visit>
void for_each_candidate(const RdmaInventory& rdma, const std::string& feature, Visit visit) {
  for (const RdmaDevice& device : rdma.devices) {
    for (const RdmaPort& port : device.ports) {
      if (could_give(device, port, feature)) visit(device, port, fault_of(port, feature));
    }
  }
}

}  // namespace

Reasons why_rdma_feature_is_missing(const Inventory& inventory, const std::string& feature) {
  const RdmaInventory& rdma = inventory.rdma;
  if (feature == "rdma_cm") return {"rdma_ucm is not loaded"};
  if (feature == "rdma_peermem") return {"nvidia_peermem is not loaded"};
  if (feature == "rdma_sriov") return {"no virtual function is enabled"};
  if (rdma.devices.empty() && rdma.idle_adapters.empty()) return {"the node has no RDMA adapter"};

  std::set<std::string> good_models;
  std::set<std::string> good_slots;
  for_each_candidate(rdma, feature,
                     [&](const RdmaDevice& device, const RdmaPort& port, const std::string& fault) {
                       if (!fault.empty()) return;
                       good_models.insert(model_of(device, port));
                       good_slots.insert(device.pci.slot());
                     });
  // A broken rail is of the good ones' model. A spare port has no link, and is beside a good one.
  std::multimap<std::tuple<bool, bool, bool>, std::string> ranked;
  for_each_candidate(rdma, feature,
                     [&](const RdmaDevice& device, const RdmaPort& port, const std::string& fault) {
                       if (fault.empty()) return;
                       const bool has_link = port.active() || port.physical_state >= kLinkTraining;
                       ranked.emplace(std::tuple(!good_models.contains(model_of(device, port)),
                                                 !has_link, good_slots.contains(device.pci.slot())),
                                      port_name(device, port) + ": " + fault);
                     });
  for (const IdleAdapter& adapter : rdma.idle_adapters) {
    ranked.emplace(std::tuple(false, true, false), adapter.pci.address + ": " + adapter.reason);
  }
  Reasons reasons;
  for (const auto& [rank, reason] : ranked) reasons.push_back(reason);
  return reasons;
}

bool could_give(const RdmaDevice& device, const RdmaPort& port, const std::string& feature) {
  if (device.management || (device.is_virtual() && names_a_rate(feature))) return false;
  const std::string protocol = port.does_rdma() ? port.protocol : "roce";
  return feature == "rdma" || (feature + "_").starts_with("rdma_" + protocol + "_") ||
         (device.pci.vendor && feature == "rdma_" + vendor_name(*device.pci.vendor)) ||
         (device.software && feature == "rdma_soft");
}

std::string model_of(const RdmaDevice& device, const RdmaPort& port) {
  return port.protocol + " " + to_hex(device.pci.vendor.value_or(0), 4) +
         to_hex(device.pci.device.value_or(0), 4) + " " + device.board;
}

}  // namespace fabric
