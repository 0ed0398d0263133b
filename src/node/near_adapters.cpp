#include "node/near_adapters.h"

#include <sys/sysmacros.h>

#include <algorithm>
#include <utility>

#include "families/rdma_variables.h"
#include "node/devices.h"
#include "os/error.h"
#include "view/make_table.h"

namespace fabric {
namespace {

// rdma_cm shares its major with all of the kernel's miscellaneous devices.
bool belongs_to_one_adapter(const PlanEntry& entry) {
  const std::string name = entry.path_in_folder();
  return name.starts_with("uverbs") || name.starts_with("umad") || name.starts_with("issm");
}

// Nobody asked for an adapter by name, so one that has gone must not keep the GPUs from use.
bool is_still_there(const DeviceTable& table, const Device& device, const SysDir& root,
                    StepPlan& plan) {
  try {
    require_present(table, device, root);
    return true;
  } catch (const SystemError&) {
    throw;
  } catch (const Error& error) {
    plan.warnings.emplace_back(error.what());
    return false;
  }
}

}  // namespace

void NearAdapters::plan(const StepFacts& facts, StepPlan& plan) {
  if (plan.node.settings.pairs.empty()) return;
  plan.view.folders.emplace_back(family_of_gres("rdma").dev_folder);
  if (!pairs_) pairs_ = PairTable::decode(plan.node.settings.pairs);
  const DeviceTable& table = pairs_->adapters;
  for (const Device& device : table.devices) {
    for (const PlanEntry& entry : device.entries) {
      if (belongs_to_one_adapter(entry)) plan.fence[major(entry.number)];
    }
  }
  plan.awaits_gpus = !facts.given_devices;
  if (plan.awaits_gpus) return;

  const GivenDevices given = facts.given_devices(Holder::step, 0);
  whole_job_ = given.whole_job;
  step_files_ = given.files;
  std::vector<uint32_t> units = pairs_->allowed(given.files);
  // Slurm gives the steps of an exclusive job no GPU unless they ask, and they need the network.
  if (pairs_->nearest(given.files).empty()) {
    const auto of_job = pairs_->allowed(facts.given_devices(Holder::job, 0).files);
    if (of_job.size() == table.device_of_unit.size()) units = of_job;
  }
  std::vector<const Device*> devices = table.devices_for(units);
  const SysDir root = SysDir::open_root();
  std::erase_if(devices, [&](auto* device) { return !is_still_there(table, *device, root, plan); });
  plan_devices(plan.view, table, devices);
  plan.adapters = holding_of(devices);
  for (const PlanEntry& entry : plan.view.entries) {
    const auto minors = plan.fence.find(major(entry.number));
    if (entry.folder() == table.folder && minors != plan.fence.end())
      minors->second.push_back(minor(entry.number));
  }
}

void NearAdapters::plan_task(const StepFacts& facts, StepPlan& plan) {
  if (!pairs_ || plan.awaits_gpus || whole_job_) return;
  if (std::ranges::count(step_files_, true, &SlurmDevices::value_type::second) < 2) return;
  const GivenDevices own = facts.given_devices(Holder::task, facts.local_rank);
  if (own.files == step_files_) return;
  const auto nearest = pairs_->adapters.devices_for(pairs_->nearest(own.files));
  for (HeldUnit& unit : plan.adapters.units) {
    unit.is_far = std::ranges::count(nearest, unit.name, &Device::name) == 0;
  }
}

void NearAdapters::set_variables(const StepFacts& facts, const StepPlan& plan,
                                 Environment& environment) const {
  if (facts.units.contains("rdma") || plan.awaits_gpus) return;
  // A task inherits the step's, which take several reads of sysfs to make.
  const bool is_bound = std::ranges::any_of(plan.adapters.units, &HeldUnit::is_far);
  if (std::exchange(has_exported_, true) && !is_bound) return;
  // On a node with no pairs, only to drop what a script on another node has handed down.
  if (!plan.adapters.has_view && !was_suggested(environment, "NCCL_IB_HCA") &&
      !was_suggested(environment, "UCX_NET_DEVICES"))
    return;
  Holding holding = plan.adapters;
  holding.may_launch_remotely = whole_job_ && spans_nodes(environment);
  set_rdma_variables(SysDir::open_root(), holding, environment);
}

void NearAdapters::confirm(StepEvent /*event*/, const StepPlan& plan) const {
  if (!plan.awaits_gpus) return;
  throw Error(
      "RdmaFollows=gpu cannot learn the step's GPUs; an administrator must add `required "
      "spank_fabric.so` to plugstack.conf");
}

}  // namespace fabric
