#include "node/devices.h"

#include <fcntl.h>
#include <unistd.h>

#include "os/error.h"
#include "view/make_table.h"

namespace fabric {
namespace {

constexpr std::chrono::seconds kLongestConfinement{120};

// This asks the device cgroup and opens nothing.
bool is_denied(const Device& device) {
  const std::string path = "/dev/" + device.entries.at(0).path;
  return faccessat(AT_FDCWD, path.c_str(), R_OK, 0) < 0 && errno == EPERM;
}

void set_variables_for(const Family& family, const DeviceTable* table,
                       const std::vector<uint32_t>& units, bool may_launch_remotely,
                       Environment& environment) {
  if (family.set_variables == nullptr) return;
  Holding holding = table != nullptr ? holding_of(table->devices_for(units)) : Holding();
  holding.may_launch_remotely = may_launch_remotely;
  family.set_variables(SysDir::open_root(), holding, environment);
}

void warn_of_tcp(const StepFacts& facts, StepPlan& plan) {
  const auto adapters = facts.units.find("rdma");
  if (facts.kind != StepKind::srun || facts.node_count < 2 || adapters == facts.units.end() ||
      !adapters->second.empty())
    return;
  plan.warnings.emplace_back(
      "this step spans nodes with no RDMA adapter, so it will use TCP; ask for --gres=rdma:1");
}

}  // namespace

bool spans_nodes(const Environment& environment) {
  return environment.get("SLURM_JOB_NUM_NODES").value_or("1") != "1" ||
         environment.get("SLURM_HET_SIZE");
}

Holding holding_of(const std::vector<const Device*>& devices) {
  Holding holding = {.has_view = true};
  for (const Device* device : devices) {
    holding.units.push_back(
        {.name = device->name,
         .type = device->type,
         .node_name = device->entries.empty() ? "" : device->entries[0].path_in_folder(),
         .ports = device->ports});
  }
  return holding;
}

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
  warn_of_tcp(facts, plan);
}

void StepDevices::plan_task(const StepFacts& facts, StepPlan& plan) {
  if (facts.kind != StepKind::srun) return;
  for (const auto& [gres, step_units] : facts.units) {
    const DeviceTable& table = facts.tables.at(gres);
    if (step_units.size() < 2 || table.devices_for(step_units).size() < 2) continue;
    if (facts.tasks_share_a_container()) return;
    // Slurm confines the tasks in order, once it has forked them all.
    if (!confined_tasks_.wait_until_above(facts.local_rank, kLongestConfinement)) {
      throw Error("Slurm has not put the task in its cgroup within two minutes");
    }
    std::vector<uint32_t> units = step_units;
    if (std::erase_if(units,
                      [&](uint32_t unit) { return is_denied(*table.devices_for({unit})[0]); }) == 0)
      continue;
    std::erase_if(plan.view.entries,
                  [&](const PlanEntry& entry) { return entry.folder() == table.folder; });
    plan_devices(plan.view, table, table.devices_for(units));
    plan.task_units[gres] = std::move(units);
  }
}

void StepDevices::set_variables(const StepFacts& facts, const StepPlan& plan,
                                Environment& environment) const {
  for (const auto& [gres, units] : plan.task_units) {
    set_variables_for(family_of_gres(gres), &facts.tables.at(gres), units, false, environment);
  }
}

void StepDevices::apply(StepEvent event, const StepFacts& facts, const StepPlan& /*plan*/) {
  if (event == StepEvent::confined && !facts.units.empty()) confined_tasks_.raise();
}

void export_device_variables(const StepFacts& facts, const std::string& gres, bool whole_job,
                             Environment& environment) {
  const bool has_view = facts.units.contains(gres);
  set_variables_for(family_of_gres(gres), has_view ? &facts.tables.at(gres) : nullptr,
                    has_view ? facts.units.at(gres) : std::vector<uint32_t>(),
                    whole_job && spans_nodes(environment), environment);
}

}  // namespace fabric
