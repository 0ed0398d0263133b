#include "node/step_devices.h"

#include "inventory/rdma.h"
#include "view/offers.h"

namespace fabric {

void StepDevices::add_table(DeviceTable table) { families_.push_back({std::move(table)}); }

void StepDevices::allocate(std::string_view gres, std::vector<uint32_t> units) {
  for (Family& family : families_) {
    if (family.table.gres != gres) continue;
    family.allocated = true;
    family.table.offers_for(units);  // Units that the table lacks must not be kept.
    family.units = std::move(units);
    return;
  }
}

void StepDevices::require_present(const SysDir& root) const {
  for (const Family& family : families_) {
    for (const Offer* offer : family.table.offers_for(family.units)) {
      fabric::require_present(family.table, *offer, root);
    }
  }
}

void StepDevices::add_to(Plan& plan) const {
  for (const Family& family : families_) {
    if (family.allocated) plan_devices(plan, family.table, family.table.offers_for(family.units));
  }
}

void StepDevices::export_to(Environment& environment, std::string_view gres) const {
  if (gres != "rdma") return;
  for (const Family& family : families_) {
    if (family.table.gres != gres) continue;
    const SysDir root = SysDir::open_root();
    std::vector<std::string> ports;
    for (const Offer* offer : family.table.offers_for(family.units)) {
      for (const uint32_t port : active_ports(root, offer->name, offer->ports)) {
        ports.push_back(offer->name + ":" + std::to_string(port));
      }
    }
    export_rdma_ports(environment, ports);
  }
}

}  // namespace fabric
