#include "node/devices.h"

#include "view/make_table.h"

namespace fabric {

void StepDevices::plan(const StepFacts& facts, StepPlan& plan) {
  // Hidden first, so that a failure below leaves no folder as the host has it.
  for (const auto& [gres, table] : facts.tables) {
    if (facts.units.contains(gres)) plan.view.folders.push_back(table.folder);
  }
  for (const auto& [gres, table] : facts.tables) {
    if (!facts.units.contains(gres)) continue;
    const std::vector<const Device*> devices = table.devices_for(facts.units.at(gres));
    if (!devices.empty()) {
      const SysDir root = SysDir::open_root();
      for (const Device* device : devices) require_present(table, *device, root);
    }
    plan_devices(plan.view, table, devices);
  }
}

void export_device_variables(const StepFacts& facts, const std::string& gres,
                             Environment& environment) {
  const Family& family = family_of_gres(gres);
  if (family.variables == nullptr) return;
  std::vector<HeldUnit> held;
  for (const Device* device : facts.tables.at(gres).devices_for(facts.units.at(gres))) {
    held.push_back({.name = device->name, .ports = device->ports});
  }
  for (const Variable& variable : family.variables(SysDir::open_root(), held)) {
    suggest(environment, variable);
  }
}

}  // namespace fabric
